"""The ENLIGHT consortium's first round, and its published results."""

import csv
import io

import pytest

from tests.shared import shared

OURS = {
    "rating_incl": "share_high",
    "rating_excl": "share_low_or_unsure",
    "rating_unknown": "share_unsure",
}


def export():
    return shared("data/panels/enlight_round1_ratings.csv").read_bytes()


def assert_as_published(text):
    def short(item):  # The paper shortens this one item's bracket.
        return item.split(" (")[0] if item.startswith("Relative size") else item

    ours = {short(row["item"].split(" ", 1)[1]): row for row in csv.DictReader(io.StringIO(text))}
    paper = shared("data/panels/enlight_round1_published.csv").read_text("utf-8")
    published = list(csv.DictReader(io.StringIO(paper)))
    assert len(published) == len(ours) == 61
    for theirs in published:
        row = ours[short(theirs["Var2"])]
        for their_column, column in OURS.items():
            assert float(row[column]) == pytest.approx(float(theirs[their_column]), abs=1e-12)
        assert (row["verdict"] == "accepted") == (theirs["incl_yn"] == "y")
        assert (row["scale"], row["ipras"]) == ("1–7", "")
