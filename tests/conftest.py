import gc
import os
import shutil
from unittest import mock

import pytest
from django.db import transaction
from hypothesis import settings as hypothesis_settings

from elicitation.people.studies.actions import create_study
from tests.cast import Clinician, signed_in, team_member
from tests.examples import load_examples
from tests.gate import Gate
from validation.patients import spool

hypothesis_settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis_settings.load_profile("seeded")

# With pandas, pgmpy and scikit-learn loaded, each full collection walks a very large heap.
gc.set_threshold(50_000, 20, 20)

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 720}}


@pytest.fixture(scope="session", autouse=True)
def emptying_lifts_the_triggers():
    """Between tests, Django empties SQLite's tables with DELETE, which the audit trail refuses."""
    from django.db.backends.sqlite3.base import DatabaseOperations

    flush = DatabaseOperations.execute_sql_flush

    def lifted(operations, statements):
        with operations.connection.cursor() as cursor:
            cursor.execute("SELECT name, sql FROM sqlite_master WHERE type = 'trigger'")
            triggers = dict(cursor.fetchall())
        drops = [f"DROP TRIGGER {name}" for name in triggers]
        flush(operations, [*drops, *statements, *triggers.values()])

    with mock.patch.object(DatabaseOperations, "execute_sql_flush", lifted):
        yield


@pytest.fixture(autouse=True)
def own_spool(tmp_path, monkeypatch):
    """Uploads wait outside the database, and SQLite gives the next test's study the same id."""
    monkeypatch.setattr(spool, "SPOOL", tmp_path / "spool")


@pytest.fixture(scope="session")
def gate(live_server):
    server = live_server.thread.httpd
    server.set_app(Gate(server.get_app()))
    return server.get_app()


@pytest.fixture(autouse=True)
def requests_end_with_the_test(request):
    """On PostgreSQL, one that is still running deadlocks with the emptying of the tables."""
    if "live_server" not in request.fixturenames:
        yield
        return
    request.getfixturevalue("transactional_db")  # So that it is torn down after this.
    with request.getfixturevalue("gate"):
        yield


@pytest.fixture
def researcher(db):
    return team_member("researcher")


@pytest.fixture
def study(researcher):
    return create_study(title="Back pain", population="adults with low back pain", by=researcher)


@pytest.fixture
def team_client(researcher):
    return signed_in(researcher)


@pytest.fixture
def panel(study):
    return [Clinician(study) for _ in range(3)]


@pytest.fixture(scope="module")
def example(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        yield load_examples()
        transaction.set_rollback(True)


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import expect, sync_playwright

    from tests.loading import actions_wait_for_pages

    expect.set_options(timeout=20_000)  # As for actions: a busy machine can take seconds a page.
    # Playwright keeps an event loop running, which Django would take for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"
    with sync_playwright() as playwright, actions_wait_for_pages():
        # The shell starts no browser interface for each profile, which saves seconds a test.
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        chromium = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        yield chromium
        chromium.close()


@pytest.fixture
def new_page(browser):
    """Makes a page in a browser profile of its own. A script error fails the test."""
    contexts, errors = [], []

    def note_policy_breach(message):
        if "Content Security Policy" in message.text:
            errors.append(message.text)

    def make(phone=False, **options):
        contexts.append(browser.new_context(**(PHONE if phone else DESKTOP), **options))
        contexts[-1].set_default_timeout(20_000)
        contexts[-1].on("weberror", lambda error: errors.append(str(error.error)))
        contexts[-1].on("console", note_policy_breach)
        return contexts[-1].new_page()

    yield make
    for context in contexts:
        context.close()
    assert errors == []
