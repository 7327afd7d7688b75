import logging
import re

import pytest
from django.test import Client
from django.urls import reverse

from elicitation.config.logs import PrivateFormatter
from elicitation.errors import InputError
from elicitation.models import User
from elicitation.people.accounts.authentication import demo_path, first_account_path
from elicitation.people.panel.invitations import Invitee, read_invitees
from elicitation.people.panel.links import issue_link
from tests.cast import Clinician


def test_people_are_read_as_typed_or_pasted():
    text = '"Ward, GP" <GP@Example.org>\n\nPhysio 1\tp@example.org\nq@example.org;\nNo address\n'
    assert read_invitees(text) == [
        Invitee("Ward, GP", "gp@example.org"),
        Invitee("Physio 1", "p@example.org"),
        Invitee("q@example.org", "q@example.org"),
        Invitee("No address"),
    ]


@pytest.mark.parametrize(
    ("line", "name", "profession"),
    [
        ("Dr A B (GP)", "Dr A B (GP)", ""),
        ("Dr A B (GP, Leeds) (a@example.org)", "Dr A B (GP, Leeds)", ""),
        ("Dr A B (GP) <a@example.org>;", "Dr A B (GP)", ""),
        ("van B, A <a@example.org>", "van B, A", ""),
        ('A "Al" B a@example.org', 'A "Al" B', ""),
        ("Dr A B\ta@example.org\tGP", "Dr A B", "GP"),
        ("Dr A B\tGP\ta@example.org", "Dr A B", "GP"),
        ("a@example.org\tDr A B\tGP", "Dr A B", "GP"),
        ("Ann\tBee\tNurse, senior\ta@example.org", "Ann Bee", "Nurse, senior"),
        ("Ann, a@example.org, GP", "Ann", "GP"),
        ('"B, A",a@example.org,"GP"', "B, A", "GP"),
        ("Bee, Ann", "Bee, Ann", ""),
        ("Dr A B, GP", "Dr A B", "GP"),
    ],
)
def test_a_name_stays_whole_and_apart_from_a_profession(study, team_client, line, name, profession):
    team_client.post(reverse("panel", args=[study.pk]), {"people": line, "role": "panellist"})
    email = "a@example.org" if "@" in line else ""
    assert study.panellists.values_list("name", "profession", "email").get() == (
        name,
        profession,
        email,
    )


def test_every_bad_line_is_named():
    with pytest.raises(InputError) as error:
        read_invitees("a@example.org\nb@example\nc@example.org, d@example.org")
    assert [problem[:7] for problem in error.value.problems] == ["Line 2:", "Line 3:"]


def test_inviting_someone_twice_invites_nobody(study, team_client):
    people = "A a@example.org\nB b@example.org\nA again A@example.org"
    url = reverse("panel", args=[study.pk])
    response = team_client.post(url, {"people": people, "role": "panellist"})
    assert "A again would be invited twice" in response.text
    assert not study.panellists.exists()


def test_an_invited_person_consents_before_anything_else(study, team_client, client):
    url = reverse("panel", args=[study.pk])
    page = team_client.post(url, {"people": "Panellist 1", "role": "panellist"}).text
    [path] = re.findall(r"/join/[\w-]+/", page)
    consent = reverse("consent", args=[study.pk])
    assert client.post(path, follow=True).redirect_chain[-1][0] == consent
    assert "Tick the box" in client.post(consent, {"version": 1}).text
    assert "Your tasks" in client.post(consent, {"agree": "on", "version": 1}, follow=True).text
    assert study.panellists.get().consents.get().text.version == 1


def test_a_mail_scanner_does_not_spend_a_link(study):
    clinician, scanner = Clinician(study), Client()
    assert scanner.get(clinician.path).status_code == 200
    assert scanner.get(reverse("tasks", args=[study.pk])).status_code == 404
    assert clinician.get("tasks").status_code == 200


def test_a_link_works_on_one_device_and_again_on_that_one(study):
    clinician = Clinician(study)
    del clinician.client.cookies["sessionid"]
    assert clinician.get("tasks").status_code == 404
    assert Client().post(clinician.path).status_code == 404
    clinician.client.post(clinician.path)
    assert clinician.get("tasks").status_code == 200


def test_the_team_cannot_read_answers_by_making_itself_a_link(round_, panel, researcher):
    clinician, snoop = panel[0], Client()
    clinician.answer(round_, {"a": 3}, submits=False)
    snoop.post(issue_link(panellist=clinician.panellist, by=researcher))
    clinician.answer(round_, {"b": 4})
    page = snoop.get(reverse("check", args=[round_.study_id, round_.pk])).text
    assert "Threw" not in page
    assert page.count("Answered through another sign-in link") == 2


def test_a_device_with_both_links_sees_all_its_answers(round_, panel, researcher):
    clinician = panel[0]
    clinician.answer(round_, {"a": 3, "b": 4})
    clinician.client.post(issue_link(panellist=clinician.panellist, by=researcher))
    assert "Threw 3" in clinician.get("check", round_.pk).text


def test_the_next_person_at_a_shared_computer_sees_only_their_own(round_, panel):
    first, second = panel[:2]
    first.answer(round_, {"a": 3, "b": 4})
    first.client.post(second.path)
    assert "Threw" not in first.get("check", round_.pk).text


def test_the_first_account_link_works_once(db, client):
    password = "a long enough phrase"
    form = {"name": "R", "email": "r@example.org", "password1": password, "password2": password}
    assert client.post(first_account_path()[:-3] + "xx/", form).status_code == 404
    assert "Your studies" in client.post(first_account_path(), form, follow=True).text
    assert Client().get(first_account_path()).status_code == 404
    sign_in = {"username": "R@Example.org", "password": password}
    assert Client().post(reverse("sign_in"), sign_in).status_code == 302


def test_a_demo_link_needs_the_demo_and_a_demo_account(study, researcher, settings, client):
    settings.DEMO = True
    assert client.post(demo_path(researcher)).status_code == 404
    User.objects.update(is_demo=True)
    assert client.post(demo_path(researcher)).status_code == 302
    settings.DEMO = False
    assert Client().post(demo_path(researcher)).status_code == 404


def test_logs_hold_no_token():
    record = logging.makeLogRecord({"msg": "Error: %s", "args": ("/join/s3cret/",)})
    assert PrivateFormatter().format(record).endswith("Error: /join/…")
