import os
import re
import resource
import signal
import socket
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from urllib.parse import urlsplit
from urllib.request import proxy_bypass_environment, urlopen

import psutil
import psycopg2
import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from elicitation.errors import InputError
from elicitation.hosting.database import migrate
from tests.site import ROOT, delphinet, eventually, running_site, serving, site_environment

PROBE = "tests.probe.settings"


@pytest.fixture
def env(tmp_path):
    with site_environment(tmp_path, embedded=True) as embedded:
        yield embedded


def worker_that_signs(site, kind, path):
    site.python(
        "from elicitation.jobs import enqueue\n"
        "from elicitation.models import Study\n"
        f"enqueue(Study.objects.get_or_create(title='Probe')[0], {kind!r}, path={str(path)!r})"
    )
    return int(eventually(lambda: path.exists() and path.read_text()))


def have_ended(processes):
    def has_ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return all(map(has_ended, processes))


def is_spawned(process):
    return "--multiprocessing-fork" in process.cmdline()


def refusal(env, *arguments):
    done = delphinet(env, *arguments)
    assert (done.returncode, done.stdout) == (1, "")
    [line] = done.stderr.splitlines()
    return line


@pytest.mark.engine
def test_a_worker_runs_a_quick_job_while_a_heavy_one_is_still_running(tmp_path):
    states = (
        "from elicitation.models import Job\n"
        "print(*Job.objects.order_by('pk').values_list('state', flat=True))"
    )
    with running_site(tmp_path, settings=PROBE) as site:
        worker_that_signs(site, "sign_and_wait", tmp_path / "heavy")
        quick = psutil.Process(worker_that_signs(site, "sign", tmp_path / "quick"))
        assert ("celery" in quick.cmdline()) == ("REDIS_URL" in site.env)
        assert (quick.ppid() == site.server.pid) == ("REDIS_URL" not in site.env)
        spawned = [p for p in psutil.Process(site.server.pid).children() if is_spawned(p)]
        further_web = min(os.cpu_count(), 4) - 1
        assert len(spawned) == (further_web if "REDIS_URL" in site.env else 2)
        eventually(lambda: site.python(states) == "running done")
        (tmp_path / "heavy").unlink()
        eventually(lambda: site.python(states) == "done done")


@pytest.mark.engine
def test_two_servers_that_start_together_both_offer_the_first_account(tmp_path):
    with site_environment(tmp_path) as env, ExitStack() as stack:
        env.pop("REDIS_URL", None)
        with ThreadPoolExecutor() as pool:
            starts = [pool.submit(stack.enter_context, serving(env, tmp_path)) for _ in range(2)]
        for start in starts:
            with urlopen(start.result().links["Create the first account"]) as page:
                assert b'name="password1"' in page.read()


def test_a_dead_worker_is_replaced_and_none_outlives_a_killed_server(tmp_path):
    with running_site(tmp_path, embedded=True, settings=PROBE) as site:
        first = worker_that_signs(site, "sign", tmp_path / "first")
        os.kill(first, signal.SIGKILL)
        second = worker_that_signs(site, "sign", tmp_path / "second")
        children = psutil.Process(site.server.pid).children()
        assert second in {child.pid for child in children} - {first}
        site.server.kill()
        eventually(lambda: have_ended(children))


def test_an_embedded_site_takes_up_a_job_whose_worker_was_lost(tmp_path):
    signed = tmp_path / "signed"
    with running_site(tmp_path, embedded=True, settings=PROBE) as site:
        site.python(
            "from django.utils.timezone import now\n"
            "from elicitation.models import Study\n"
            "Study.objects.create().jobs.create(kind='sign', queue='quick', state='running',"
            f" lease_until=now(), arguments={{'path': {str(signed)!r}}})"
        )
        assert eventually(signed.exists)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_the_site_stops_cleanly_when_asked(env, tmp_path, stop):
    with serving(env, tmp_path) as site:
        children = psutil.Process(site.server.pid).children()
        site.server.send_signal(stop)
        assert site.server.wait(30) == 0
        eventually(lambda: have_ended(children))
        assert "Traceback" not in site.log.read_text()


def test_a_reply_to_head_has_no_body_to_spoil_the_connections_next_reply(tmp_path):
    with running_site(tmp_path, embedded=True) as site:
        address = urlsplit(site.url)
        for path in ("/offline.js", "/manual/", "/no-such-page/", "/static/icon.svg"):
            with socket.create_connection((address.hostname, address.port)) as line:
                ask = f"HEAD {path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n"
                line.sendall(ask.encode())
                headers, _, body = line.makefile("rb").read().partition(b"\r\n\r\n")
            assert (b"Content-Length: " in headers, body) == (True, b""), path


def test_a_busy_port_is_named(env):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port}: Address already in use" in refusal(env, "serve", f"--port={port}")


def test_an_unreachable_database_is_named_without_its_password(env, tmp_path):
    env["DATABASE_URL"] = f"postgres://someone:hidden@/delphinet?host={tmp_path}"
    line = refusal(env, "serve", "--port=0")
    assert line.startswith("Cannot use the database") and "hidden" not in line


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("DATABASE_URL", "nonsense"),
        ("REDIS_URL", "nonsense"),
        ("DELPHINET_URL", "nonsense"),
        ("DELPHINET_URL", "https://example.org/delphinet"),
        ("DELPHINET_TIME_ZONE", "London"),
    ],
)
def test_a_malformed_setting_is_named(env, name, value):
    assert refusal(env | {name: value}, "check").startswith(f"{name} must")


@pytest.mark.django_db
def test_data_from_a_later_release_is_not_served(monkeypatch):
    monkeypatch.setattr(connection, "close", lambda: None)  # The test's transaction needs it.
    MigrationRecorder(connection).record_applied("elicitation", "9999_later")
    with pytest.raises(InputError, match="Upgrade Delphinet first"):
        migrate()


def test_the_example_is_never_served_to_other_computers(env):
    demo = ["serve", "--demo", "--port=0"]
    assert "cannot listen on 0.0.0.0" in refusal(env, *demo, "--host=0.0.0.0")
    assert "DELPHINET_URL is" in refusal(env | {"DELPHINET_URL": "https://example.org"}, *demo)


def test_only_commands_that_need_the_database_make_the_data_folder(env, tmp_path):
    assert "absent" in refusal(env, "consensus", str(tmp_path / "absent"), "--stage=variables")
    listed = delphinet(env, "--help").stdout
    assert "  consensus " in listed and "runserver" not in listed
    assert not (tmp_path / "data").exists()
    assert delphinet(env, "migrate").returncode == 0
    assert (tmp_path / "data" / "delphinet.sqlite3").stat().st_mode & 0o077 == 0


def test_a_macs_limit_on_open_files_does_not_hang_a_room(tmp_path):
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with ExitStack() as stack:
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, hard))
        try:
            site = stack.enter_context(running_site(tmp_path, embedded=True))
        finally:
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 1024), hard))
        for _ in range(300):
            stack.enter_context(socket.create_connection(("127.0.0.1", urlsplit(site.url).port)))
        assert urlopen(f"{site.url}/health/?only=database", timeout=20).status == 200


def test_a_user_who_may_not_make_tables_is_told_to_own_the_database(tmp_path):
    with site_environment(tmp_path) as env:
        if "DATABASE_URL" not in env:
            pytest.skip("This needs PostgreSQL.")
        url, user = urlsplit(env["DATABASE_URL"]), f"guest_{uuid.uuid4().hex}"
        with closing(psycopg2.connect(url.geturl())) as owner, owner.cursor() as cursor:
            owner.autocommit = True
            cursor.execute("REVOKE CREATE ON SCHEMA public FROM PUBLIC")
            cursor.execute(f"CREATE ROLE {user} LOGIN PASSWORD 'guest'")
            guest = url._replace(netloc=f"{user}:guest@{url.netloc.rpartition('@')[2]}")
            line = refusal(env | {"DATABASE_URL": guest.geturl()}, "serve", "--port", "0")
            cursor.execute(f"DROP ROLE {user}")
    assert "permission denied" in line and "OWNER TO" in line


def test_composes_health_checks_pass_by_an_outbound_proxy():
    compose = (ROOT / "docker-compose.yml").read_text()
    direct = re.search(r"no_proxy: (?:&\w+ )?(\S+)", compose)[1]
    hosts = re.findall(r"'http://([^/]+)/health/", compose)
    assert hosts and all(proxy_bypass_environment(host, {"no": direct}) for host in hosts)
