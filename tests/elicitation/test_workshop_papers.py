"""A workshop's cards, packs and minutes."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from elicitation.rounds import lifecycle
from elicitation.rounds.answering import save_answers
from elicitation.workshop import actions, aids
from elicitation.workshop.codes import holder_of
from elicitation.workshop.notes import save_notes
from elicitation.workshop.papers.minutes import Agreement
from tests.cast import Clinician, owner_of, team_member
from tests.structure.studies import confirm_variables, scored_round
from variables.models import Variable

SPLIT = {("Age", "Fracture"): [0, 0, 3, 3], ("Smoking", "Fracture"): [0, 0, 2, 3]}


@pytest.fixture
def panel(study):
    return [Clinician(study) for _ in range(4)]


@pytest.fixture
def draft(study, panel, researcher):
    confirm_variables(study)
    scored_round(study, panel, SPLIT)
    return actions.draft_workshop(study=study, stage="structure", by=researcher)


@pytest.fixture
def room(draft, researcher):
    lifecycle.open_round(round_=draft, by=researcher)
    return draft


def url(name, round_):
    return reverse(f"workshop_{name}", args=[round_.study_id, round_.pk])


def vote(room, cause, people, scores):
    key, by = room.agenda.get(label__startswith=cause).key, owner_of(room.study)
    number = actions.open_vote(round_=room, keys=[key], by=by).number
    for person, score in zip(people, scores, strict=False):
        revisions = [person.revision(key, score)]
        save_answers(visitor=person.visitor, round_=room, revisions=revisions, vote=number)
    actions.close_vote(round_=room, by=by)
    return key


def test_a_card_names_its_owner_hides_their_answers_and_leaves_their_phone(
    draft, panel, team_client
):
    owner, phone = panel[2].panellist, panel[2].client
    page = team_client.post(url("cards", draft), {"person": [owner.pk]})
    [card] = page.context["cards"]
    assert holder_of(draft.study, re.search(r'card-code">(.*?)<', page.text)[1]) == owner
    scanner = Client()
    scanner.post(card.url)
    assert [t.get("ownValue") for t in scanner.get(url("pack", draft)).context["topics"]] == [
        None
    ] * 2
    assert {t["ownValue"] for t in phone.get(url("pack", draft)).context["topics"]} == {2, 3}


def test_looking_at_the_cards_page_issues_nothing(draft, panel, team_client):
    assert panel[0].panellist.name in team_client.get(url("cards", draft)).text
    assert panel[0].panellist.sign_in_links.count() == 1


def test_a_pack_shows_the_panels_figures_only_once_released(draft, panel, researcher):
    assert url("pack", draft) in panel[0].get("tasks").text
    assert "Score 3" not in panel[0].client.get(url("pack", draft)).text
    lifecycle.release_round(round_=draft.study.rounds.first(), by=researcher)
    topics = panel[0].client.get(url("pack", draft)).context["topics"]
    assert {tuple(n for _, n in t["spread"]["bars"]) for t in topics} == {
        (2, 0, 0, 2),
        (2, 0, 1, 1),
    }


def test_minutes_hold_decisions_notes_times_and_movement(room, panel, team_client, researcher):
    aids.mark_recording(round_=room, by=researcher)
    key = vote(room, "Age", panel, [3, 3, 3, 2])
    save_notes(round_=room, key=key, notes="Bones <thin>", by=researcher)
    age = Variable.objects.get(name="Age")
    aids.clarify(round_=room, term_id=age.pk, definition="In whole years", by=researcher)
    actions.go_on(round_=room, by=researcher)
    actions.set_aside(round_=room, park=True, by=researcher)
    page = team_client.get(url("minutes", room))
    assert page.context["movement"] == (1, Agreement(0, 50), Agreement(1, 75))
    assert [minute.outcome for minute in page.context["undecided"]] == ["Parked"]
    for text in ("Link kept", "Bones &lt;thin&gt;", "From 0:00:", "In whole years"):
        assert text in page.text


def test_minutes_hold_no_figures_from_a_withheld_or_undone_vote(
    room, panel, team_client, researcher
):
    vote(room, "Age", panel, [3, 3])
    vote(room, "Smoking", panel, [1, 1, 1, 1])
    actions.undo(round_=room, by=researcher)
    page = team_client.get(url("minutes", room))
    assert (page.context["decided"], page.context["movement"]) == ([], None)
    assert page.text.count("Figures withheld") == 1


def test_an_analyst_reads_how_many_came_but_not_who(room, panel, client, team_client):
    aids.arrive(round_=room, panellist=panel[0].panellist)
    client.force_login(team_member("analyst", room.study))
    page = client.get(url("minutes", room)).text
    assert "Attendance: 1" in page
    assert panel[0].panellist.name not in page
    assert panel[0].panellist.name in team_client.get(url("minutes", room)).text


def test_a_real_study_gets_no_simulated_votes(room, team_client):
    assert team_client.post(url("simulate", room)).status_code == 404
