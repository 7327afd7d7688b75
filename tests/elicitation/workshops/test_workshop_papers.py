"""A workshop's cards and packs."""

import re

import pytest
from django.test import Client
from django.urls import reverse

from elicitation.rounds.actions import lifecycle
from elicitation.rounds.workshops import actions
from elicitation.rounds.workshops.views.shared_device import holder_of
from tests.cast import Clinician
from tests.structure.studies import confirm_variables, scored_round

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


def test_a_real_study_gets_no_simulated_votes(room, team_client):
    assert team_client.post(url("simulate", room)).status_code == 404
