"""What goes when a study is deleted or its date passes, and what must not."""

import sqlite3
import subprocess
from contextlib import closing, contextmanager
from datetime import timedelta
from pathlib import Path
from unittest import mock

import pytest
from django.apps import apps
from django.db import IntegrityError, connection, transaction
from django.urls import reverse
from django.utils import timezone

from elicitation.errors import InputError
from elicitation.jobs import enqueue
from elicitation.models import Mail, Study
from elicitation.people.panel.consent import erase
from elicitation.people.privacy.sealing import seal
from elicitation.people.studies.actions import create_study, delete_study
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.actions.retention import set_retention_date
from elicitation.tasks import tick
from tests.cast import Clinician, finalised, opened
from tests.elicitation.conftest import dice  # noqa: F401
from tests.forms import OpenForm
from validation.models import Dataset
from validation.patients import spool

pytestmark = pytest.mark.engine


def fill(study, name):
    people = [Clinician(study, f"{name} {n}") for n in range(3)]
    round_ = opened(study, "dice")
    for person in people:
        person.answer(round_, {"a": 1, "b": 6})
    return round_, people


@pytest.fixture
def round_(dice, study):  # noqa: F811
    return fill(study, "Zyxquor")[0]


def every_row():
    ours = (m for m in apps.get_models() if m._meta.app_label not in ("sessions", "axes"))
    return {model: list(model._base_manager.order_by("pk").values()) for model in ours}


def test_deleting_takes_all_of_one_study_and_nothing_of_another(
    study, round_, researcher, team_client, django_capture_on_commit_callbacks
):
    kept_file = spool.find(study.pk, spool.put(study.pk, "a.csv", b"a"))
    before = every_row()
    other = create_study(title="Neck pain", population="adults", by=researcher)
    first, people = fill(other, "Other")
    finalised(first)
    people[0].answer(opened(other, "dice"), {"a": 2}, submits=False)
    Mail.objects.create(panellist=people[0].panellist, kind=Mail.Kind.INVITATION)
    Dataset.objects.create(study=other, name="Clinic", size=0, variables=[], packed=b"")
    enqueue(other, "prepare_report", study_id=other.pk)
    spool.put(other.pk, "b.csv", b"b")

    url = reverse("remove_study", args=[other.pk])
    assert "3 people's names" in team_client.get(url).text
    assert "Nothing was deleted" in team_client.post(url, {"title": "Back pain"}).text
    with django_capture_on_commit_callbacks(execute=True):
        assert team_client.post(url, {"title": "neck pain"}).url == reverse("home")
    connection.check_constraints()
    assert every_row() == before
    assert list(spool.SPOOL.iterdir()) == [kept_file]
    assert people[0].get("tasks").status_code == 404
    with pytest.raises(IntegrityError, match="append-only"), transaction.atomic():
        study.audit.all().delete()


def test_an_archived_study_asks_nothing_until_it_is_brought_back(
    study, round_, researcher, team_client
):
    url = reverse("remove_study", args=[study.pk])
    assert "A round is open" in team_client.post(url, {"action": "archive"}, follow=True).text
    lifecycle.close_round(round_=round_, by=researcher)
    team_client.post(url, {"action": "archive"})
    current, archived = team_client.get("/").text.split("<h2>Archived</h2>")
    assert "Back pain" in archived and "Back pain" not in current
    for attempt in (
        lambda: Clinician(study),
        lambda: lifecycle.open_round(round_=round_, by=researcher),
    ):
        with pytest.raises(InputError, match="is archived"):
            attempt()
    erase(panellist=study.panellists.first(), by=None)
    team_client.post(url, {"action": "bring_back"})
    lifecycle.open_round(round_=round_, by=researcher)
    assert "Archived" not in team_client.get("/").text


@contextmanager
def days_later(days):
    with mock.patch("django.utils.timezone.now", return_value=timezone.now() + timedelta(days)):
        yield


def is_sealed_by_a_tick(days):
    with days_later(days):
        tick()
    return Study.objects.get().sealed_at is not None


@pytest.fixture
def dated(study, round_, researcher):
    set_retention_date(study=study, day=timezone.localdate() + timedelta(100), by=researcher)


def test_a_date_that_was_warned_of_is_kept_on_time(dated):
    assert [is_sealed_by_a_tick(days) for days in (97, 101)] == [False, True]


@pytest.mark.parametrize("last_ran", [0, 75])
def test_a_date_that_comes_unwarned_closes_the_study_and_waits_a_week(
    dated, round_, researcher, last_ran
):
    assert not any(is_sealed_by_a_tick(days) for days in (last_ran, 365, 365, 371))
    with pytest.raises(InputError, match="retention date has passed"):
        lifecycle.open_round(round_=round_, by=researcher)
    assert round_.study.rounds.get().state == "closed"
    assert is_sealed_by_a_tick(373)


def test_putting_the_clock_right_loses_nothing(dated, study, round_, researcher):
    assert not any(is_sealed_by_a_tick(days) for days in (365, 0, 400, 1))
    lifecycle.open_round(round_=round_, by=researcher)
    assert study.panellists.filter(name__startswith="Zyxquor").count() == 3


def test_an_owner_can_confirm_a_date_that_came_unwarned(dated, study, researcher, client):
    url = reverse("privacy", args=[study.pk])
    client.force_login(researcher)
    assert "has not passed" in client.post(url, {"action": "erase"}, follow=True).text
    with days_later(365):
        tick()
        client.force_login(researcher)
        assert "passed while the site was not running" in client.get(study.get_absolute_url()).text
        OpenForm(client, url, "action").send(action="erase")
    assert not study.panellists.exclude(name="").exists()


def stored_bytes():
    path = Path(connection.settings_dict["NAME"])
    # In another process, because closing a file here would drop SQLite's locks on it.
    return subprocess.check_output(["cat", *path.parent.glob(f"{path.name}*")])


@pytest.fixture
def another_process(transactional_db):
    """While one is connected, SQLite keeps its log."""
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite's files are ours to clear.")
    with closing(sqlite3.connect(connection.settings_dict["NAME"])) as other:
        other.execute("SELECT 1 FROM elicitation_study").fetchall()
        yield other


@pytest.mark.parametrize("way", ["seal", "erase", "delete"])
@pytest.mark.sqlite
def test_names_leave_sqlites_files_while_the_site_runs(another_process, study, researcher, way):
    person = Clinician(study, "Zyxquor").panellist
    traces = [b"Zyxquor", person.mail_access.hex.encode()]
    assert all(trace in stored_bytes() for trace in traces)
    {
        "seal": lambda: seal(study=study, by=researcher),
        "erase": lambda: erase(panellist=person, by=None),
        "delete": lambda: delete_study(study=study),
    }[way]()
    assert not any(trace in stored_bytes() for trace in traces)


@pytest.mark.sqlite
def test_a_tick_clears_what_a_long_read_held_back(another_process, study, researcher):
    Clinician(study, "Zyxquor")
    another_process.executescript("BEGIN; SELECT * FROM elicitation_study")
    with mock.patch("elicitation.people.traces.WAIT_FOR_READERS_MS", 0):
        seal(study=study, by=researcher)
    assert b"Zyxquor" in stored_bytes()
    another_process.rollback()
    tick()
    assert b"Zyxquor" not in stored_bytes()
