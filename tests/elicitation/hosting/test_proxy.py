"""The Caddyfile, in real Caddy, on loopback."""

import shutil
import socket
import ssl
import subprocess
import threading
from contextlib import closing, suppress
from http.client import HTTPConnection, HTTPSConnection

import pytest

from elicitation.hosting.server import web_server
from tests.site import ROOT, eventually

pytestmark = pytest.mark.skipif(not shutil.which("caddy"), reason="Caddy is not installed")

CLIENT = ("127.0.0.2", 0)  # Caddy connects from 127.0.0.1.
CLAIMS = {"X-Forwarded-For": "192.0.2.1", "X-Forwarded-Proto": "https"}
LOCAL = "admin off\n\tlocal_certs\n\tauto_https disable_redirects\n\tdefault_bind 127.0.0.1"


def echo(environ, start_response):
    start_response("200 OK", [])
    seen = (environ[key] for key in ("wsgi.url_scheme", "REMOTE_ADDR", "HTTP_HOST"))
    return [" ".join(seen).encode()]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def upstream():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = web_server(echo, listener, "http", proxy="127.0.0.1")
        thread = threading.Thread(target=server.run, daemon=True)
        thread.start()
        yield listener.getsockname()[1]
        server.trigger.pull_trigger(server.close)
        server.task_dispatcher.shutdown()
        thread.join(5)


def through_caddy(folder, upstream, path):
    """The port that Caddy served, and its reply."""
    port, text = free_port(), (ROOT / "Caddyfile").read_text()
    assert "admin off" in text and "skip_install_trust" in text and "web:8000" in text
    text = text.replace("admin off", LOCAL).replace("web:8000", f"127.0.0.1:{upstream}")
    (folder / "Caddyfile").write_text(text)
    env = {"HOME": str(folder), "DELPHINET_URL": f"https://localhost:{port}"}

    def ask():
        with suppress(OSError):
            root = folder / ".local/share/caddy/pki/authorities/local/root.crt"
            context = ssl.create_default_context(cafile=root)
            return get(
                HTTPSConnection("localhost", port, context=context, source_address=CLIENT), path
            )

    with (folder / "log").open("w") as log:
        caddy = subprocess.Popen([shutil.which("caddy"), "run"], cwd=folder, env=env, stderr=log)
    try:
        return port, eventually(ask, seconds=30)
    finally:
        caddy.kill()
        caddy.wait()


def get(connection, path):
    with closing(connection):
        connection.request("GET", path, headers=CLAIMS)
        response = connection.getresponse()
        return response.status, response.read().decode()


def test_only_caddy_is_believed_about_the_scheme_and_the_client(upstream, tmp_path):
    port, reply = through_caddy(tmp_path, upstream, "/")
    assert reply == (200, f"https 127.0.0.2 localhost:{port}")
    direct = HTTPConnection("127.0.0.1", upstream, source_address=CLIENT)
    assert get(direct, "/") == (200, f"http 127.0.0.2 127.0.0.1:{upstream}")


def test_caddy_logs_no_personal_link_while_the_site_is_down(tmp_path):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        _port, reply = through_caddy(tmp_path, closed.getsockname()[1], "/join/a-token/")
    assert reply[0] == 502
    assert "a-token" not in (tmp_path / "log").read_text()
