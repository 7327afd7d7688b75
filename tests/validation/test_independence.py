"""An independent validator sees nobody else's figures before giving their own."""

import pytest

from elicitation.rounds.actions.answering import sheet_for
from elicitation.rounds.feedback import earlier_for
from tests.cast import Clinician, finalised, opened
from tests.validation.studies import build_from_scratch, judge, write


@pytest.fixture
def first(study, panel):
    build_from_scratch(study, panel)
    write(study)
    round_ = opened(study, "validation")
    key = round_.items.first().key
    for clinician in panel:
        judge(round_, clinician)
    panel[0].send(round_, panel[0].revision(key, [70, 20, 10], comment="About 70, I think"))
    return round_


def test_a_validator_who_joins_late_is_shown_no_figures(study, panel, first):
    finalised(first, release=True)
    late = Clinician(study, role="validator")
    for page in ("tasks", "so_far"):
        assert "The panel's answers" not in late.get(page).text
    assert late.get("validation:feedback", first.pk).status_code == 404
    assert late.get("released_comments", first.pk).status_code == 404
    second = opened(study, "validation")
    assert earlier_for(late.visitor, sheet_for(late.visitor, second)) == {}
    page = late.get("validation:answer", second.pk).text
    assert "most said" not in page
    assert "About 70" not in page
    for clinician in (late, *panel):
        judge(second, clinician)
    finalised(second, release=True)
    assert "Network" in late.get("validation:feedback", second.pk).text


def test_a_validator_who_submitted_sees_that_round(study, first):
    validator = Clinician(study, role="validator")
    judge(first, validator)
    finalised(first, release=True)
    assert "The panel's answers" in validator.get("tasks").text
    assert "About 70" in validator.get("released_comments", first.pk).text
    assert "most said" in validator.get("validation:answer", opened(study, "validation").pk).text
