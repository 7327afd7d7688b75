"""One person answering on a phone and a laptop, either of which may be offline."""

import uuid
from dataclasses import replace
from datetime import timedelta
from unittest import mock

import pytest
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, rule, run_state_machine_as_test

from elicitation.models import Answer
from elicitation.people.panel import consent
from elicitation.people.panel.access import SignedInPanellist
from elicitation.rounds.actions.answering import save_answers, sheet_for
from tests.elicitation.rounds.test_answering import post

DEVICES = st.sampled_from([uuid.UUID(int=1), uuid.UUID(int=2)])
KEYS = st.sampled_from("ab")
FILLER = 6  # No deliberate answer is a 6.


def test_any_interleaving_keeps_each_items_last_deliberate_answer(round_, panel):
    clinician = panel[0]

    class TwoDevices(RuleBasedStateMachine):
        """`said` is what the person would have if every action had reached the server at once."""

        def __init__(self):
            super().__init__()
            self.savepoint = transaction.savepoint()
            self.now, self.queue = timezone.now(), []
            self.said = {key: {"value": None, "comment": "", "filled_by": None} for key in "ab"}

        def act(self, device, key, change, value=None, comment=""):
            self.now += timedelta(seconds=1)
            fields = {"status": "blank" if value is None else "answered", "comment": comment}
            revision = clinician.revision(key, value, device=device, change=change, **fields)
            self.queue.append((self.now, revision))

        def send(self, given_at, revision):
            self.now += timedelta(seconds=1)
            age = (self.now - given_at) // timedelta(milliseconds=1)
            with mock.patch.object(timezone, "now", return_value=self.now):
                clinician.send(round_, replace(revision, age_ms=age))

        @rule(device=DEVICES, key=KEYS, value=st.sampled_from([None, 1, 2, 3]))
        def answer_or_clear(self, device, key, value):
            self.act(device, key, "value", value)
            self.said[key] |= {"value": value, "filled_by": None}

        @rule(device=DEVICES, key=KEYS, comment=st.sampled_from(["", "Rare", "Common"]))
        def comment(self, device, key, comment):
            self.act(device, key, "comment", comment=comment)
            self.said[key]["comment"] = comment

        @rule(device=DEVICES)
        def fill_the_rest(self, device):
            for key, said in self.said.items():  # A stale page takes them all for blank.
                self.act(device, key, "fill", FILLER)
                if said["value"] is None:
                    said |= {"value": FILLER, "filled_by": device}

        @rule(device=DEVICES, key=KEYS)
        def undo_a_fill(self, device, key):
            self.act(device, key, "fill")
            if self.said[key]["filled_by"] == device:
                self.said[key] |= {"value": None, "filled_by": None}

        @rule(place=st.integers(0, 20), reply_is_lost=st.booleans())
        def deliver_any_one(self, place, reply_is_lost):
            if self.queue:
                self.send(*self.queue[place % len(self.queue)])
                if not reply_is_lost:
                    del self.queue[place % len(self.queue)]

        @rule()
        def deliver_all_backwards_and_compare(self):
            while self.queue:
                self.send(*self.queue.pop())
            own = sheet_for(clinician.visitor, round_).own
            for key, said in self.said.items():
                stored = (own[key].value, own[key].comment) if key in own else (None, "")
                assert stored == (said["value"], said["comment"])

        def teardown(self):
            try:
                self.deliver_all_backwards_and_compare()
            finally:
                transaction.savepoint_rollback(self.savepoint)

    run_state_machine_as_test(
        TwoDevices, settings=settings(max_examples=40, stateful_step_count=15)
    )


@pytest.mark.parametrize("first, then", [("value", "comment"), ("comment", "value")])
def test_a_new_link_sees_only_its_own_half_of_an_answer(round_, panel, first, then):
    clinician, access = panel[0], uuid.uuid4()
    newer = SignedInPanellist(clinician.panellist, access, frozenset([access]))
    halves = {
        "value": clinician.revision("a", 3, change="value"),
        "comment": clinician.revision("a", status="blank", comment="Rare", change="comment"),
    }
    clinician.send(round_, halves[first])
    save_answers(visitor=newer, round_=round_, revisions=[halves[then]])
    expected = {"value": (3, "", set()), "comment": (None, "Rare", {"a"})}
    for visitor, half in [(clinician.visitor, first), (newer, then)]:
        sheet = sheet_for(visitor, round_)
        assert (sheet.value("a"), sheet.own["a"].comment, sheet.hidden) == expected[half]


def test_a_page_catches_up_only_as_the_person_who_opened_it(round_, panel):
    panel[0].answer(round_, {"a": 4}, submits=False)
    url = reverse("save_answers", args=[round_.study_id, round_.pk])
    asking = {"panellist": panel[0].panellist.pk}
    held = panel[0].client.get(url, asking).json()["answers"]
    assert held == {"a": {"status": "answered", "value": 4, "comment": ""}}
    assert panel[1].client.get(url, asking).status_code == 403


def test_an_old_tab_saves_nothing_after_stopping(round_, panel):
    clinician, client = panel[0], panel[0].client
    consent.stop(panellist=clinician.panellist, by=None)
    reply = post(client, round_, clinician.panellist, clinician.revision("a", 1))
    [receipt] = reply.json()["receipts"]
    assert (receipt["fate"], Answer.objects.count()) == ("refused", 0)
    assert "You have stopped taking part" in receipt["message"]
