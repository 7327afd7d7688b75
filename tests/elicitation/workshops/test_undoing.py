"""Undo names what it takes back, and can itself be taken back."""

import re

import pytest

from elicitation.errors import InputError
from elicitation.rounds.workshops import actions
from tests.cast import finalised
from tests.elicitation.workshops.rooms import AGE, NIGHT, SMOKING, Room


@pytest.fixture
def room(study):
    return Room(study).open()


def offered(room):
    page = room.team.get(room.url("workshop_control")).text
    return re.findall(r'value="(?:undo|redo)"[^>]*>(.*?)<', page)


def press(room, move):
    version = room.team.get(room.url("workshop_control")).context["room"].version
    room.team.post(room.url("workshop_control"), {"move": move, "version": version})


def final_counts(room, *links):
    cells = finalised(room.round).snapshot["cells"]
    return [cells[room.keys[link]]["counts"] for link in links]


def test_undo_on_a_new_topic_names_the_last_one_and_can_be_redone(room):
    room.vote(AGE, [3, 3, 3, 3, 2])
    room.do(actions.go_on)
    assert offered(room) == ["Undo the vote on “Age → Fracture”"]
    press(room, "undo")
    assert offered(room) == ["Redo the vote on “Age → Fracture”"]
    room.vote(NIGHT, [1, 1, 1, 1, 1])  # The mistake is noticed only later.
    press(room, "redo")
    assert offered(room) == ["Undo the vote on “Fracture → Night pain”"]
    assert final_counts(room, AGE, NIGHT) == [[0, 0, 1, 4], [0, 5, 0, 0]]


def test_redo_brings_back_the_last_vote_undone_and_none_that_was_held_again(room):
    for score in (1, 2):
        room.vote(AGE, [score] * 5)
        room.do(actions.undo)
    assert offered(room) == ["Redo vote 2 on “Age → Fracture”"]
    room.do(actions.redo)
    with pytest.raises(InputError, match="nothing to redo"):
        room.do(actions.redo)
    assert final_counts(room, AGE) == [[0, 0, 5, 0]]


def test_a_vote_undone_while_open_opens_again_with_its_answers(room):
    ballot = room.vote(AGE, [3, 3, 3, None, None], closes=False)
    room.do(actions.undo)
    room.vote(SMOKING, [0, 0, 0, 0, 0])
    room.do(actions.redo)
    assert offered(room) == ["Undo the vote on “Age → Fracture”"]
    assert [room.send(person, ballot, AGE, 2) for person in room.panel[3:]] == ["saved"] * 2
    room.do(actions.close_vote)
    assert final_counts(room, AGE) == [[0, 0, 2, 3]]


def test_each_undo_and_redo_restores_whether_a_topic_was_set_aside(room):
    def aside_after(action, **arguments):
        room.do(actions.go_to, keys=[room.keys[AGE]])
        room.do(action, **arguments)
        return room.round.agenda.get(key=room.keys[AGE]).aside

    assert aside_after(actions.set_aside, park=True) == "parked"
    assert aside_after(actions.set_aside, park=False) == "skipped"
    steps = [actions.undo, actions.undo, actions.redo, actions.redo]
    assert [aside_after(step) for step in steps] == ["parked", "", "parked", "skipped"]
