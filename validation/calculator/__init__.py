"""The published calculator: one HTML file that works offline. Nothing here reads the database."""
