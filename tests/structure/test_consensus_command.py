import io
import random

import pandas as pd
import pytest
from django.core.management import call_command

from tests.folders import folder_of
from tests.shared import shared

STAGES = pytest.mark.parametrize(
    ("stage", "table"), [("variables", "rankings"), ("structure", "ratings")]
)


def consensus(study, stage):
    call_command("consensus", study, stage=stage, stdout=(out := io.StringIO()))
    return out.getvalue()


@pytest.mark.parametrize("stage", ["variables", "structure"])
def test_the_reference_panel_gives_the_reference_figures(stage):
    found = pd.read_csv(io.StringIO(consensus(shared("cases/consensus"), stage)))
    expected = pd.read_csv(shared(f"cases/expected/consensus-{stage}.csv"))
    pd.testing.assert_frame_equal(found, expected, rtol=0, atol=1e-9)


@STAGES
def test_the_order_of_rows_changes_nothing_and_variables_need_not_be_listed(tmp_path, stage, table):
    header, *rows = shared(f"cases/consensus/{table}.csv").read_text("utf-8").splitlines()
    random.Random(1).shuffle(rows)
    folder_of(tmp_path, **{table: "\n".join([header, *rows])})
    assert consensus(tmp_path, stage) == consensus(shared("cases/consensus"), stage)


def test_the_folders_settings_apply_and_what_the_cap_cuts_is_shown(tmp_path, capsys):
    ratings = "panellist,cause,effect,score\nP1,A,C,1\nP1,B,C,3\nP1,D,C,"
    folder_of(tmp_path, study="keep_median = 1\nmax_parents = 1", ratings=ratings)
    assert consensus(tmp_path, "structure").splitlines()[1:] == [
        "A,C,1,1.0,0.0,1.0,fixed,yes",
        "B,C,1,3.0,0.0,3.0,fixed,yes",
        "D,C,0,,,,open,no",
    ]
    assert "1 parent: A → C." in capsys.readouterr().err
