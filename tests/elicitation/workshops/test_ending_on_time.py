"""Expected minutes are worked by hand: 10 to open, 3 a discussion, and 1 a related topic."""

import random
from datetime import timedelta

import pytest
from django.db.models import F

from elicitation.documents.writers import body_html
from elicitation.models import AgendaItem, Workshop
from elicitation.rounds.actions.lifecycle import open_round
from elicitation.rounds.workshops import actions, planning
from elicitation.rounds.workshops.agenda import agenda_of
from elicitation.rounds.workshops.minutes import minutes_of
from elicitation.rounds.workshops.timing import fitting, minutes_of_talk
from tests.elicitation.workshops.rooms import AGE, NIGHT, SMOKING, Room


@pytest.fixture
def room(study):
    room = Room(study)
    room.round = actions.draft_workshop(study=study, stage="structure", by=room.by)
    return room


def planned(room):
    room.round.refresh_from_db()
    return {tuple(t.label.split(" → ")) for t in agenda_of(room.round) if not t.aside}


def change(room, **form):
    return room.team.post(room.url("workshop_agenda"), form, follow=True).text


def pace_after(room, minutes):
    passed = timedelta(minutes=minutes)
    Workshop.objects.update(started_at=F("started_at") - passed)
    room.round.events.update(at=F("at") - passed)
    return room.team.get(room.url("workshop_pulse")).json()["pace"]


@pytest.mark.parametrize("seed", range(5))
def test_a_full_size_agenda_fills_its_time_with_the_highest_stakes(seed):
    chance = random.Random(seed)
    topics = [
        AgendaItem(key=str(n), group=str(chance.randrange(45)), stakes=chance.random())
        for n in range(200)
    ]
    keys = fitting(topics, 80, {})
    taken = [topic for topic in topics if topic.key in keys]
    assert 78 <= minutes_of_talk(taken) <= 80
    # Even at 3 minutes each, 26 fit.
    assert {t.key for t in sorted(topics, key=lambda t: -t.stakes)[:26]} <= keys


def test_a_draft_fits_its_minutes_around_the_facilitators_choices(room):
    assert "The agenda takes 3, in about 17 minutes" in room.team.get(room.url("round")).text
    page = change(room, minutes=14)
    assert planned(room) == {AGE, SMOKING}
    assert "Kept on the panel&#x27;s earlier scores" in page
    change(room, **{"in": room.keys[NIGHT]})
    assert planned(room) == {NIGHT}
    assert "Allow more minutes first" in change(room, **{"in": room.keys[AGE]})
    for minutes in ("12", "721", "soon"):
        assert "from 13 to 720" in change(room, minutes=minutes)
    change(room, out=room.keys[NIGHT])
    change(room, minutes=60)
    room.do(open_round)
    assert planned(room) == {AGE, SMOKING}


def test_a_room_that_falls_behind_trims_the_rest_and_the_minutes_say_so(room):
    room.do(planning.set_minutes, minutes=18)
    room.do(open_round)
    room.do(planning.start_clock)
    assert pace_after(room, 10) == {"left": 8, "ahead": 1}
    room.do(actions.go_on)
    assert Workshop.objects.get().keys == [room.keys[AGE], room.keys[SMOKING]]
    assert pace_after(room, 4) == {"left": 4, "ahead": 1}
    assert pace_after(room, 3) == {"left": 1, "ahead": -2}
    room.do(planning.trim)
    assert planned(room) == {AGE, SMOKING}
    assert pace_after(room, 0) == {"left": 1, "ahead": 1}
    change(room, minutes=20)
    assert planned(room) == {AGE, SMOKING, NIGHT}
    assert "already moved on" in change(room, out=room.keys[AGE])
    change(room, out=room.keys[NIGHT])
    minutes = body_html(minutes_of(room.round, with_names=False))
    assert minutes.count("Not discussed") == 1
    assert minutes.count("Kept on the panel") == 3


def test_a_workshop_without_a_limit_carries_on_and_can_be_given_one(room):
    room.round.minutes_available = None
    room.round.save()
    room.do(open_round)
    room.do(actions.go_on)
    assert pace_after(room, 500) is None
    assert "Set a time limit" in room.team.get(room.url("workshop_control")).text
    change(room, minutes=520)
    assert pace_after(room, 0) == {"left": 10, "ahead": 7}


def test_a_phone_shows_a_result_but_no_counts_that_could_point_at_someone(room):
    def phone():
        return room.panel[0].client.get(room.url("workshop")).text

    room.do(open_round)
    room.vote(AGE, [3, 3, 3, 3, 3], closes=False)
    assert "Link kept" not in phone()
    room.do(actions.close_vote)
    assert "Link kept" in phone()
    assert "Median" in phone()
    room.vote(AGE, [3, 3, 3, 3, None])
    assert "Link kept" in phone()
    assert "Median" not in phone()
