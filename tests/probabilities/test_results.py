import gzip
import json

import pytest
from django.urls import reverse

from elicitation.rounds.actions.outcomes import freeze_outcome
from probabilities.maths.questions import question_with
from probabilities.wording import question_text
from tests.cast import Clinician, finalised, opened
from tests.probabilities.examples import family, variable
from tests.probabilities.studies import answer_all, confirm_structure, percent
from variables.models import Variable


@pytest.fixture
def round_(study):
    panel = [Clinician(study) for _ in range(5)]
    confirm_structure(study, [], ["Job", "Sciatica"])
    round_ = opened(study, "probabilities")
    for clinician, yes in zip(panel, [10, 12, 14, 16, 90], strict=True):
        job = {"shares": [61, 22, 17]} if yes == 10 else None
        answer_all(round_, clinician, Sciatica=percent(yes), Job=job)
    round_.panel = panel
    return round_


def test_the_team_sees_the_spread_and_the_outlier_only_once_final(round_, team_client):
    url = reverse("probabilities:results", args=[round_.study_id, round_.pk])
    assert team_client.get(url).status_code == 404
    finalised(round_)
    page = team_client.get(url).text
    # P10 = 10 + 0.4 × 2, and P90 = 16 + 0.6 × 74.
    for expected in ("14 in 100", "(11 to 60)", "1 outlier"):
        assert expected in page


def test_a_lone_answer_is_counted_but_never_kept_in_the_snapshot(round_):
    job, _ = finalised(round_).snapshot["questions"]
    assert (job["answers"], job["quorum"], job["spreads"]) == (1, False, [])
    assert str(round_.panel[0].panellist.pseudonym_id) not in json.dumps(round_.snapshot)


def test_a_panellist_sees_their_own_answer_beside_the_released_figures(round_):
    assert round_.panel[1].get("probabilities:feedback", round_.pk).status_code == 404
    finalised(round_, release=True)
    page = round_.panel[1].get("probabilities:feedback", round_.pk).text
    assert ">12 in 100<" in page
    assert "14 in 100" in page
    assert "61 in 100" not in page


def test_a_question_reads_as_a_count_of_patients():
    old = variable("Age", phrases=("are under 80", "are 80 or over"))
    structure = family(variable("Fracture"), old, variable("Trauma"))
    question = question_with(structure, "Fracture", {"Age": "yes"})
    assert question_text(structure, question, "adults with back pain").splitlines() == [
        "Think of 100 adults with back pain, who all:",
        "- are 80 or over",
        "- are not in the “Trauma” group",
        "In other ways, they are the usual mix of such patients.",
        "To how many of them does “Fracture” apply?",
    ]


def test_a_large_studys_page_stays_light(study, researcher, django_assert_max_num_queries):
    clinician = Clinician(study)
    ids = [Variable.objects.create(study=study, name=f"Finding {n}").pk for n in range(50)]
    data = {
        "variables": [{"id": pk, "key": f"{pk}.1", "category": "sign"} for pk in ids],
        "links": [{"cause": a, "effect": b, "score": 3} for a in ids[:4] for b in ids[4:]],
    }
    freeze_outcome(study=study, stage="structure", data=data, based_on=None, by=researcher)
    round_ = opened(study, "probabilities")
    assert round_.items.count() >= 4 + 46 * 5
    clinician.get("tasks")
    with django_assert_max_num_queries(14):
        page = clinician.get("probabilities:answer", round_.pk).content
    assert len(page) < 60_000
    assert len(gzip.compress(page)) < 12_000
