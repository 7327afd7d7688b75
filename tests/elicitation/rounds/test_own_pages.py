"""A clinician's own pages, over every real stage."""

import csv
import io

import pytest

from elicitation.models import Answer
from elicitation.people.panel.access import SignedInPanellist
from elicitation.rounds.feedback import so_far
from elicitation.rounds.views.own_data import answers_csv
from tests.cast import Clinician

pytestmark = pytest.mark.django_db


def test_a_download_covers_every_stage_that_they_answered(example):
    person = Answer.objects.filter(ballot__round__stage="variables").first().pseudonym
    access = frozenset(person.answers.values_list("access", flat=True))
    rows = csv.DictReader(
        io.StringIO(answers_csv(SignedInPanellist(person.panellist, None, access)))
    )
    assert {row["Stage"] for row in rows} >= {"Variables", "Structure", "Probabilities"}


def test_a_late_panellist_is_told_what_was_decided_and_a_validator_is_not(example):
    decided = {each.stage.key: each.decided for each in so_far(Clinician(example).panellist)}
    for stage, listed in (("variables", "variables"), ("structure", "links")):
        assert len(decided[stage]) == len(example.outcomes.filter(stage=stage).last().data[listed])
    validator = Clinician(example, role="validator").panellist
    assert {each.stage.key for each in so_far(validator)} <= {"validation"}
