"""Two facilitators run one room."""

import pytest
from playwright.sync_api import expect

from elicitation.rounds.workshops import actions
from elicitation.rounds.workshops.facilitating import merged
from tests.browsing import as_team
from tests.cast import team_member
from tests.elicitation.workshops.rooms import AGE, Room
from tests.elicitation.workshops.screens import WAIT, photograph, press
from variables.models import Variable


@pytest.fixture
def room(study):
    return Room(study).open()


@pytest.mark.parametrize(
    ("base", "theirs", "ours", "whole"),
    [
        ("", "Common", "Check", "Common\nCheck"),
        ("A\nB", "A, mended\nB", "A\nB\nC", "A, mended\nB\nC"),
        ("A\nB", "A\nB\nC", "A, mended\nB", "A, mended\nB\nC"),
        ("A\nDr X said so", "A", "A\nDr X said so\nC", "A\nC"),
        ("A", "A and B", "A and C", "A and B\nA and C"),
        ("A", "A\nB", "", "B"),
        ("", "Half a", "Half a line", "Half a line"),
        ("A\r\nB ", "A\nB", "A\r\n\r\nB", "A\n\nB"),
    ],
)
def test_a_save_of_notes_changes_only_what_its_writer_changed(base, theirs, ours, whole):
    assert merged(base, theirs, ours) == whole


def test_notes_that_cannot_be_saved_say_why(room):
    form = {"key": room.keys[AGE], "notes": "x" * 10_001}
    reply = room.team.post(room.url("workshop_notes"), form)
    assert (reply.status_code, reply.json()) == (400, {"problem": "Notes hold 10000 characters."})


def test_a_rewording_does_not_replace_one_that_its_writer_never_saw(room):
    age = Variable.objects.get(name="Age")
    form = {"move": "clarify", "term": age.pk, "seen": age.question}
    for definition in ("In years", "At the first visit"):
        sent = form | {"definition": definition}
        page = room.team.post(room.url("workshop_control"), sent, follow=True)
    assert "yours was not saved: “At the first visit”" in page.text
    age.refresh_from_db()
    assert age.question == "In years"


def test_notes_go_under_the_topic_that_their_box_names(room, live_server, new_page):
    room.round.agenda.update(group="")
    room.do(actions.go_on)
    first, second = room.round.agenda.all()[:2]
    people = room.by, team_member("facilitator", room.study)
    chair, scribe = (as_team(new_page(), live_server, each) for each in people)
    for page in (chair, scribe):
        page.goto(live_server.url + room.url("workshop_control"))

    def box(page, topic):
        return page.get_by_label(f"Notes for the minutes: {topic.label}")

    box(scribe, first).fill("Mostly past")
    expect(box(chair, first)).to_have_value("Mostly past", **WAIT)
    box(chair, first).fill("Check the guideline.\nMostly past")
    press(chair, "Skip")
    expect(scribe.get_by_role("heading", level=1)).to_have_text(second.label, **WAIT)
    expect(scribe.get_by_text("The room has moved on").first).to_be_visible()
    scribe.keyboard.type(" 70.")
    photograph(scribe, "notes")
    box(scribe, second).click()
    scribe.keyboard.type("Rare.")
    expect(box(scribe, first)).to_have_count(0, **WAIT)
    expect(box(chair, second)).to_have_value("Rare.", **WAIT)
    written = list(room.round.agenda.values_list("notes", flat=True))
    assert written == ["Check the guideline.\nMostly past 70.", "Rare.", ""]

    # The scribe is about to skip the second topic when the chair turns to the third.
    scribe.evaluate("""() => document.body.addEventListener("room-moved", () => {
      document.querySelector("button[value=skip]").click();
    })""")
    press(chair, "Park")
    expect(scribe.get_by_role("heading", level=1)).not_to_have_text(second.label, **WAIT)
    expect(scribe.get_by_role("button", name="Skip", exact=True)).to_be_enabled()
    assert list(room.round.agenda.values_list("aside", flat=True)) == ["skipped", "parked", ""]
