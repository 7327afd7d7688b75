"""Anonymity hides a vote's counts, and never changes its outcome."""

import json
import re

import pytest
from django.db import transaction
from django.urls import reverse

from elicitation.exchange.report.assemble import report_of
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.rounds.stage import stage_of
from elicitation.rounds.workshops import actions
from elicitation.rounds.workshops.stage import Vote
from elicitation.rounds.workshops.votes import decided
from elicitation.statements.queries import latest_figures
from structure.queries.proposal import proposal_for
from structure.queries.snapshots import take_snapshot
from structure.queries.workshop import with_votes
from tests.cast import Clinician, finalised, opened, owner_of, with_token
from tests.elicitation.exchange.test_transfer import consensus, files_in
from tests.elicitation.statements.test_statement_rounds import FORM
from tests.structure.room import vote, workshop_on
from tests.structure.studies import confirm_variables, keys_of, scored_round
from tests.variables.steps import answers_for, listed
from variables.queries.results import results_of

AGE, SMOKING = ("Age", "Fracture"), ("Smoking", "Fracture")
AGE_LABEL = "Age → Fracture"


@pytest.fixture
def panel(study):
    return [Clinician(study) for _ in range(8)]


def set_method(study, **settings):
    study.settings = study.settings | settings
    study.save()


def variables_room(study, panel, client):
    listed(study, owner_of(study), "Age", "Mood")
    round_ = opened(study, "variables")
    for number, person in enumerate(panel):
        lists = {"risk": ["Age", "Mood"]} if number < 6 else {"risk": ["Age"], "sign": ["Mood"]}
        person.answer(round_, answers_for(round_, lists))
    finalised(round_, release=True)
    return workshop_on(study, "variables"), "Mood"


def structure_room(study, panel, client):
    confirm_variables(study)
    scores = {AGE: [3, 3, 3, 3, 3, 2, 2, 0], SMOKING: 2}
    scored_round(study, panel, scores, release=True)
    return workshop_on(study, "structure"), AGE_LABEL


def statements_room(study, panel, client):
    client.post(reverse("statements:add_list", args=[study.pk]), FORM | {"statements": "Scan"})
    round_ = opened(study, "statements")
    for person, score in zip(panel, [1, 1, 2, 8, 8, 8, 9, 9], strict=True):
        person.answer(round_, {round_.items.get().key: score})
    finalised(round_, release=True)
    return workshop_on(study, "statements"), "Scan"


def variables_outcome(study):
    return {r.variable.name: (r.status, r.forward) for r in results_of(study)}["Mood"]


def structure_outcome(study):
    proposal = proposal_for(study)
    return proposal.cells[AGE].status, AGE in proposal.selection.links


def statements_outcome(study):
    [figures] = latest_figures(study).values()
    return figures.verdict


# The online round is undecided. The vote is the same answers, less one.
STAGES = {
    "variables": (
        variables_room,
        ["risk"] * 6 + ["sign"],
        "Agreed: risk factor",
        variables_outcome,
        ("agreed", "risk"),
        {"variable": "Mood", "category": "risk", "share": "", "status": "agreed"},
    ),
    "structure": (
        structure_room,
        [3, 3, 3, 3, 3, 2, 2],
        "Link kept",
        structure_outcome,
        ("fixed", True),
        {"cause": "Age", "n": "", "median": "", "score": "", "status": "fixed", "kept": "yes"},
    ),
    "statements": (
        statements_room,
        [1, 2, 8, 8, 8, 9, 9],
        "Appropriate",
        statements_outcome,
        "appropriate",
        {"round": "2", "item": "Scan", "n": "", "median": "", "verdict": "appropriate"},
    ),
}


def page(client, name, round_):
    response = client.get(reverse(name, args=[round_.study_id, round_.pk]))
    assert response.status_code == 200
    return response.text


@pytest.mark.parametrize("stage", STAGES)
def test_a_vote_without_one_person_counts_on_the_site_in_its_export_and_once_imported(
    study, panel, team_client, tmp_path, stage
):
    start, values, decision, outcome, expected, row = STAGES[stage]
    room, label = start(study, panel, team_client)
    vote(room, label, panel, values)
    projector = page(team_client, "workshop_projector", room)
    assert decision in projector
    assert "could point at someone" in projector
    finalised(room, release=True)
    assert decision in page(team_client, "workshop_minutes", room)
    assert outcome(study) == expected

    exported = export_zip(study)
    assert any(row.items() <= found.items() for found in consensus(exported, stage, tmp_path))
    workshop = json.loads(files_in(exported)["study.json"])["round"][-1]
    assert (workshop["is_workshop"], workshop["people"]) == (True, [])
    imported = import_study(source=("study.zip", exported), by=owner_of(study))
    assert outcome(imported) == expected
    if stage != "structure":  # Its variables were confirmed by a shortcut.
        assert export_zip(imported) == exported


def everything_shown(room, client, person):
    study = room.study
    pages = [page(client, name, room) for name in ("workshop_projector", "workshop_control")]
    finalised(room, release=True)
    pages += [page(client, "workshop_minutes", room)]
    results = client.get(stage_of(room).url("results", room))
    feedback = person.client.get(stage_of(room).url("feedback", room))
    api = with_token(owner_of(study)).get(reverse("api:results", args=[study.pk, room.pk]))
    assert {each.status_code for each in (results, feedback, api)} == {200}
    files = files_in(export_zip(study))
    pages += [results.text, feedback.text, api.text, repr(report_of(study)), *files.values()]
    varying = r'name="csrfmiddlewaretoken" value="\w+"|\d+:\d\d[\d:.]*|datetime="[^"]+"'
    return [re.sub(varying, "", text) for text in pages]


@pytest.mark.parametrize(
    ("stage", "worlds"),
    [
        ("variables", (["risk"] * 6, ["risk"] * 5 + ["sign"])),
        ("structure", ([3, 3, 3, 3, 3, 2], [3, 3, 3, 3, 2, 2])),
        ("statements", ([8, 8, 8, 9, 9, 1], [8, 8, 8, 9, 9, 2])),
    ],
)
def test_hidden_counts_show_nowhere(study, panel, team_client, stage, worlds):
    """Two votes with one verdict and different counts must look the same everywhere."""
    room, label = STAGES[stage][0](study, panel, team_client)
    assert panel[0].client
    seen = []
    for values in worlds:
        with transaction.atomic():
            room.refresh_from_db()
            vote(room, label, panel, values)
            seen.append(everything_shown(room, team_client, panel[0]))
            transaction.set_rollback(True)
    assert seen[0] == seen[1]


def test_a_re_vote_for_a_phone_that_slept_decides_and_is_ranked(study, panel, team_client):
    room, label = variables_room(study, panel, team_client)
    vote(room, label, panel, ["judgement"] * 4 + ["sign"])
    assert "Still contested" in page(team_client, "workshop_projector", room)
    vote(room, label, panel, ["judgement"] * 4 + ["sign", "judgement"])
    actions.open_closing(round_=room, by=owner_of(study))
    agreed = panel[0].get("variables:answer", room.pk).context["agreed"]
    assert {item["name"]: item["fixed"] for item in agreed} == {
        "Age": "risk",
        "Mood": "judgement",
    }
    finalised(room)
    assert variables_outcome(study) == ("agreed", "judgement")


def test_a_bare_majority_drops_a_variable_without_agreeing(study, panel, team_client):
    room, _label = variables_room(study, panel, team_client)
    verdicts = [stage_of(room).judge(room, counts) for counts in [(3, 0, 0, 0, 4), (1, 0, 0, 0, 6)]]
    assert [(v.decision, v.agreed) for v in verdicts] == [("Dropped", False), ("Dropped", True)]


def test_a_hidden_link_takes_its_true_place_under_the_limit_on_parents(study, panel, team_client):
    """Age scores 3 × (1 − 1 ÷ 6) = 2.5, which beats smoking's 2."""
    set_method(study, max_parents=1)
    room, label = structure_room(study, panel, team_client)
    vote(room, label, panel, [3, 3, 3, 3, 3, 2, 2])
    assert with_votes(proposal_for(study), room).selection.links == (AGE,)
    finalised(room)
    exported = export_zip(study)
    assert "2,Age,Fracture,fixed,yes,1" in files_in(exported)["link_verdicts.csv"]
    imported = import_study(source=("study.zip", exported), by=owner_of(study))
    assert proposal_for(study).selection.links == (AGE,)
    assert proposal_for(imported).selection.links == (AGE,)
    again = imported.rounds.get(number=2)
    assert json.loads(json.dumps(take_snapshot(again))) == again.snapshot


def test_a_lone_absentees_score_is_carried_and_the_counts_hidden(study, panel):
    """The room's 1, 1, 1, 1, 2, 2, 2 has a median of 1. With the absentee's 3 it is 1.5."""
    set_method(study, carry_absentees=True, keep_median=1.5)
    confirm_variables(study)
    scored_round(study, panel, {AGE: [0, 0, 0, 0, 0, 0, 3, 3]})
    room = workshop_on(study, "structure")
    vote(room, AGE_LABEL, panel, [1, 1, 1, 1, 2, 2, 2])
    finalised(room)
    cell = proposal_for(study).cells[AGE]
    assert (cell.kept, cell.median, cell.n) == (True, None, 0)
    assert "\n2," not in files_in(export_zip(study))["ratings.csv"]

    # Version 0.1 left that absentee out, and a round that it made final stays as it was.
    room.snapshot = {"cells": {}}
    room.save()
    key = room.agenda.get().key
    assert take_snapshot(room)["cells"][key] == {
        "counts": [0, 4, 3, 0],
        "status": "fixed",
        "kept": False,
    }


def test_two_people_decide_where_two_are_a_quorum(study, panel, team_client):
    set_method(study, quorum=2)
    confirm_variables(study)
    round_ = opened(study, "structure")
    keys = keys_of(round_)
    for number, person in enumerate(panel[:3]):
        person.answer(round_, {keys[SMOKING]: 0} | ({keys[AGE]: 3} if number else {}), False)
    finalised(round_, count_unsubmitted=True)
    assert structure_outcome(study) == ("fixed", True)
    assert "Age" not in files_in(export_zip(study))["ratings.csv"]
    room, label = statements_room(study, panel, team_client)
    vote(room, label, panel, [9, 9])
    assert list(decided(room).values()) == [Vote(code="appropriate")]
