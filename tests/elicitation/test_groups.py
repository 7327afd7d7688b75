"""Naming groups, joining them, and comparing their answers."""

import numpy as np
import pytest
from django.test import Client
from django.urls import reverse

from elicitation.errors import InputError
from elicitation.maths.group_differences import groups_differ
from elicitation.people.panel.groups import name_groups
from elicitation.people.panel.invitations import set_open_link
from tests.cast import Clinician, with_token

EIGHTS = {who: "ab"[who // 8] for who in range(16)}


@pytest.fixture
def grouped(study, researcher):
    name_groups(study=study, names=["GPs", " Physios ", "gps", ""], by=researcher)
    return study


def members(study):
    return dict(study.panellists.values_list("name", "group"))


def test_alike_groups_are_rarely_flagged_however_many_items_there_are():
    random, flagged = np.random.default_rng(1), 0
    for _study in range(100):
        scores = np.round(random.normal(size=(40, 16)) + random.normal(size=16))  # Some rate high.
        flagged += any(groups_differ([dict(enumerate(row)) for row in scores], EIGHTS))
    assert flagged < 10


def test_one_split_item_is_found_among_a_hundred():
    items = [dict(enumerate(row)) for row in np.random.default_rng(2).integers(4, size=(99, 16))]
    split = {who: 3 * (who < 8) for who in range(16)}  # 2 of the 12,870 divisions do this.
    assert groups_differ([split, *items], EIGHTS) == [True] + [False] * 99
    assert groups_differ([*items, split], EIGHTS) == [False] * 99 + [True]


def test_three_against_three_is_never_flagged():
    """The most extreme division has a probability of 2 in 20."""
    people = (0, 1, 2, 8, 9, 10)
    assert groups_differ([{who: who for who in people}, {}], EIGHTS) == [False, False]


def test_the_information_sheet_names_the_groups_and_consent_fixes_them(grouped, team_client):
    url = reverse("groups", args=[grouped.pk])
    assert "these groups: GPs, Physios." in grouped.consent_texts.latest().information
    team_client.post(url, {"names": "GPs\r\nNurses"})
    information = grouped.consent_texts.latest().information
    assert ("GPs, Nurses." in information, "Physios" in information) == (True, False)
    Clinician(grouped)
    assert "cannot change" in team_client.post(url, {"names": "GPs"}).text
    with pytest.raises(InputError, match="cannot change"):
        name_groups(study=grouped, names=[], by=None)


def test_a_pasted_line_names_its_group_or_takes_the_one_chosen(grouped, team_client):
    url = reverse("panel", args=[grouped.pk])
    lines = "Ash, physios\nBo Birch\tbo@example.org\tOsteopath\tPhysios\nCy Cedar, Physo"
    form = {"people": lines, "role": "panellist"}
    assert "Line 3: end it with one of “GPs”, “Physios”" in team_client.post(url, form).text
    assert members(grouped) == {}
    team_client.post(url, form | {"group": "GPs"})
    assert members(grouped) == {"Ash": "Physios", "Bo Birch": "Physios", "Cy Cedar": "GPs"}
    ash = grouped.panellists.get(name="Ash")
    team_client.post(reverse("groups", args=[grouped.pk]), {f"person_{ash.pk}": "GPs"})
    assert members(grouped) == {"Ash": "GPs", "Bo Birch": "Physios", "Cy Cedar": "GPs"}


def test_an_applicant_must_choose_a_group(grouped, researcher):
    set_open_link(study=grouped, is_on=True, by=researcher)
    url, form = (
        reverse("apply", args=[grouped.open_token]),
        {"name": "Di", "email": "d@example.org"},
    )
    Client().post(url, form)
    assert members(grouped) == {}
    Client().post(url, form | {"group": "Physios"})
    assert members(grouped) == {"Di": "Physios"}


def test_the_api_names_groups_invites_to_them_and_moves_people(study, researcher):
    api, json = with_token(researcher), "application/json"
    changed = api.patch(reverse("api:study", args=[study.pk]), {"groups": ["A", "B"]}, json)
    assert changed.json()["groups"] == ["A", "B"]
    invitation = {"people": ["Ash", "Birch, B"], "group": "a"}
    ash, _birch = api.post(reverse("api:panel", args=[study.pk]), invitation, json).json()
    assert members(study) == {"Ash": "A", "Birch": "B"}
    url = reverse("api:panellist", args=[study.pk, ash["id"]])
    assert api.patch(url, {"group": "C"}, json).status_code == 400
    assert api.patch(url, {"group": "B"}, json).json()["group"] == "B"
