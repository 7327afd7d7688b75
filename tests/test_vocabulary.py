"""The team's pages and the report, in a study's own words."""

import re

import pytest
from django.urls import reverse

from elicitation.exchange.report.protocol import protocol
from elicitation.maths.categories import GENERAL, Role, StudyCategory
from elicitation.maths.vocabulary import Vocabulary
from tests.cast import Clinician, finalised, opened
from tests.test_own_words import LAKES, imported, words_on
from tests.validation.studies import build
from validation.scenarios.actions import add_scenario

CLINICAL = re.compile(r".{0,40}(?:patient|clinic|(?:judgement|risk) factor).{0,40}", re.IGNORECASE)
GUIDELINE = "The part played by patients and the public"  # ACCORD asks it of every study.


@pytest.mark.parametrize(
    ("categories", "title", "one"),
    [
        (Vocabulary().categories, "Judgement factor", "judgement factor"),
        (GENERAL, "Process", "“Process” variable"),
        (
            (*GENERAL, StudyCategory("c4", "Loss", Role.TARGET)),
            "Process or Loss",
            "“Process” or “Loss” variable",
        ),
    ],
)
def test_a_role_goes_by_the_names_of_its_categories(categories, title, one):
    words = Vocabulary(categories)
    assert (words.title(Role.TARGET), words.one(Role.TARGET)) == (title, one)


def test_the_team_of_a_study_of_lakes_reads_of_no_patient(tmp_path, researcher, team_client):
    tables = (f'[[categories]]\nname = "{c.name}"\nrole = "{c.role}"' for c in GENERAL)
    own = {
        "study": "\n".join([LAKES["study"], *tables]),
        "variables": "variable,category\nRunoff,Driver\nBloom,Process\nMurky water,Indicator",
    }
    study = imported(tmp_path, researcher, LAKES | own)
    panel = [Clinician(study) for _ in range(3)]

    def hold(stage, value):
        round_ = opened(study, stage)
        for person in panel:
            person.answer(round_, {item.key: value for item in round_.items.all()})
        return finalised(round_)

    hold("probabilities", {"shares": [70, 30]})
    assert build(study).problems == []
    findings = {"Runoff": "yes"}
    add_scenario(study=study, title="Farm", vignette="Green.", findings=findings, by=researcher)
    round_ = hold("validation", [30])

    names = """study read_report validation:scenarios validation:draw_scenarios
        validation:decision_rule validation:datasets"""
    urls = [reverse(name, args=[study.pk]) for name in names.split()]
    urls.append(reverse("validation:results", args=[study.pk, round_.pk]))
    urls.append(reverse("validation:explorer", args=[study.pk, 1]))
    responses = [team_client.get(url) for url in urls]
    assert {response.status_code for response in responses} == {200}
    read = "\n".join(map(words_on, responses)).replace(GUIDELINE, "")
    read += str(list(protocol(study)))
    assert CLINICAL.findall(read) == []
    for expected in (
        "Process to score",
        "Process, with P10–P90",
        "A panel of ecologists builds",
        "how 100 lakes",
        "“Driver” variable to “Process” variable",
    ):
        assert expected in read
