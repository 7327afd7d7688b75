"""What a researcher is told on changing a study that has results. Every answer is simulated."""

from dataclasses import asdict, dataclass, replace

import pytest
from django.urls import reverse

from bnbuild.queries.inputs import inputs_of
from elicitation.maths.settings import MethodSettings
from elicitation.people.panel.invitations import Invitee, read_invitees
from elicitation.people.privacy.sealing import seal
from elicitation.people.studies.actions import set_archived
from tests import test_out_of_date
from tests.forms import OpenForm
from tests.test_answers_outlive_edits import answers, form_for, reply
from tests.test_out_of_date import confirm, stale, words
from tests.validation.studies import build
from variables.actions.definitions import change_variable
from variables.maths.definitions import Definition

structured, built = test_out_of_date.structured, test_out_of_date.built
validated = test_out_of_date.validated


def test_a_merge_says_first_what_it_sets_aside(built, team_client):
    limp, pain = (built.variables.get(name=name) for name in ("Limp", "Leg pain"))
    url, before = reverse("variables:tidy", args=[built.pk]), len(answers(built))
    page = team_client.post(url, {"action": "merge", "variable": limp.pk, "into": pain.pk})
    # Three people answered Limp's reference question, and one for each of its two causes.
    assert "Probabilities: this sets aside 9 answers." in words(page)
    assert stale(built) == set()
    assert OpenForm(team_client, url, "set_aside", page).send(set_aside="yes").status_code == 302
    confirm(built)
    assert len(answers(built)) == before - 9


def test_a_renamed_variable_leaves_validation_standing(validated, researcher):
    fracture = validated.variables.get(name="Fracture")
    change_variable(variable=fracture, name="Vertebral fracture", by=researcher)
    assert build(validated).problems == []
    assert "Vertebral fracture" in validated.networks.get(number=2).network.names
    assert stale(validated) == set()


def test_a_field_added_later_counts_only_once_it_is_set(built):
    @dataclass(frozen=True)
    class LaterSettings(MethodSettings):
        added: bool = False

    @dataclass(frozen=True)
    class LaterDefinition(Definition):
        added: bool = False

    inputs = inputs_of(built)

    def digest(setting, defined):
        structure = inputs.chosen.structure
        variables = tuple(LaterDefinition(**asdict(v), added=defined) for v in structure.variables)
        chosen = replace(inputs.chosen, structure=replace(structure, variables=variables))
        settings = asdict(inputs.settings) | {"added": setting}
        return replace(inputs, chosen=chosen, settings=LaterSettings(**settings)).hash

    assert digest(False, False) == built.networks.get().inputs_hash
    assert len({digest(False, False), digest(True, False), digest(False, True)}) == 3


def test_a_sealed_study_keeps_its_answers_through_edits(built, researcher, team_client):
    before = len(answers(built))
    seal(study=built, by=researcher)
    for states in ("no\r\nyes, lately", "no\r\nyes"):
        form = form_for(team_client, built, "Fall")
        if (page := form.send(states=states)).status_code != 302:
            reply(form, page, "reworded")
        assert len(answers(built)) == before
    form = form_for(team_client, built, "Fall")
    reply(form, form.send(kind="labelled", states="no\r\nyes\r\ntwice"), "set_aside")
    assert len(answers(built)) < before
    assert form_for(team_client, built, "Fall").send(kind="binary", states="no\r\nyes").url
    assert (len(answers(built)), stale(built)) == (before, set())


def test_an_archived_study_offers_no_step_that_it_would_refuse(structured, researcher, team_client):
    for is_archived in (True, False):
        set_archived(study=structured, is_archived=is_archived, by=researcher)
        page = words(team_client.get(structured.get_absolute_url()))
        assert "is complete" not in page
        page += words(team_client.get(reverse("progress", args=[structured.pk, "probabilities"])))
        assert ("Invite the panel" in page, "Prepare a round" in page) == (not is_archived,) * 2
        page = words(team_client.get(reverse("panel", args=[structured.pk])))
        assert ("Invite people" in page, "Make an open link" in page) == (not is_archived,) * 2


@pytest.mark.parametrize(
    ("line", "name", "profession"),
    [
        ("van der Berg, Jan", "van der Berg, Jan", ""),
        ("De Souza, Ana, GP", "De Souza, Ana", "GP"),
        ("Jan van der Berg, GP", "Jan van der Berg", "GP"),
        ("Di Bee, GP", "Di Bee", "GP"),
    ],
)
def test_a_surname_may_have_several_words(line, name, profession):
    assert read_invitees(line) == [Invitee(name, "", profession)]
