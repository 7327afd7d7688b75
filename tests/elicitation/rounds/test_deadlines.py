from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from elicitation.models import Round
from elicitation.rounds.actions import lifecycle
from elicitation.tasks import tick


def move(client, round_, **form):
    return client.post(reverse("move_round", args=[round_.study_id, round_.pk]), form, follow=True)


def test_the_panel_sees_the_deadline(round_, panel, team_client):
    move(team_client, round_, move="deadline", deadline="2099-01-02")
    assert "Closes at the end of Friday 2 January" in panel[0].get("tasks").text


def test_a_deadline_in_the_past_or_unreadable_is_refused(round_, team_client):
    assert (
        "already passed" in move(team_client, round_, move="deadline", deadline="2001-01-01").text
    )
    assert "must be a date" in move(team_client, round_, move="deadline", deadline="soon").text
    assert Round.objects.get().deadline is None


def test_a_round_closes_at_its_deadline_and_stays_open_once_reopened(round_, researcher):
    for days, state in [(1, "open"), (-1, "closed")]:
        Round.objects.update(deadline=timezone.now() + timedelta(days=days))
        tick()
        assert Round.objects.get().state == state
    lifecycle.open_round(round_=round_, by=researcher)
    tick()
    assert Round.objects.get().state == "open"


def test_the_team_sees_unsubmitted_work_before_closing_and_decides(round_, panel, team_client):
    panel[0].answer(round_, {"a": 1, "b": 2}, submits=False)
    panel[1].answer(round_, {"a": 1}, submits=False)
    assert "3 answers, from 2 of the panel" in team_client.get(round_.get_absolute_url()).text
    page = move(team_client, round_, move="close", count_unsubmitted="on").text
    assert 'name="count_unsubmitted" checked' in page
