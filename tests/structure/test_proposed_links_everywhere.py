"""Proposed links in the room, on paper, and in the sweeps for anonymity and accessibility."""

import re
from itertools import pairwise

import pytest
from django.urls import reverse

from elicitation.models import Panellist, Pseudonym
from elicitation.rounds.workshops.screens import scene
from structure.maths.graph import Link
from structure.queries.display import drawing_of
from structure.queries.proposal import proposal_for
from tests.cast import finalised, opened
from tests.elicitation.privacy.sweep import Sweep, differing
from tests.routes import routes
from tests.structure.room import vote, workshop_on
from tests.structure.studies import SMALL, confirm_variables, keys_of, scored_round
from tests.structure.test_proposed_links import asked, propose
from tests.test_every_page import browsing_as, pages_for, visit


def test_a_link_that_is_voted_for_again_and_still_closes_a_cycle_is_said_to_be_left_out(
    study, panel, team_client
):
    confirm_variables(study, SMALL | {"treatment": ["Usual care", "Surgery"]})
    propose(study, "Age → Usual care\nSurgery → Age")  # Surgery inherits the first.
    scored_round(study, panel, {("Age", "Usual care"): 3, ("Surgery", "Age"): 2})
    room = workshop_on(study, "structure")
    vote(room, "Surgery → Age", panel, [2] * 3)
    left_out = "Left out, as the weakest link in a loop of causes"
    assert [slide.verdict.decision for slide in scene(room.workshop)["slides"]] == [left_out]
    finalised(room)
    assert left_out in team_client.get(reverse("workshop_minutes", args=[study.pk, room.pk])).text


def test_the_room_sees_the_whole_cycle_that_a_link_would_close(study, panel):
    confirm_variables(study)
    loop = ["Age", "Smoking", "Fracture", "Tenderness", "Age"]
    scores = dict(zip(pairwise(loop), (3, 3, 3, 2), strict=True))
    propose(study, "\n".join(map(" → ".join, [*scores, ("Age", "Night pain")])))
    scored_round(study, panel, scores | {("Age", "Night pain"): 3})
    svg = drawing_of(proposal_for(study), [Link("Tenderness", "Age")], close_up=True)
    assert set(re.findall(r'data-cause="(.*?)" data-effect="(.*?)"', svg)) == set(scores)
    assert svg.count('stroke-dasharray="14 8"') == 1


def test_paper_names_a_links_neighbours_and_takes_a_missing_link(study, panel, team_client):
    confirm_variables(study)
    propose(study, "Age → Smoking\nSmoking → Fracture")
    round_ = opened(study, "structure")
    url = reverse("paper_entry", args=[study.pk, round_.pk, panel[0].panellist.pk])
    page = team_client.get(url).text
    assert "nearby: Smoking → Fracture." in page and "4.\xa0Night pain; 5.\xa0Tenderness" in page
    refused = team_client.post(url, {"L1-1": "7", "L1-E1.1": "4"}).text
    assert "0, 1, 2, 3 or R, not 7" in refused and "two different variables" in refused
    team_client.post(url, {"L1-1": "r", "L1-E1.1": "4", "L1-E1.2": "5", "L1-E4": "yes"})
    for person in panel[1:]:
        person.answer(round_, dict.fromkeys(keys_of(round_).values(), 0))
    finalised(round_)
    assert asked(study) == ["Smoking → Age", "Night pain → Tenderness"]


@pytest.fixture
def answered(study, panel):
    """An open round in which one person has reversed a link and suggested another."""
    confirm_variables(study)
    propose(study, "Smoking,Age,Seen in a cohort,A review\nAge,Fracture\nFracture,Tenderness")
    round_ = opened(study, "structure")
    scores = dict.fromkeys(keys_of(round_).values(), 3)
    missing = proposal_for(study).key_of(("Night pain", "Tenderness"))
    panel[0].answer(
        round_, scores | {keys_of(round_)["Smoking", "Age"]: "reversed", "suggested": [missing]}
    )
    for person in panel[1:]:
        person.answer(round_, scores)
    return round_


def test_the_team_cannot_tell_who_reversed_a_link_or_suggested_one(study, panel, answered):
    names = {route.name for route in routes() if route.name.startswith("structure:")}
    names -= {
        "structure:decide",
        "structure:reasons",
    }  # The sweep takes their link from an outcome.
    names |= {"round", "paper_entry", "study_folder", "api:proposed_links"}
    sweep, people = Sweep(study), [person.panellist for person in panel]
    assert "Night pain → Tenderness" not in str(sweep.fetch(names) | sweep.booklets())
    finalised(answered, release=True)
    before = sweep.fetch(names)
    assert "Night pain → Tenderness" in str(before)
    spare = [Pseudonym.objects.create(study=study).pk for _ in people]
    for turn in (spare, [person.pseudonym_id for person in reversed(people)]):
        for person, pseudonym in zip(people, turn, strict=True):
            Panellist.objects.filter(pk=person.pk).update(pseudonym=pseudonym)
    assert differing(before, sweep.fetch(names)) == []


def test_their_pages_are_accessible(live_server, new_page, study, panel, team_client, answered):
    finalised(answered, release=True)
    opened(study, "structure")
    wanted = {
        panel[0].client: {"structure:answer", "structure:feedback"},
        team_client: {"structure:asking", "structure:results", "paper_entry"},
    }
    faults, seen = [], set()
    for client, names in wanted.items():
        page = browsing_as(client, new_page(phone=True), live_server)
        for name, url in pages_for(client, study, lambda route, names=names: route.name in names):
            faults += visit(page, live_server, name, url)
            seen.add(name)
    assert faults == [] and seen == set().union(*wanted.values())
