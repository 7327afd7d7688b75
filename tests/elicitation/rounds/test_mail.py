import re
from datetime import timedelta

import pytest
from django.db.models import F
from django.test import Client
from django.urls import reverse
from django.utils import timezone, translation

from elicitation.models import Mail, Panellist, Round, SignInLink
from elicitation.people.panel import consent
from elicitation.people.panel.access import SignedInPanellist
from elicitation.people.panel.links import change_details, issue_link
from elicitation.rounds.mail import sending
from elicitation.tasks import tick
from tests.cast import opened


def path_in(message):
    return re.search(r"https://delphinet.example.org(/join/\S+)", message.get_content())[1]


def following(message):
    client = Client()
    client.post(path_in(message))
    return client


def delivered(inbox):
    inbox.clear()
    tick()
    return {message["To"]: message for message in inbox}


def days_pass(days):
    Mail.objects.update(created_at=F("created_at") - timedelta(days=days))


def invite(team_client, study, people="Panellist 1 a@example.org"):
    form = {"people": people, "role": "panellist", "by_email": "on"}
    return team_client.post(reverse("panel", args=[study.pk]), form, follow=True).text


@pytest.fixture
def mailed_round(dice, study, panel, inbox):
    for letter, clinician in zip("abc", panel, strict=True):
        clinician.panellist.email = f"{letter}@example.org"
        clinician.panellist.save()
    return opened(study, "dice")


def test_a_mailed_link_works_on_every_device_and_the_team_never_sees_it(study, team_client, inbox):
    page = invite(team_client, study, "Panellist 1 a@example.org\nPanellist 2")
    assert page.count("/join/") == page.count('class="qr"') == 1
    [message] = delivered(inbox).values()
    assert path_in(message).split("/")[2] not in str(list(SignInLink.objects.values()))
    assert "any device" in Client().get(path_in(message)).text
    for _ in range(2):
        assert "I agree" in Client().post(path_in(message), follow=True).text
    assert delivered(inbox) == {}


@pytest.mark.parametrize("url", ["", "http://localhost:8000", "http://127.0.0.2", "http://[::1]"])
def test_links_that_open_only_here_are_not_sent(url, mailed_round, team_client, inbox, settings):
    settings.SITE_URL = url
    assert "only on this computer" in invite(team_client, mailed_round.study, "d@example.org")
    team_client.post(reverse("remind", args=[mailed_round.study_id, mailed_round.pk]))
    assert (delivered(inbox), Mail.objects.count()) == ({}, 0)


def test_a_title_stays_text(study, team_client, inbox):
    study.title = "Knee & <hip> é\r\nBcc: b@example.org"
    study.save()
    invite(team_client, study)
    [message] = delivered(inbox).values()
    assert message.recipients == ["a@example.org"]
    assert message["Subject"].endswith("Knee & <hip> é Bcc: b@example.org")
    assert "Knee & <hip> é" in message.get_content()


def test_refused_mail_is_shown_waits_and_is_sent_later(study, team_client, inbox):
    invite(team_client, study)
    inbox.refusal = "451 Not now"
    tick()
    assert "451 Not now" in team_client.get(reverse("mail", args=[study.pk])).text
    assert "could not be sent" in team_client.get(study.get_absolute_url()).text
    inbox.refusal = ""
    assert delivered(inbox) == {}
    Mail.objects.update(due_at=timezone.now())
    assert list(delivered(inbox)) == ["a@example.org"]


def test_mail_that_was_given_up_can_be_tried_again(study, team_client, inbox):
    invite(team_client, study)
    inbox.refusal = "550 No"
    for _ in range(12):
        Mail.objects.update(due_at=timezone.now())
        tick()
    assert Mail.objects.values_list("state", "attempts").get() == ("failed", 10)
    inbox.refusal = ""
    team_client.post(reverse("retry_mail", args=[study.pk]))
    assert list(delivered(inbox)) == ["a@example.org"]


def test_two_senders_that_pick_the_same_mail_send_it_once(study, team_client, inbox, monkeypatch):
    invite(team_client, study)
    claim = sending._claim

    def overtaken(mail):
        monkeypatch.undo()
        sending.send_due()
        return claim(mail)

    monkeypatch.setattr(sending, "_claim", overtaken)
    sending.send_due()
    assert len(inbox) == 1


def test_only_the_unfinished_are_reminded(mailed_round, panel, inbox):
    assert len(delivered(inbox)) == 3
    panel[0].answer(mailed_round, {"a": 1, "b": 2})
    panel[1].answer(mailed_round, {"a": 1}, submits=False)
    days_pass(2)
    assert delivered(inbox) == {}
    days_pass(1)
    assert {to: message["Subject"] for to, message in delivered(inbox).items()} == {
        "b@example.org": "Your answers are saved, but not submitted: Back pain",
        "c@example.org": "A round is waiting for you: Back pain",
    }


def test_one_last_call_comes_before_the_deadline(mailed_round, inbox):
    tick()
    days_pass(1)
    Round.objects.update(deadline=timezone.now() + timedelta(hours=47))
    assert "It closes at the end of" in delivered(inbox)["a@example.org"].get_content()
    assert delivered(inbox) == {}


def test_a_reminder_is_dropped_for_one_who_finishes_or_stops(
    mailed_round, panel, team_client, inbox
):
    for _ in range(2):
        team_client.post(reverse("remind", args=[mailed_round.study_id, mailed_round.pk]))
    panel[0].answer(mailed_round, {"a": 1, "b": 2})
    consent.stop(panellist=panel[1].panellist, by=None)
    tick()
    assert [message["To"] for message in inbox] == ["c@example.org"]


def test_redirecting_mail_reveals_no_answer(mailed_round, panel, researcher, inbox):
    clinician, person = panel[0], panel[0].panellist
    first = delivered(inbox)["a@example.org"]
    clinician.visitor = SignedInPanellist(
        person, person.mail_access, frozenset([person.mail_access])
    )
    clinician.answer(mailed_round, {"a": 3, "b": 4})
    check = reverse("check", args=[person.study_id, mailed_round.pk])
    issue_link(panellist=person, by=researcher)
    Client().post(reverse("lost_link"), {"email": "A@example.org"})
    for message in (first, delivered(inbox)["a@example.org"]):
        assert "Threw 3" in following(message).get(check).text
    change_details(panellist=person, name=person.name, email="team@example.org", by=researcher)
    snoop = following(delivered(inbox)["team@example.org"])
    assert snoop.get(check).text.count("Answered through another sign-in link") == 2
    assert b"Threw" not in snoop.get(reverse("download_answers", args=[person.study_id])).getvalue()
    assert following(first).get(check).status_code == 404


def test_asking_for_a_link_reveals_nobody_and_floods_nobody(study, team_client, client, inbox):
    invite(team_client, study)
    tick()
    inbox.clear()
    pages = set()
    for address in ("a@example.org", "a@example.org", "stranger@example.org"):
        pages.add(client.post(reverse("lost_link"), {"email": address}).text)
        tick()
    assert (len(pages), [message["To"] for message in inbox]) == (1, ["a@example.org"])


def test_an_applicant_gets_nothing_until_approved(round_, study, team_client, client, inbox):
    switch = reverse("open_link", args=[study.pk])
    [path] = re.findall(
        r"/join/open/[\w-]+/", team_client.post(switch, {"on": ""}, follow=True).text
    )
    form = {"name": "Applicant", "email": "d@example.org"}
    assert client.post(path, form).text == client.post(path, form).text
    client.post(reverse("lost_link"), form)
    assert delivered(inbox) == {}
    assert "0 of 3" in team_client.get(round_.get_absolute_url()).text
    act = reverse("act_on_person", args=[study.pk, Panellist.objects.get(name="Applicant").pk])
    team_client.post(act, {"action": "approve"})
    [message] = delivered(inbox).values()
    assert "I agree" in client.post(path_in(message), follow=True).text
    team_client.post(act, {"action": "revoke"})
    assert client.get(reverse("consent", args=[study.pk])).status_code == 404
    team_client.post(switch)
    assert client.get(path).status_code == 404


def test_each_mail_is_in_its_studys_language(mailed_round, study, inbox):
    study.language = "es"
    study.save()
    Round.objects.update(deadline=timezone.now().replace(year=2100, month=1, day=4, hour=12))
    message = delivered(inbox)["a@example.org"]
    assert "ronda" in message["Subject"] and "lunes 4 de enero" in message.get_content()
    assert translation.get_language() == "en-gb"
