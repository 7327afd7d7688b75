"""Every command, page, download and API route, at the usual size and at ten times it."""
