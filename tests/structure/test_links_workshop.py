import pytest
from django.test import Client
from django.urls import reverse

from elicitation.errors import InputError
from elicitation.models import Workshop
from elicitation.rounds.workshops import actions
from elicitation.rounds.workshops.minutes import minutes_of
from elicitation.rounds.workshops.screens import scene
from structure.maths.cost import Cost
from structure.maths.graph import Link
from structure.queries.proposal import proposal_for
from structure.stage import StructureStage
from tests.cast import Clinician, finalised, signed_in, team_member
from tests.structure.room import vote, workshop_on
from tests.structure.studies import AGREED, confirm_variables, keys_of, scored_round
from variables.models import Variable

SMOKING, NIGHT = Link("Smoking", "Fracture"), Link("Fracture", "Night pain")


@pytest.fixture
def panel(study):
    return [Clinician(study) for _ in range(8)]


@pytest.fixture
def keys(study, panel):
    confirm_variables(study)
    split = {SMOKING: [0] * 5 + [3] * 3, NIGHT: [0] * 6 + [3] * 2}
    return keys_of(scored_round(study, panel, AGREED | split, release=True))


@pytest.fixture
def room(study, keys):
    return workshop_on(study, "structure")


def picture(client, room):
    return client.get(reverse("structure:picture", args=[room.study_id, room.pk]))


def test_the_agenda_holds_open_cells_with_the_closest_call_first(study, keys):
    first, second = StructureStage().agenda(study)
    assert (first.key, second.key) == (keys[SMOKING], keys[NIGHT])
    assert (first.before, first.group) == ((5, 0, 0, 3), "What affects Fracture")


def test_a_fixed_cell_cannot_be_put_to_the_vote(room, keys, researcher):
    with pytest.raises(InputError):
        actions.open_vote(round_=room, keys=[keys["Age", "Fracture"]], by=researcher)


def test_the_picture_follows_a_vote_only_once_it_is_revealed(room, panel, team_client, researcher):
    vote(room, "Smoking → Fracture", panel, [2, 2, 3, 3], reveal=False)
    during = picture(team_client, room)
    assert during.context["cost"] == Cost(2, 2, 6, 0.75)  # 6 × 2 askings ÷ 8 people × 30 s.
    assert (during.context["link"], during.context["link_cost"]) == (SMOKING, Cost(1, -1, 3, 0.375))
    assert 'stroke-dasharray="14 8"' in during.text
    actions.close_vote(round_=room, by=researcher)
    assert picture(team_client, room).context["cost"] == Cost(3, 1, 9, 1.125)


def test_the_results_are_the_pictures_and_too_small_a_vote_changes_neither(
    room, panel, team_client
):
    vote(room, "Smoking → Fracture", panel, [2, 2, 3, 3])
    vote(room, "Fracture → Night pain", panel, [3, 3, 3])
    shown = picture(team_client, room).context
    assert shown["outweighed"] == (NIGHT,)
    finalised(room)
    proposal = proposal_for(room.study)
    assert set(proposal.selection.links) == {*AGREED, SMOKING}
    assert proposal.cells[NIGHT].counts == (6, 0, 0, 2)
    assert proposal.cost == shown["cost"]


@pytest.mark.parametrize(("voters", "words"), [(3, "earlier figures stand"), (4, "Link kept")])
def test_the_room_and_minutes_keep_a_link_only_if_half_as_many_voted(room, panel, voters, words):
    vote(room, "Smoking → Fracture", panel, [3] * voters)
    [slide] = scene(Workshop.objects.get(round=room))["slides"]
    minutes = repr(minutes_of(room, with_names=False))
    assert words in slide.after.verdict.decision
    assert words in minutes
    assert ("How far agreement moved" in minutes) == (voters == 4)


def test_the_projector_draws_the_neighbourhood_of_every_link_in_the_vote(
    room, keys, team_client, researcher, monkeypatch
):
    actions.go_to(round_=room, keys=[keys[SMOKING]], by=researcher)
    url = reverse("structure:picture", args=[room.study_id, room.pk]) + "?projector"
    assert 'data-variable="Tenderness"' in team_client.get(url).text
    monkeypatch.setattr("structure.queries.display.MOST_IN_A_CLOSE_UP", 4)
    Workshop.objects.update(keys=[keys[SMOKING], keys[NIGHT]])
    drawing = team_client.get(url).text
    assert drawing.count('class="highlighted"') == 2
    assert 'data-variable="Age"' in drawing
    assert 'data-variable="Tenderness"' not in drawing
    assert 'data-variable="Tenderness"' in picture(team_client, room).text


def test_trying_stores_nothing_until_the_facilitator_records_it(room, study):
    client, url = Client(), reverse("structure:try_links", args=[study.pk])
    client.force_login(team_member("facilitator", study))
    page = client.get(url, {"strongest": 1})
    assert page.context["cost"] == Cost(1, 3, 4, 0.5)
    assert not study.overrides.filter(stage="structure").exists()
    choice = page.context["choice"].initial
    assert client.post(url, choice).context["choice"].errors.keys() == {"reason"}
    client.post(url, choice | {"reason": "Too long"})
    assert proposal_for(study).selection.links == (("Age", "Fracture"),)
    assert study.overrides.get(stage="structure").reason == "Too long"


def test_a_facilitator_records_nothing_outside_a_workshop(study, keys):
    client = signed_in(team_member("facilitator", study))
    choice = {"keep": keys[SMOKING], "reason": "Why not"}
    assert client.post(reverse("structure:try_links", args=[study.pk]), choice).status_code == 403


def test_asking_for_the_strongest_spares_a_serious_condition(study, keys, team_client):
    Variable.objects.filter(name="Fracture").update(serious=True)
    page = team_client.get(reverse("structure:try_links", args=[study.pk]), {"strongest": 1})
    assert page.context["cost"].links == 2


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ({"strongest": "-1"}, "whole number"),
        ({"keep": "1_2_3"}, "Start again."),
        ({"cause": "Age"}, "both of its ends"),
        ({"cause": "Tenderness", "effect": "Age"}, "cycle"),
    ],
)
def test_a_trial_that_makes_no_sense_says_why(study, keys, team_client, query, message):
    assert message in team_client.get(reverse("structure:try_links", args=[study.pk]), query).text
