import math
import re

import pytest
from django.test import Client
from django.urls import reverse
from django.utils.html import strip_tags

from elicitation.models import Round
from elicitation.people.panel.links import issue_link
from probabilities.api import round_results
from probabilities.maths.feedback import difference
from tests.cast import Clinician, finalised, opened, owner_of
from tests.probabilities.studies import answer_all, confirm_structure, percent

RARE, COMMON = "Sciatica (reference group)", "Sciatica (Job: manual)"
LONE, NOBODY = "Sciatica (Job: <b>none</b>)", "Job"


@pytest.fixture
def round_(study):
    """Simulated: five agree throughout, and a sixth differs a little in points and much in odds."""
    panel = [Clinician(study) for _ in range(6)]
    confirm_structure(study, [("Job", "Sciatica")], ["Job", "Sciatica"])
    round_ = opened(study, "probabilities")
    for clinician in panel[:5]:
        said = {RARE: percent(0.1), COMMON: percent(40), LONE: None, NOBODY: None}
        answer_all(round_, clinician, **said)
    said = {RARE: percent(2), COMMON: percent(45), LONE: percent(23), NOBODY: None}
    answer_all(round_, panel[5], **said)
    round_ = finalised(round_, release=True)
    round_.panel = panel
    return round_


def feedback(round_, person):
    return round_.panel[person].get("probabilities:feedback", round_.pk)


def results(round_, team_client):
    return team_client.get(reverse("probabilities:results", args=[round_.study_id, round_.pk])).text


def test_fitted_figures_are_frozen_and_reach_both_pages_and_the_api(round_, team_client):
    rows = {row["label"]: row for row in round_results(round_)["questions"]}
    [rare], [lone] = rows[RARE]["fitted"], rows[LONE]["fitted"]
    assert rare.fitted == pytest.approx(0.1, rel=0.15)
    assert rare.low < 0.1 < rare.high
    assert lone.low < 23 < lone.high
    assert (rows[LONE]["answers"], rows[LONE]["spreads"]) == (1, ())
    assert NOBODY not in rows
    page = results(round_, team_client)
    assert page.count('class="interval"') == 3
    assert "<b>none" not in page

    # 2 in 100 is twenty times the odds of 1 in 1,000, and 45 is 1.2 times those of 40.
    response = feedback(round_, 5)
    labels = [question.result.label for question in response.context["questions"]]
    assert (labels[0], set(labels)) == (RARE, {RARE, COMMON, LONE})
    assert response.text.count('class="ring"') == 3
    assert "1 person answered this question." in response.text
    assert [q.result.answers for q in feedback(round_, 0).context["questions"]] == [6, 6]


def test_a_link_that_the_team_issues_later_shows_no_question_that_was_answered(round_):
    client = Client()
    client.post(issue_link(panellist=round_.panel[5].panellist, by=owner_of(round_.study)))
    page = client.get(reverse("probabilities:feedback", args=[round_.study_id, round_.pk])).text
    assert "another sign-in link" in page
    assert "Sciatica" not in page


def test_a_round_frozen_without_fitted_figures_shows_its_medians(round_, team_client):
    old = [{k: v for k, v in q.items() if k != "fitted"} for q in round_.snapshot["questions"]]
    Round.objects.filter(pk=round_.pk).update(snapshot={"questions": old})
    response = feedback(round_, 5)
    assert [q.result.label for q in response.context["questions"]] == [RARE, COMMON, LONE]
    assert "Your answer</span> 45 in 100" in response.text
    assert "<strong>40 in 100" in response.text
    assert "Combined" not in response.text
    assert "<strong>1 in 1,000" in results(round_, team_client)


def test_figures_read_as_they_would_be_said(study):
    panel = [Clinician(study) for _ in range(3)]
    confirm_structure(study, [], ["Job", "Sciatica", "Usual care"])
    round_ = opened(study, "probabilities")
    said = {"Job": {"shares": [50, 30, 20]}, "Sciatica": percent(40), "Usual care": percent(70)}
    for clinician in panel:
        answer_all(round_, clinician, **said)
    finalised(round_, release=True)
    page = strip_tags(panel[0].get("probabilities:feedback", round_.pk).text)
    for figure in ("40 in 100", "70 in 100 improve", "desk: 50 in 100"):
        assert f"Your answer: {figure}" in page
    assert not re.search("(yes|improve):", page, re.IGNORECASE)


@pytest.mark.parametrize(
    ("own", "fitted", "is_range", "odds_ratio"),
    [
        ([50], [20], False, 4),
        ([0], [0.002], False, 1),  # A bare 0 is anything under 1 in 1,000.
        ([100], [50], False, 999),
        ([1e-9, 50, 50], [2, 49, 49], True, 51 / 49),  # Nobody judged a range's tail.
    ],
)
def test_a_difference_is_a_ratio_of_odds(own, fitted, is_range, odds_ratio):
    assert math.exp(difference(own, fitted, is_range)) == pytest.approx(odds_ratio)
