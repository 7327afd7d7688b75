"""Where test data lies. Reference data lives beside the checkout, never in it."""

from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
RELEASES = ROOT / "tests" / "releases"
EVERY_RELEASE = sorted(RELEASES.glob("*.*.*"), key=lambda path: [*map(int, path.name.split("."))])
SHARED = ROOT.parent / "shared"


def shared(relative):
    """The path of a reference file. The test is skipped where it is absent."""
    path = SHARED / relative
    if not path.exists():
        pytest.skip(f"reference data is absent: ../shared/{relative}")
    return path
