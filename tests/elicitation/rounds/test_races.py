"""Saving and submitting while a round closes, each in a thread with its own connection."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing

import pytest
from django.db import connections, transaction

from elicitation.errors import InputError
from elicitation.models import Answer, Round, Submission
from elicitation.rounds.actions.answering import SaveResult, submit
from elicitation.rounds.actions.lifecycle import close_round
from elicitation.rounds.queries.responses import counted
from tests.cast import owner_of

pytestmark = [pytest.mark.engine, pytest.mark.django_db(transaction=True)]


def alone(action):
    with closing(connections["default"]):
        return action()


def race(first, second):
    """`second` starts when `first` has done its work but not committed, and must wait for it."""
    with ThreadPoolExecutor(1) as pool, transaction.atomic():
        first()
        future = pool.submit(alone, second)
        assert not wait([future], timeout=0.3).done, "It did not wait its turn."
    return future


@pytest.fixture
def close(round_):
    # A copy of its own leaves the panellist's saying "open", as in a request under way.
    copy, by = Round.objects.get(pk=round_.pk), owner_of(round_.study)
    return lambda: close_round(round_=copy, by=by)


def test_an_answer_that_arrives_during_closing_is_kept_aside_and_says_so(round_, panel, close):
    [receipt] = race(close, lambda: panel[0].send(round_, panel[0].revision("a", 4))).result()
    assert receipt.fate is SaveResult.LATE
    assert list(Answer.objects.values_list("value", "late")) == [(4, True)]


def test_a_submission_that_arrives_during_closing_is_refused(round_, panel, close):
    panel[0].answer(round_, {"a": 1, "b": 2}, submits=False)
    with pytest.raises(InputError, match="has closed"):
        race(close, lambda: submit(visitor=panel[0].visitor, round_=round_)).result()
    assert (Submission.objects.count(), Answer.objects.filter(late=False).count()) == (0, 2)


def test_closing_waits_for_an_answer_under_way(round_, panel, close):
    race(lambda: panel[0].answer(round_, {"a": 4}, submits=False), close).result()
    assert list(Answer.objects.values_list("value", "late")) == [(4, False)]


def test_closing_waits_for_a_submission_under_way_and_counts_it(round_, panel, close):
    panel[0].answer(round_, {"a": 1, "b": 2}, submits=False)
    race(lambda: submit(visitor=panel[0].visitor, round_=round_), close).result()
    round_.refresh_from_db()
    assert (round_.state, sorted(r.value for r in counted(round_))) == ("closed", [1, 2])


def test_an_answer_sent_twice_at_once_is_acknowledged_twice_and_stored_once(round_, panel):
    revision = panel[0].revision("a", 4)

    def send():
        return panel[0].send(round_, revision)

    [receipt] = race(send, send).result()
    assert (receipt.fate, Answer.objects.count()) == (SaveResult.SAVED, 1)
