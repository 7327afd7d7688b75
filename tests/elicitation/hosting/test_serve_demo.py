"""The first `serve --demo`, which prints its links before the example has loaded."""

import re
import signal
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from urllib.request import HTTPCookieProcessor, Request, build_opener, urlopen

import pytest
from django.test import RequestFactory

from elicitation.exchange.example.waiting import WaitingRoom
from tests.site import DELPHINET, eventually, site_environment


@contextmanager
def starting(env):
    command, pipe = [*DELPHINET, "serve", "--demo", "--port=0"], subprocess.PIPE
    with subprocess.Popen(command, env=env, stdout=pipe, stderr=pipe, text=True) as server:
        try:
            yield server, dict(server.stdout.readline().strip().split(": ") for _ in range(3))
        finally:
            server.kill()


def as_a_browser(link):
    return urlopen(Request(link, headers={"Sec-Fetch-Mode": "navigate"}))


def as_a_program(link):
    """The page that follows the link's form."""
    client = build_opener(HTTPCookieProcessor)
    token = re.search(rb'"csrfmiddlewaretoken" value="(\w+)"', client.open(link).read())[1]
    return client.open(link, b"csrfmiddlewaretoken=" + token).read().decode()


def stored(folder, query):
    with closing(sqlite3.connect(folder / "data/delphinet.sqlite3")) as database:
        return database.execute(query).fetchall()


def test_a_stop_and_a_crash_store_nothing_and_the_next_starts_links_work_at_once(tmp_path):
    with site_environment(tmp_path, embedded=True) as env:
        with starting(env) as (server, links):
            page = as_a_browser(links["Clinician"])
            assert page.headers["Refresh"] == "1" and b"Setting up the database" in page.read()
            server.send_signal(signal.SIGINT)
            assert server.wait(30) == 0 and "Traceback" not in server.stderr.read()
        assert stored(tmp_path, "SELECT name FROM sqlite_master") == []

        with starting(env) as (server, links):
            eventually(lambda: re.search(rb"Step [3-9]", as_a_browser(links["Clinician"]).read()))
        assert stored(tmp_path, "SELECT id FROM elicitation_study") == []

        with starting(env) as (server, links), ThreadPoolExecutor() as pool:
            assert list(links) == ["Researcher", "Facilitator", "Clinician"]
            researcher, facilitator, clinician = pool.map(as_a_program, links.values())
            assert "Low back pain" in researcher and "Sciatica or stenosis?" in facilitator
            assert "Sciatica or stenosis?" in clinician
            assert "is running at" in server.stdout.readline()
            server.terminate()
            assert server.wait(30) == 0 and "Traceback" not in server.stderr.read()


@pytest.mark.parametrize(("is_loaded", "status"), [(True, "201"), (False, "503")])
def test_a_programs_request_waits_to_learn_whether_the_example_loaded(is_loaded, status):
    statuses, room = [], WaitingRoom(lambda request, respond: respond("201 Created", []), 2)
    with ThreadPoolExecutor() as pool:
        request = RequestFactory().get("/health/").environ
        reply = pool.submit(room, request, lambda said, headers: statuses.append(said[:3]))
        try:
            with pytest.raises(TimeoutError):
                reply.result(0.1)
        finally:
            room.end(is_loaded=is_loaded)
    assert statuses == [status]
