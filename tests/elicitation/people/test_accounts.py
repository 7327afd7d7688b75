import logging
import os
import re
import subprocess
import sys
from datetime import timedelta

import pytest
from axes.models import AccessAttempt, AccessLog
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from elicitation.config.logs import PrivateFormatter
from elicitation.models import User
from elicitation.people.accounts.authentication import demo_path
from elicitation.rounds.mail.sending import send_due
from tests.cast import PASSWORD, team_member, with_token
from tests.routes import routes

pytestmark = pytest.mark.django_db

NEW = "a long new passphrase"
ACCOUNT = {"name": "Newcomer", "password1": NEW, "password2": NEW}
JOIN = "/account/join/"


@pytest.fixture
def served(settings):
    settings.SITE_URL, settings.EMAIL_HOST = "https://delphi.example.org", "mail.example.org"


def invite(client, study, email, **more):
    return client.post(reverse("team", args=[study.pk]), {"email": email, "role": "analyst"} | more)


def path_in(text):
    return re.search(r"/enter/[\w/-]+", text)[0]


def change(client, study, **fields):
    return client.post(reverse("change_team", args=[study.pk]), fields)


def sign_in(email, password, address="192.0.2.1"):
    fields = {"username": email, "password": password}
    return Client(REMOTE_ADDR=address).post(reverse("sign_in"), fields).status_code


def test_a_mailed_invitation_makes_one_account_once(served, study, team_client, client, mailoutbox):
    assert invite(team_client, study, "a@example.org", mail="").status_code == 302
    [mail] = mailoutbox
    assert mail.to == ["a@example.org"]
    assert "https://delphi.example.org/enter/team/" in mail.body
    assert client.get(path_in(mail.body)).url == JOIN
    assert study.title in client.post(JOIN, ACCOUNT, follow=True).text
    assert study.memberships.get(user__email="a@example.org").role == "analyst"
    assert Client().get(path_in(mail.body)).status_code == 404


def test_an_invitation_never_takes_over_an_account(study, team_client, client):
    existing = team_member("owner")
    path = path_in(invite(team_client, study, existing.email.upper()).text)
    for holder in (client, team_client):
        holder.get(path)
        assert holder.post(JOIN, ACCOUNT).status_code == 200
    assert (User.objects.count(), study.memberships.count()) == (2, 1)
    assert "_auth_user_id" not in client.session
    client.post(reverse("sign_in"), {"username": existing.email, "password": PASSWORD})
    assert client.post(JOIN).url == study.get_absolute_url()
    assert existing.memberships.get().role == "analyst"


@pytest.mark.parametrize("fate", ["cancelled", "expired", "its sender left"])
def test_an_invitation_can_end_unused(fate, study, team_client, client):
    path = path_in(invite(team_client, study, "a@example.org").text)
    if fate == "cancelled":
        change(team_client, study, invitation=study.team_invitations.get().pk)
    elif fate == "expired":
        study.team_invitations.update(expires_at=timezone.now())
    else:
        sender = study.memberships.get()
        team_member("owner", study)
        change(team_client, study, member=sender.pk, remove="on")
    assert client.get(path).status_code == 404


def test_a_study_always_keeps_an_owner(study, team_client):
    owner, other = study.memberships.get(), team_member("analyst", study).memberships.get()
    change(team_client, study, member=owner.pk, remove="on")
    change(team_client, study, member=owner.pk, role="analyst")
    assert study.memberships.get(role="owner") == owner
    change(team_client, study, member=other.pk, role="owner")
    change(team_client, study, member=owner.pk, remove="on")
    assert study.memberships.get() == other
    assert team_client.get(study.get_absolute_url()).status_code == 404


def test_a_reset_link_works_once_and_ends_old_access(
    served, researcher, team_client, client, mailoutbox
):
    program = with_token(researcher)
    client.post(reverse("reset_password"), {"email": "nobody@example.org"})
    for asked_before in range(2):
        client.post(reverse("reset_password"), {"email": researcher.email})
        assert len(mailoutbox) == asked_before  # The request itself sends nothing.
        send_due()
    [mail] = mailoutbox
    assert "https://delphi.example.org/enter/reset/" in mail.body
    client.post(client.get(path_in(mail.body)).url, {"new_password1": NEW, "new_password2": NEW})
    assert (sign_in(researcher.email, PASSWORD), sign_in(researcher.email, NEW)) == (200, 302)
    assert "has been used" in Client().get(path_in(mail.body)).text
    assert team_client.get("/").url == reverse("sign_in")
    assert program.get(reverse("api:studies")).status_code == 401


def test_without_mail_the_reset_page_names_the_command(researcher, client, mailoutbox):
    assert "delphinet changepassword" in client.get(reverse("reset_password")).text
    client.post(reverse("reset_password"), {"email": researcher.email})
    assert mailoutbox == []


def test_changing_a_password_needs_the_old_one(researcher, team_client):
    program = with_token(researcher)
    for old, status, for_token in (("wrong", 200, 200), (PASSWORD, 302, 401)):
        fields = {"old_password": old, "new_password1": NEW, "new_password2": NEW}
        team_client.post(reverse("change_password"), fields)
        assert sign_in(researcher.email, NEW) == status
        assert program.get(reverse("api:studies")).status_code == for_token


def test_the_operators_new_password_revokes_tokens_and_lifts_only_that_lock(
    researcher, monkeypatch
):
    program, other = with_token(researcher), team_member("owner")
    for email in [researcher.email, other.email] * 5:
        sign_in(email, "guess")
    monkeypatch.setattr("getpass.getpass", lambda prompt: NEW)
    call_command("changepassword", researcher.email)
    assert program.get(reverse("api:studies")).status_code == 401
    assert (sign_in(researcher.email, NEW), sign_in(other.email, PASSWORD)) == (302, 429)


def test_guessing_locks_one_account_at_one_address_for_a_while(researcher):
    email = researcher.email
    spellings = [email, email.upper(), email.title(), f" {email}", email]
    assert [sign_in(typed, "guess") for typed in spellings] == [200, 200, 200, 200, 429]
    assert sign_in(email, PASSWORD) == 429
    assert sign_in(team_member("owner").email, PASSWORD) == 302
    assert sign_in(email, PASSWORD, "192.0.2.2") == 302
    AccessAttempt.objects.update(attempt_time=timezone.now() - timedelta(minutes=16))
    assert sign_in(email, PASSWORD) == 302


def test_the_throttle_keeps_no_password_even_from_the_wrong_box():
    sign_in("s3cret", "s3cret")
    [row] = [*AccessAttempt.objects.values(), *AccessLog.objects.values()]
    assert "s3cret" not in str(row).lower()


def test_a_demo_session_invites_nobody_and_ends_with_the_demo(study, researcher, settings, client):
    settings.DEMO = True
    User.objects.update(is_demo=True)
    client.post(demo_path(researcher))
    assert "cannot invite" in invite(client, study, "a@example.org").text
    settings.DEMO = False
    assert client.get(study.get_absolute_url()).url.startswith(reverse("sign_in"))


@pytest.mark.parametrize(
    "route", [route for route in routes() if "token" in route.parameters], ids=lambda r: r.name
)
def test_no_token_reaches_a_log_or_a_referrer(route, client):
    path = reverse(route.name, args=["s3cret"] * len(route.parameters))
    record = logging.makeLogRecord({"msg": "Internal Server Error: %s", "args": (path,)})
    assert "s3cret" not in PrivateFormatter().format(record)
    assert client.get(path)["Referrer-Policy"] == "strict-origin"


def test_only_a_site_served_over_https_insists_on_it(settings, client, tmp_path):
    assert not (settings.SESSION_COOKIE_SECURE or settings.SECURE_PROXY_SSL_HEADER)
    assert settings.SECURE_HSTS_SECONDS == 0
    script = """
import django
from django.core.management import call_command
from django.test import Client
django.setup()
call_command("check", deploy=True, fail_level="WARNING")
plain = Client(headers={"Host": "127.0.0.1"})
assert plain.get("/account/password/reset/").status_code == 301
assert plain.get("/health/").status_code != 301
proxied = Client(headers={"Host": "delphi.example.org", "X-Forwarded-Proto": "https"})
page = proxied.get("/sign-in/")
assert page.cookies["csrftoken"]["secure"] and "max-age" in page["Strict-Transport-Security"]
policy = page["Content-Security-Policy"]
assert "default-src 'self'" in policy and "unsafe" not in policy
"""
    env = os.environ | {
        "DJANGO_SETTINGS_MODULE": "elicitation.config.settings",
        "DELPHINET_URL": "https://delphi.example.org",
        "DELPHINET_DATA": str(tmp_path),
    }
    run = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
