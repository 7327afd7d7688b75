import os
import time
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from elicitation.config.data import DATA_DIR
from elicitation.hosting.health import LAST_TICK
from elicitation.tasks import tick


@pytest.fixture(autouse=True)
def ticked(db):
    tick.run()


def test_a_working_site_says_so_and_no_more(client):
    response = client.get("/health/")
    assert response.status_code == 200
    assert response.json() == {"database": True, "disk": True, "jobs": True, "tick": True}


def test_a_stopped_tick_fails_only_its_own_check(client):
    os.utime(DATA_DIR / LAST_TICK, (time.time() - 121,) * 2)
    assert client.get("/health/").status_code == 503
    assert client.get("/health/?only=database").status_code == 200
    assert client.get("/health/?only=typo").status_code == 400


def test_a_job_may_wait_only_behind_another_in_its_queue(client, study):
    now = timezone.now()
    study.jobs.create(queue="heavy")
    assert client.get("/health/").json()["jobs"]
    study.jobs.update(created_at=now - timedelta(minutes=3))
    for queue, is_moving in (("quick", False), ("heavy", True)):
        study.jobs.create(queue=queue, state="running", lease_until=now + timedelta(minutes=1))
        assert client.get("/health/").json()["jobs"] is is_moving


def test_a_lost_database_is_reported_without_its_message(client):
    def refuse(*query):
        raise OperationalError("password authentication failed")

    with connection.execute_wrapper(refuse):
        response = client.get("/health/")
    assert response.status_code == 503
    assert response.json() == {"database": False, "disk": True, "jobs": False, "tick": True}


def test_a_full_disk_is_named(client, monkeypatch):
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=0))
    response = client.get("/health/")
    assert response.status_code == 503
    assert [name for name, passes in response.json().items() if not passes] == ["disk"]
