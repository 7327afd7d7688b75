"""Mail through a real server that demands encryption and a password, set up as the manual says."""

import runpy
import ssl
from contextlib import ExitStack

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from elicitation.config import settings as real_settings
from elicitation.errors import InputError
from elicitation.rounds.mail.sending import send_test_mail
from tests.elicitation.mail_server import HOST, mail_server

pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data", "ignore:Requiring AUTH")

PASSWORD = "the study's password"


def check_password(server, session, envelope, mechanism, given):
    return AuthResult(success=given == (b"study", PASSWORD.encode()), handled=False)


@pytest.fixture
def serve(settings, monkeypatch, tmp_path):
    def start(security, certified=HOST, **changed):
        authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        authority.issue_cert(certified).configure_cert(context)
        authority.cert_pem.write_to_path(tmp_path / "authority.pem")
        options = {
            "starttls": {"tls_context": context, "require_starttls": True},
            "tls": {"ssl_context": context, "auth_require_tls": False},
            "none": {"auth_require_tls": False},
        }[security]
        server = servers.enter_context(
            mail_server(settings, auth_required=True, authenticator=check_password, **options)
        )
        variables = {
            "DELPHINET_SMTP_HOST": HOST,
            "DELPHINET_SMTP_PORT": str(server.port),
            "DELPHINET_SMTP_USER": "study",
            "DELPHINET_SMTP_PASSWORD": PASSWORD,
            "DELPHINET_MAIL_FROM": "study@example.org",
            "SSL_CERT_FILE": str(tmp_path / "authority.pem"),
        }
        for name, value in (variables | changed).items():
            monkeypatch.setenv(name, value)
        for name, value in runpy.run_path(real_settings.__file__).items():
            if name.startswith("EMAIL_") or name == "DEFAULT_FROM_EMAIL":
                setattr(settings, name, value)
        return server.handler

    with ExitStack() as servers:
        yield start


@pytest.mark.parametrize(("security", "setting"), [("starttls", ""), ("tls", "TLS")])
def test_mail_arrives_over_an_encrypted_connection(serve, researcher, security, setting):
    inbox = serve(security, DELPHINET_SMTP_SECURITY=setting)
    send_test_mail(researcher)
    assert [message.recipients for message in inbox] == [[researcher.email]]


@pytest.mark.parametrize(
    ("security", "fault", "cause"),
    [
        ("none", {}, "No secure connection"),
        ("starttls", {"certified": "another.example.org"}, "certificate is not trusted"),
        ("starttls", {"SSL_CERT_FILE": ""}, "certificate is not trusted"),
        ("starttls", {"DELPHINET_SMTP_PASSWORD": "wrong"}, "user name or password"),
    ],
)
def test_by_default_nothing_is_sent_unless_both_ends_are_proved(
    serve, researcher, security, fault, cause
):
    inbox = serve(security, **fault)
    with pytest.raises(InputError, match=cause):
        send_test_mail(researcher)
    assert inbox == []
