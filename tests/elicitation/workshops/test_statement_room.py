"""A workshop on statements, which may be long."""

import pytest
from django.test import Client
from django.urls import reverse

from elicitation.rounds.workshops import actions, facilitating
from elicitation.rounds.workshops.views.shared_device import shared_path
from tests.browsing import as_clinician, as_team
from tests.cast import finalised, opened
from tests.elicitation.workshops.screens import expect_legible, photograph
from tests.structure.room import vote, workshop_on

SENTENCE = "Adults whose back pain has lasted over six weeks should be offered group exercise. "
SHORT, LONG, LONGEST = "Scan everyone", (SENTENCE * 4)[:300], (SENTENCE * 13)[:1000]
QUESTION = "How appropriate is this?"


@pytest.fixture
def room(study, panel, team_client):
    form = {"title": "Advice", "question": QUESTION, "scale": "1–9", "is_asked": "on"}
    form |= {"low_label": "Not at all", "high_label": "Highly"}
    form["statements"] = "\n".join([SHORT, LONG, LONGEST])
    team_client.post(reverse("statements:add_list", args=[study.pk]), form)
    online = opened(study, "statements")
    for person, score in zip(panel, (1, 5, 9), strict=True):
        person.answer(online, {item.key: score for item in online.items.all()})
    finalised(online, release=True)
    return workshop_on(study, "statements")


def test_whoever_votes_or_prepares_sees_the_statement(room, panel):
    vote(room, SHORT, panel, [], reveal=False)
    pages = [panel[0].get(name, room.pk) for name in ("workshop", "workshop_pack")]
    for page in (*pages, Client().get(shared_path(room))):
        assert SHORT in page.text
        assert QUESTION in page.text


def test_a_long_statement_and_its_verdict_fit_the_projector(
    room, panel, researcher, live_server, new_page
):
    def url(name):
        return live_server.url + reverse(name, args=[room.study_id, room.pk])

    projector = as_team(new_page(), live_server, researcher)
    projector.goto(url("workshop_projector"))
    phone = as_clinician(new_page(phone=True), live_server, panel[0])
    for text, smallest in ((LONG, 24), (LONGEST, 18)):
        [term_id] = room.agenda.get(label=text).term_ids
        facilitating.clarify(round_=room, term_id=term_id, definition=SENTENCE, by=researcher)
        vote(room, text, panel, [8, 8, 9], reveal=False)
        phone.goto(url("workshop"))
        photograph(phone, f"statement-{len(text)}-phone")
        actions.close_vote(round_=room, by=researcher)
        for width, height in ((1280, 720), (1024, 768)):
            projector.set_viewport_size({"width": width, "height": height})
            projector.reload()
            name = f"statement-{len(text)}-{width}"
            expect_legible(projector, "Appropriate", name, smallest * width // 1280)
            assert projector.get_by_role("heading", level=1).inner_text() == text
