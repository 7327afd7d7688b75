import uuid
from datetime import timedelta

import pytest
from django.apps import apps
from django.db import IntegrityError, connection, transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from elicitation.errors import InputError
from elicitation.jobs import enqueue, run_waiting
from elicitation.models import (
    Answer,
    Assignment,
    AuditEntry,
    Job,
    Panellist,
    Pseudonym,
    Study,
    Submission,
)
from elicitation.people.panel import consent
from elicitation.people.panel.demographics import described
from elicitation.people.panel.invitations import set_open_link
from elicitation.people.panel.links import issue_link
from elicitation.people.privacy.sealing import seal
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.actions.retention import set_retention_date
from elicitation.rounds.queries import responses
from elicitation.tasks import tick
from probabilities.models import Expertise, Place, Printed, Seen, Training
from tests.cast import Clinician, finalised, opened, team_member
from tests.elicitation.conftest import dice  # noqa: F401
from tests.elicitation.workshops.rooms import AGE, NIGHT, Room
from validation.models import Dataset, LetterBatch

pytestmark = pytest.mark.engine
SEAL = {"action": "seal", "saved": "on", "final": "on"}


@pytest.fixture
def panel(study):
    people = [Clinician(study, f"Zyxquor {n}") for n in range(8)]
    for n, person in enumerate(people):
        details = {
            "email": f"zyxquor{n}@example.org",
            "profession": "GP" if n < 5 else f"Zyxist{n}",
        }
        Panellist.objects.filter(pk=person.panellist.pk).update(**details)
    return people


@pytest.fixture
def round_(dice, study, panel):  # noqa: F811
    round_ = opened(study, "dice")
    for n, person in enumerate(panel):
        person.answer(round_, {"a": 1 + n // 2, "b": 6})
    return round_


def whole_database():
    return str([list(model._base_manager.values()) for model in apps.get_models()]).lower()


def date_passes_after_its_warning():
    yesterday = timezone.localdate() - timedelta(days=1)
    Study.objects.update(keep_until=yesterday, warned_on=yesterday)


def as_stored(model, column):
    """In the order in which the rows lie in the table."""
    order = "ctid" if connection.vendor == "postgresql" else "rowid"
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {column} FROM {model._meta.db_table} ORDER BY {order}")
        return [str(value) for (value,) in cursor.fetchall()]


def test_sealing_leaves_nothing_that_joins_a_person_to_answers(study, round_, panel, team_client):
    first, item = panel[0].panellist, round_.items.first()
    Training.objects.create(panellist=first)
    Expertise.objects.create(panellist=first, access=panel[0].visitor.access)
    for model in (Seen, Printed):
        model.objects.create(panellist=first, item=item)
    Place.objects.create(panellist=first, round=item.round, group=0, read=0)
    Assignment.objects.create(pseudonym=first.pseudonym, item=item, position=0)
    assert panel[0].get("tasks").status_code == 200
    finalised(round_)
    assert "zyxquor" in whole_database()
    team_client.post(reverse("privacy", args=[study.pk]), SEAL)

    left = whole_database()
    assert "zyxquor" not in left and "zyxist" not in left
    assert [p for p in panel if str(p.visitor.access) in left or str(p.device) in left] == []
    for model in (Training, Expertise, Seen, Place, Printed, Assignment):
        assert not model.objects.exists()
    assert not Answer.objects.filter(pseudonym__panellist__isnull=False).exists()
    for model, column in (
        (Pseudonym, "id"),
        (Answer, "pseudonym_id"),
        (Submission, "pseudonym_id"),
    ):
        assert as_stored(model, column) == sorted(as_stored(model, column))
    assert set(Answer.objects.values_list("given_at", flat=True)) == {round_.opened_at}
    values = Answer.objects.values_list("value", flat=True)
    assert sorted(values) == [1, 1, 2, 2, 3, 3, 4, 4] + [6] * 8
    assert panel[0].get("tasks").status_code == Client().post(panel[1].path).status_code == 404
    study.refresh_from_db()
    assert [row[2:] for row in described(study)[:2]] == [["GP", 5], ["Others, pooled", 3]]


def test_sealing_removes_a_browsers_clock_and_keeps_which_revision_counts(
    study, round_, panel, researcher
):
    person, clock, laptop = panel[0], 1_900_000_000_000, uuid.uuid4()
    person.send(round_, person.revision("a", 5, sequence=clock + 9))
    person.send(round_, person.revision("a", 2, sequence=clock))  # Older, and delayed.
    person.send(round_, person.revision("b", 3, device=laptop, sequence=0))
    lifecycle.close_round(round_=round_, by=researcher)
    seal(study=study, by=researcher)
    theirs = Answer.objects.filter(pseudonym=person.panellist.pseudonym_id)
    assert [response.value for response in responses.current(theirs)] == [5, 3]
    assert sorted(theirs.values_list("sequence", flat=True)) == [0, 1, 2, 3, 4]


def test_a_sealed_study_takes_no_panel_and_no_round(study, round_, panel, researcher):
    lifecycle.close_round(round_=round_, by=researcher)
    seal(study=study, by=researcher)
    for attempt in (
        lambda: Clinician(study),
        lambda: issue_link(panellist=panel[0].panellist, by=researcher),
        lambda: set_open_link(study=study, is_on=True, by=researcher),
        lambda: lifecycle.open_round(round_=round_, by=researcher),
        lambda: lifecycle.draft_round(study=study, stage="variables", by=researcher),
        lambda: seal(study=study, by=researcher),
    ):
        with pytest.raises(InputError, match="is sealed"):
            attempt()


def test_sealing_needs_both_ticks_and_no_open_round(study, round_, team_client):
    url = reverse("privacy", args=[study.pk])
    assert "A round is open" in team_client.post(url, SEAL).text
    finalised(round_)
    assert "required" in team_client.post(url, {"action": "seal", "final": "on"}).text
    assert Study.objects.get().sealed_at is None


def test_the_consent_register_says_who_agreed_to_what(study, panel, team_client):
    lines = team_client.get(reverse("consent_register", args=[study.pk])).getvalue().splitlines()
    today = timezone.localdate()
    assert lines[1].decode() == f"Zyxquor 0,zyxquor0@example.org,panellist,active,1,{today},no"
    assert len(lines) == 9


def test_the_retention_date_is_shown_and_then_kept(study, round_, panel, researcher, team_client):
    today = timezone.localdate()
    Dataset.objects.create(study=study, name="Clinic", size=0, variables=[], packed=b"")
    LetterBatch.objects.create(study=study, name="Letters", size=0, labels=[], patients=[])
    with pytest.raises(InputError, match="after today"):
        set_retention_date(study=study, day=today, by=researcher)
    form = {"action": "retain", "day": today + timedelta(days=30)}
    team_client.post(reverse("privacy", args=[study.pk]), form)
    assert "will be deleted" in team_client.get(study.get_absolute_url()).text
    assert f"{form['day']:%B %Y} at the latest" in panel[0].get("choices").text

    Study.objects.update(keep_until=today)
    tick()
    assert "zyxquor" in whole_database()
    Study.objects.update(keep_until=today - timedelta(days=1))
    tick()
    assert "zyxquor" not in whole_database()
    assert not (Dataset.objects.exists() or LetterBatch.objects.exists())

    round_.refresh_from_db()
    lifecycle.finalise_round(round_=round_, by=researcher)
    assert round_.panel_size == 8
    assert Answer.objects.count() == 16


def test_the_retention_date_waits_for_a_job_unless_it_is_stuck(study, panel):
    enqueue(study, "prepare_report", study_id=study.pk)
    date_passes_after_its_warning()
    tick()
    assert "zyxquor" in whole_database()
    Job.objects.update(created_at=timezone.now() - timedelta(hours=7))
    tick()
    assert "zyxquor" not in whole_database()


def test_the_retention_date_ends_a_workshop_in_mid_vote(study):
    room = Room(study).open()
    room.vote(AGE, [3, 3, 3, 3, 2])
    room.vote(NIGHT, [1, 1, 1, 1, 1], closes=False)
    date_passes_after_its_warning()
    tick()
    page = room.team.get(room.url("round")).text
    assert "Make it final" in page and "Reopen" not in page and "Attendance" not in page
    room.team.post(room.url("move_round"), {"move": "finalise"})
    run_waiting()
    room.round.refresh_from_db()
    counted = sorted((r.key, r.value) for r in responses.counted(room.round))
    assert counted == [(room.keys[AGE], score) for score in (2, 3, 3, 3, 3)]
    for name in ("round", "structure:results"):
        page = room.team.get(room.url(name)).text
        assert "Release to the panel" not in page and "Hold a workshop" not in page


def test_the_database_refuses_to_rewrite_the_history_or_an_answer(round_):
    for attempt in (
        lambda: AuditEntry.objects.update(text="Nothing happened"),
        lambda: AuditEntry.objects.all().delete(),
        lambda: Answer.objects.update(value=1),
    ):
        with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
            attempt()


def test_the_history_names_a_person_until_erasure_and_never_to_an_analyst(
    study, panel, team_client
):
    url, person, analyst = reverse("history", args=[study.pk]), panel[0].panellist, Client()
    analyst.force_login(team_member("analyst", study))
    consent.stop(panellist=person, by=None)
    assert "Zyxquor 0:</strong> Stopped taking part" in team_client.get(url).text
    assert "Zyxquor" not in analyst.get(url).text
    consent.erase(panellist=person, by=None)
    saved = team_client.get(reverse("download_history", args=[study.pk])).getvalue().decode()
    assert f"Delphinet,Person {person.pk},Stopped taking part" in saved
    assert "zyxquor 0" not in saved.lower() + whole_database()
