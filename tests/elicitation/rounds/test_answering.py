import uuid
from dataclasses import asdict

import pytest
from django.test import Client
from django.urls import reverse

from elicitation.errors import InputError
from elicitation.models import Answer, Submission
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.actions.answering import SaveResult, sheet_for
from tests.cast import Clinician


@pytest.fixture
def clinician(panel):
    return panel[0]


def value_of(clinician, round_, key="a"):
    return sheet_for(clinician.visitor, round_).value(key)


def post(client, round_, panellist, *revisions):
    url = reverse("save_answers", args=[round_.study_id, round_.pk])
    body = {"panellist": panellist.pk, "answers": [asdict(revision) for revision in revisions]}
    return client.post(url, body, content_type="application/json")


def test_a_change_is_a_new_row_and_a_row_never_changes(round_, clinician):
    clinician.send(round_, clinician.revision("a", 1), clinician.revision("a", 2))
    assert (value_of(clinician, round_), Answer.objects.count()) == (2, 2)
    with pytest.raises(TypeError, match="cannot be changed"):
        Answer.objects.first().save()


def test_a_repeated_request_stores_one_answer(round_, clinician):
    revision = clinician.revision("a", 3)
    receipts = clinician.send(round_, revision, revision) + clinician.send(round_, revision)
    assert ([r.fate for r in receipts], Answer.objects.count()) == ([SaveResult.SAVED] * 3, 1)


def test_a_delayed_request_does_not_undo_a_later_answer(round_, clinician):
    first, second = clinician.revision("a", 1), clinician.revision("a", 2)
    clinician.send(round_, second)
    clinician.send(round_, first)
    assert value_of(clinician, round_) == 2


def test_a_phone_that_was_offline_does_not_undo_the_laptop(round_, clinician):
    clinician.send(round_, clinician.revision("a", 2))
    clinician.send(round_, clinician.revision("a", 1, device=uuid.uuid4(), age_ms=3_600_000))
    assert value_of(clinician, round_) == 2
    clinician.send(round_, clinician.revision("a", 5, device=uuid.uuid4(), sequence=0))
    assert value_of(clinician, round_) == 5


def test_a_bad_answer_is_named_and_does_not_hold_up_the_rest(round_, clinician):
    revisions = [clinician.revision(*answer) for answer in [("a", 7), ("z", 1), ("b", 2)]]
    receipts = clinician.send(round_, *revisions)
    assert [receipt.message for receipt in receipts] == [
        "Die a: 7 is not on a die.",
        "This round does not ask you “z”.",
        "",
    ]
    assert Answer.objects.get().key == "b"


def test_a_missing_answer_stops_submission(round_, clinician):
    with pytest.raises(InputError, match="Die b: No answer yet"):
        clinician.answer(round_, {"a": 1})
    response = clinician.client.post(reverse("check", args=[round_.study_id, round_.pk]))
    assert (response.status_code, Submission.objects.count()) == (400, 0)
    assert "Die b: No answer yet" in response.text


def test_a_round_stays_submitted_after_an_answer_is_cleared(round_, clinician):
    clinician.answer(round_, {"a": 1, "b": 2})
    clinician.send(round_, clinician.revision("b", status="blank"))
    tasks, check = clinician.get("tasks").text, clinician.get("check", round_.pk).text
    assert "Submitted" in tasks and "In progress" not in tasks
    assert "1 thing is unfinished" in check and "before you submit" not in check


def test_outside_my_expertise_settles_an_item_and_is_not_a_number(round_, clinician):
    clinician.send(round_, clinician.revision("b", 4, status="outside_expertise"))
    clinician.answer(round_, {"a": 1})
    assert (value_of(clinician, round_, "b"), Submission.objects.count()) == (None, 1)


def test_a_late_answer_is_kept_aside_until_the_round_reopens(round_, clinician, researcher):
    clinician.send(round_, clinician.revision("a", 1))
    for late_value, counted_value in [(2, 1), (3, 2)]:
        lifecycle.close_round(round_=round_, by=researcher)
        [receipt] = clinician.send(round_, clinician.revision("a", late_value))
        assert (receipt.fate, value_of(clinician, round_)) == (SaveResult.LATE, counted_value)
        lifecycle.open_round(round_=round_, by=researcher)
        assert value_of(clinician, round_) == late_value


def test_the_api_saves_for_the_signed_in_panellist_only(round_, clinician, panel, study):
    def status(client, panellist):
        return post(client, round_, panellist, clinician.revision("a", 1)).status_code

    undecided = Clinician(study, consents=False)
    assert status(Client(), clinician.panellist) == 403
    assert status(panel[1].client, clinician.panellist) == 403
    assert status(undecided.client, undecided.panellist) == 403
    assert Answer.objects.count() == 0
    assert status(clinician.client, clinician.panellist) == 200
    assert value_of(clinician, round_) == 1


def test_the_api_checks_the_csrf_token(round_, clinician):
    strict = Client(enforce_csrf_checks=True)
    strict.cookies = clinician.client.cookies
    assert post(strict, round_, clinician.panellist, clinician.revision("a", 1)).status_code == 403


def test_the_task_list_counts_down_the_minutes(round_, clinician):
    assert "About 2 minutes left" in clinician.get("tasks").text  # Two items of 45 s.
    clinician.answer(round_, {"a": 1}, submits=False)
    assert "About 1 minute left" in clinician.get("tasks").text


def test_an_unreadable_answer_does_not_block_the_queue_behind_it(round_, clinician):
    revisions = clinician.revision("a", 1, status="shrug"), clinician.revision("b", 2, age_ms=-5)
    receipts = post(clinician.client, round_, clinician.panellist, *revisions).json()["receipts"]
    assert [receipt["fate"] for receipt in receipts] == ["refused", "saved"]


def test_a_clinician_is_told_what_was_kept_aside(round_, clinician, researcher):
    lifecycle.close_round(round_=round_, by=researcher)
    clinician.send(round_, clinician.revision("a", 2), clinician.revision("a", 3))
    assert "1 answer arrived after it closed" in clinician.get("tasks").text
    lifecycle.open_round(round_=round_, by=researcher)
    lifecycle.close_round(round_=round_, by=researcher)
    assert "arrived after" not in clinician.get("tasks").text


def test_minutes_left_follow_the_persons_own_pace(round_, clinician):
    # 150 s on one item, changing their mind: (150 + 120) ÷ 120 × 45 s is 101 s.
    clinician.send(round_, clinician.revision("a", 1, age_ms=150_000), clinician.revision("a", 2))
    assert "About 2 minutes left" in clinician.get("tasks").text
