import re

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse

from elicitation.errors import InputError
from elicitation.people.panel.consent import erase
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.queries.responses import counted
from elicitation.rounds.workshops import actions
from elicitation.rounds.workshops.stage import Vote
from elicitation.rounds.workshops.views.shared_device import card_code, shared_path
from elicitation.rounds.workshops.votes import decided
from structure.maths.graph import Link
from structure.proposing import explain_links
from tests.cast import finalised
from tests.elicitation.workshops.rooms import AGE, NIGHT, SMOKING, Room
from variables.maths.grounds import Grounds


@pytest.fixture
def room(study):
    return Room(study).open()


def test_only_what_lacks_consensus_can_be_voted_on(room):
    assert {topic.key for topic in room.round.agenda.all()} == {
        room.keys[link] for link in (AGE, SMOKING, NIGHT)
    }
    locked = ("Fracture", "Tenderness")
    with pytest.raises(InputError, match="on the agenda"):
        room.do(actions.open_vote, keys=[room.keys[locked]])
    ballot = room.do(actions.open_vote, keys=[room.keys[AGE]])
    tried = [(locked, 3), (NIGHT, 3), (AGE, 4), (AGE, True)]
    assert {room.send(room.panel[0], ballot, *each) for each in tried} == {"refused"}


def test_the_last_vote_that_was_not_undone_decides(room):
    room.vote(AGE, [1, 1, 1, 1, 1])
    room.vote(AGE, [2, 2, 3, 3, 3])
    room.vote(AGE, [0, 0, 0, 0, 0])
    room.do(actions.undo)
    assert decided(room.round) == {room.keys[AGE]: Vote((0, 0, 2, 3))}
    assert finalised(room.round).snapshot["cells"][room.keys[AGE]]["counts"] == [0, 0, 2, 3]


def test_a_late_vote_never_counts_even_after_reopening(room):
    first = room.vote(AGE, [1, 1, 1, 1, 1])
    room.vote(AGE, [2, 2, 2, 2, 2], closes=False)
    assert room.send(room.panel[0], first, AGE, 0) == "late"
    room.do(actions.close_vote)
    room.do(actions.undo)
    room.do(lifecycle.close_round)
    room.do(lifecycle.open_round)
    assert not room.round.ballots.filter(is_open=True).exists()
    assert [response.value for response in counted(room.round)] == [1] * 5


def test_a_second_facilitators_stale_click_changes_nothing(room):
    room.do(actions.go_on)
    for _ in range(2):
        room.team.post(room.url("workshop_control"), {"move": "skip", "version": 1})
    assert room.round.agenda.filter(aside="skipped").count() == 2  # The related pair, once.


def test_a_parked_topic_comes_back_last_and_a_skip_can_be_undone(room):
    room.round.agenda.update(group="")
    room.do(actions.go_on)
    room.do(actions.set_aside, park=True)
    room.do(actions.set_aside, park=False)
    assert [topic.position for topic in actions.still_to_do(room.round)] == [3, 1]
    room.do(actions.undo)
    assert [topic.position for topic in actions.still_to_do(room.round)] == [2, 3, 1]


def test_the_projector_gives_no_verdict_during_a_re_vote_and_says_when_all_is_done(room):
    def projected():
        return room.team.get(room.url("workshop_projector")).text

    room.vote(AGE, [3, 3, 3, 3, 3])
    assert "Link kept" in projected()
    room.vote(AGE, [0, 0, 0, 0, 0], closes=False)
    assert "Last vote" in projected()
    assert "Link kept" not in projected()
    room.do(actions.close_vote)
    room.do(actions.go_on)
    for _ in range(2):
        room.do(actions.set_aside, park=False)
    assert "The agenda is done" in projected()


def test_a_vote_on_the_shared_device_replaces_ones_own_and_signs_nobody_in(room):
    ballot = room.vote(AGE, [1, 1, 1, 1, 1], closes=False)
    device, path = Client(), shared_path(room.round)
    form = {"vote": ballot.number, str(room.round.agenda.get(key=room.keys[AGE]).position): "3"}
    assert "not on anyone" in device.post(path, form | {"code": "00000-00000"}).text
    page = device.post(path, form | {"code": card_code(room.panel[0].path).lower()}, follow=True)
    assert "Your vote is in" in page.text
    assert "sessionid" not in device.cookies
    room.do(actions.close_vote)
    assert decided(room.round) == {room.keys[AGE]: Vote((0, 4, 0, 1))}


def watched(room):
    names = ["workshop_control", "workshop_projector", "workshop_pulse", "workshop_attendance"]
    urls = [*map(room.url, [*names, "round"]), reverse("history", args=[room.study.pk])]
    pages = [room.team.get(url) for url in urls]
    assert {page.status_code for page in pages} == {200}
    varying = r'name="csrfmiddlewaretoken" value="\w+"|\d+:\d\d|datetime="[^"]+"'
    return [re.sub(varying, "", page.text) for page in pages]


OPEN, CLOSED = False, True
WORLDS = {
    "while a vote is open": ([], [0, None, None, None, None], [None, 3, None, None, None], OPEN),
    "from two votes": ([], [0, 1, None, None, None], [None, None, 3, 3, None], CLOSED),
    "when two swap answers": ([], [1, 2, 2, 2, 2], [2, 2, 2, 2, 1], CLOSED),
    "when a latecomer joins a re-vote": (
        [[1, 1, 1, 2, None]],
        [1, 1, 1, 2, 1],
        [1, 1, 1, 2, 2],
        CLOSED,
    ),
    "when one of two leaves": ([[0, 0, 1, 2, 3]], [0, 0, 1, 2, None], [0, 0, 1, None, 3], CLOSED),
    "beside the online round": ([], [0, 0, 2, 3, None], [0, 0, None, 3, 3], CLOSED),
}


@pytest.mark.parametrize("case", WORLDS)
def test_nothing_a_facilitator_can_watch_tells_one_persons_answer(room, case):
    """Two rooms that differ in what one person said, and not in the verdict, look the same."""
    earlier, *worlds, closes = WORLDS[case]
    for scores in earlier:
        assert room.vote(AGE, scores).figures
    seen = []
    for scores in worlds:
        with transaction.atomic():
            room.vote(AGE, scores, closes)
            seen.append((watched(room), decided(room.round)))
            transaction.set_rollback(True)
    assert seen[0] == seen[1]


def test_what_is_watched_does_change_when_the_room_changes_its_mind(room):
    seen = []
    for scores in ([1, 1, 1, 1, 1], [3, 3, 3, 3, 3]):
        with transaction.atomic():
            room.vote(AGE, scores)
            seen.append(watched(room))
            transaction.set_rollback(True)
    assert seen[0][1] != seen[1][1]


def test_an_undone_vote_cannot_be_subtracted_either(room):
    room.vote(AGE, [1, 1, 1, 2, 3])
    room.do(actions.undo)
    room.vote(AGE, [1, 1, 1, 2, None])
    assert decided(room.round) == {room.keys[AGE]: Vote(code="fixed out")}
    assert "figures are hidden" in room.team.get(room.url("workshop_projector")).text


def test_erasing_someone_does_not_show_how_they_voted(room):
    room.vote(AGE, [1, 1, 1, 2, 3])
    erase(panellist=room.panel[4].panellist, by=None)
    assert finalised(room.round).snapshot["cells"][room.keys[AGE]]["counts"] == [0, 3, 1, 1]


def test_a_phones_poll_is_cheap(room, django_assert_max_num_queries):
    client = room.panel[0].client
    for most in (5, 1):  # Only the first checks the sign-in.
        with django_assert_max_num_queries(most):
            assert len(client.get(room.url("workshop_phone_pulse")).content) < 50


def test_a_phone_and_the_pack_offer_the_teams_reasons(room, researcher):
    link = Link(*AGE)
    explain_links(study=room.round.study, links={link: Grounds("Bones thin.")}, by=researcher)
    room.do(actions.open_vote, keys=[room.keys[AGE]])
    for page in ("workshop", "workshop_pack"):
        assert "Bones thin." in room.panel[0].client.get(room.url(page)).text
