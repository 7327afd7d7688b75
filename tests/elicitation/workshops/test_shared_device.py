"""Someone with no phone takes a full part."""

import pytest
from django.test import Client
from playwright.sync_api import expect

from elicitation.rounds.actions import lifecycle
from elicitation.rounds.workshops import actions
from elicitation.rounds.workshops.views.shared_device import card_code, shared_path
from tests.browsing import expect_accessible
from tests.cast import Clinician, finalised, opened
from tests.elicitation.workshops.screens import WAIT, photograph, press
from tests.structure.room import vote, workshop_on
from tests.variables.steps import listed
from variables.queries.results import results_of

AGREED = ["Age", "Trauma", "Steroids"]


@pytest.fixture
def keys(study, researcher):
    return {row.name: row.key for row in listed(study, researcher, *AGREED, "Mood")}


@pytest.fixture
def room(study, panel, keys):
    """Everyone calls three variables risk factors. Mood is contested."""
    online = opened(study, "variables")
    order = [keys[name] for name in AGREED]
    for person, mood in zip(panel, ["sign", "sign", "judgement"], strict=True):
        placed = dict.fromkeys(order, "risk") | {keys["Mood"]: mood}
        person.answer(online, placed | {"order:risk": order})
    finalised(online)
    return workshop_on(study, "variables")


def send(room, person, form):
    return Client().post(shared_path(room), form | {"code": card_code(person.path)}, follow=True)


def present(room):
    return {row.panellist for row in room.attendance.filter(present=True)}


def test_a_code_marks_its_owner_present_with_or_without_a_vote(room, panel):
    assert "You are marked present" in send(room, panel[0], {}).text
    vote(room, "Mood", panel, [], reveal=False)
    assert "Your vote is in" in send(room, panel[1], {"vote": 1, "1": "2"}).text
    assert "a consent form" in send(room, Clinician(room.study, consents=False), {}).text
    assert present(room) == {panel[0].panellist, panel[1].panellist}


def test_a_latecomer_who_only_ranks_is_present(room, panel, researcher):
    actions.open_closing(round_=room, by=researcher)
    [task] = panel[0].get("tasks").context["tasks"]
    assert "Rank each list" in panel[0].client.get(task.url, follow=True).text
    assert present(room) == {panel[0].panellist}


def test_an_unclear_or_late_ranking_stores_nothing(room, panel, keys, researcher):
    ballot = actions.open_closing(round_=room, by=researcher)
    form = {"vote": ballot.number, keys["Age"]: "1", keys["Trauma"]: "2"}
    for rank, unclear in (("2", "Trauma; Steroids"), ("", "Steroids"), ("4", "Steroids")):
        page = send(room, panel[0], form | {keys["Steroids"]: rank})
        assert page.context["problems"][0].endswith(f"”: {unclear}.")
    lifecycle.close_round(round_=room, by=researcher)
    assert "does not count" in send(room, panel[0], form | {keys["Steroids"]: "3"}).text
    assert not ballot.answers.exists()


def test_the_closing_ranking_counts_from_the_shared_device(
    study, room, panel, keys, researcher, live_server, new_page
):
    device = new_page(phone=True)
    device.goto(live_server.url + shared_path(room))
    ballot = actions.open_closing(round_=room, by=researcher)
    expect(device.get_by_role("heading")).to_have_text("Rank every list again", **WAIT)
    device.get_by_label("The code on your card").fill("00000-00000")
    for name in ("Age", "Age", "Steroids", "Trauma", "Age"):  # The second tap takes back the first.
        device.get_by_role("button", name=name).tap()
    device.get_by_role("button", name="Send my ranking").tap()
    expect(device.get_by_role("alert")).to_contain_text("not on anyone's card")
    photograph(device, "shared-ranking")
    expect_accessible(device)
    device.get_by_label("The code on your card").fill(card_code(panel[0].path))
    press(device, "Send my ranking")
    device.get_by_role("link", name="Next person").tap()
    expect(device.get_by_label("Place of Age")).to_have_value("")

    form = {"vote": ballot.number, keys["Steroids"]: "1", keys["Trauma"]: "2", keys["Age"]: "3"}
    send(room, panel[1], form | {keys["Steroids"]: "outside"})
    for person in panel[1:]:
        assert "Your vote is in" in send(room, person, form).text
    assert len(present(room)) == ballot.submissions.count() == 3
    finalised(room)
    scores = {result.variable.name: result.figures.score for result in results_of(study)}
    assert [scores[name] for name in AGREED] == [0, 0.5, 1]


def test_a_vote_that_is_on_its_way_at_the_close_is_reported(
    room, panel, researcher, live_server, new_page
):
    vote(room, "Mood", panel, ["sign"] * 3, reveal=False)
    device, held, url = new_page(phone=True), [], live_server.url + shared_path(room)
    device.goto(url)
    device.route(url, lambda route: held.append(route), times=1)
    device.get_by_label("The code on your card").fill(card_code(panel[0].path))
    device.get_by_label("Leave out").tap()
    device.get_by_role("button", name="Send my vote").tap()
    actions.close_vote(round_=room, by=researcher)
    for _ in range(2):  # The device has learnt that the vote is over.
        device.wait_for_event("response")
    held[0].continue_()
    expect(device.get_by_role("heading")).to_contain_text("does not count", **WAIT)
