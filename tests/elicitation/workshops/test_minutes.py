"""The minutes, on the page and in Word."""

from html import unescape
from io import BytesIO

import docx
import pytest
from django.test import Client
from django.urls import reverse

from elicitation.rounds.workshops import actions, facilitating
from elicitation.rounds.workshops.facilitating import save_notes
from tests.cast import Clinician, finalised, opened, team_member
from tests.elicitation.workshops.rooms import AGE, NIGHT, SMOKING, Room
from tests.structure.room import vote, workshop_on
from tests.variables.steps import listed
from variables.models import Variable


@pytest.fixture
def room(study):
    return Room(study).open()


def minutes(round_, client):
    """The page, and the Word file's paragraphs and tables."""
    url = reverse("workshop_minutes", args=[round_.study_id, round_.pk])
    word = docx.Document(BytesIO(client.get(url, {"download": "word"}).getvalue()))
    tables = [[[cell.text for cell in row.cells] for row in table.rows] for table in word.tables]
    return client.get(url).text, [paragraph.text for paragraph in word.paragraphs], tables


def test_minutes_hold_every_vote_with_notes_times_and_movement(room):
    room.do(facilitating.mark_recording)
    room.vote(AGE, [0, 1, 1, 3, 3])
    room.vote(AGE, [2, 3, 3, 3, 3])
    room.do(save_notes, key=room.keys[AGE], notes="Bones <thin>")
    room.do(
        facilitating.clarify,
        term_id=Variable.objects.get(name="Age").pk,
        definition="In whole years",
    )
    page, paragraphs, tables = minutes(room.round, room.team)
    assert [[*row[:5], row[-1]] for row in tables[0]] == [
        ["When", "0", "1", "2", "3", "Result"],
        ["Before", "2", "0", "1", "2", "Still open, and kept for now"],
        ["Vote 1", "1", "2", "0", "2", "Still open, and left out"],
        ["Vote 2", "0", "0", "1", "4", "Link kept"],
    ]
    for text in (
        "Link kept (Vote 2).",
        "40% gave a topic's commonest answer before, and 80% after",
        "0 met the study's rule for consensus before, and 1 after",
        "From 0:00:",
        "In whole years",
        "Draft minutes",
    ):
        assert text in " ".join(paragraphs)
        assert text in unescape(page)
    assert "Bones <thin>" in paragraphs
    assert "Bones &lt;thin&gt;" in page


def test_minutes_hold_no_figures_that_are_undone_too_few_or_hidden(room):
    room.vote(AGE, [3, 3, None, None, None])
    room.vote(SMOKING, [1, 1, 1, 1, 1])
    room.do(actions.undo)
    room.do(actions.set_aside, park=True)
    room.vote(NIGHT, [0, 0, 2, 3, None])
    _page, paragraphs, [hidden, undecided, _events] = minutes(room.round, room.team)
    assert hidden[-1] == ["Vote 1", "–", "–", "–", "–", "", "Still open, and left out"]
    assert [row[1] for row in undecided[1:]] == ["Vote 1: Did not count", "Vote 1: Undone\nParked"]
    assert "How far agreement moved" not in paragraphs


def test_a_variable_dropped_by_four_to_three_is_not_called_agreed(study, researcher, team_client):
    panel, [mood] = [Clinician(study) for _ in range(7)], listed(study, researcher, "Mood")
    online = opened(study, "variables")
    for person, category in zip(panel, ["risk"] * 4 + ["sign"] * 3, strict=True):
        person.answer(online, {mood.key: category})
    finalised(online)
    room = workshop_on(study, "variables")
    vote(room, "Mood", panel, ["out"] * 4 + ["risk"] * 3)
    page, paragraphs, tables = minutes(room, team_client)
    assert tables[0][-1][:6] == ["Vote 1", "3", "0", "0", "0", "4"]
    assert "Dropped (Vote 1)." in paragraphs
    assert "consensus before, and 0 after" in page
    assert "Agreed" not in page


def test_an_analyst_reads_how_many_came_but_not_who(room):
    person, analyst = room.panel[0].panellist, Client()
    facilitating.arrive(round_=room.round, panellist=person)
    analyst.force_login(team_member("analyst", room.study))
    for text in map(str, minutes(room.round, analyst)[:2]):
        assert "Attendance: 1" in text
        assert person.name not in text
    assert person.name in minutes(room.round, room.team)[1]
