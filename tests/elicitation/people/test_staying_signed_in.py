"""A sign-in lasts while it is used, and a clinician can take it to another device."""

import re
from datetime import timedelta

import pytest
from django.conf import settings
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from elicitation.models import SignInLink
from elicitation.people.panel.access import visitor_to
from elicitation.people.panel.links import change_details, issue_link, mailed_link, revoke_links
from tests.cast import Clinician


@pytest.fixture
def clinician(study):
    return Clinician(study, "Dr A")


def tasks(client, study):
    return client.get(reverse("tasks", args=[study.pk]))


def device_link(client, study):
    page = client.post(reverse("another_device", args=[study.pk]))
    return re.search(r"/join/[\w-]+/", page.text)[0]


def following(path):
    client = Client()
    client.post(path)
    return client


def test_use_renews_a_sign_in_but_not_on_every_request(study, clinician, team_client):
    visits = [lambda: tasks(clinician.client, study), lambda: team_client.get("/")]
    for visit in visits:
        visit()
    Session.objects.update(expire_date=timezone.now() + timedelta(days=1))
    for visit in visits:
        assert visit().cookies[settings.SESSION_COOKIE_NAME]["max-age"] == 30 * 24 * 3600
        assert settings.SESSION_COOKIE_NAME not in visit().cookies
    assert not Session.objects.filter(expire_date__lt=timezone.now() + timedelta(days=29))


def test_another_device_sees_just_what_this_one_sees(study, clinician, researcher):
    following(issue_link(panellist=clinician.panellist, by=researcher))  # On some other device.
    phone = following(issue_link(panellist=clinician.panellist, by=researcher))
    phone.post(issue_link(panellist=clinician.panellist, by=researcher))
    path = device_link(phone, study)
    laptop = following(path)
    here, there = (visitor_to(study.pk, tasks(c, study).wsgi_request) for c in (phone, laptop))
    assert here == there and len(there.may_see) == 2
    assert Client().post(path).status_code == 404
    revoke_links(panellist=clinician.panellist, by=researcher)
    assert tasks(laptop, study).status_code == 404


def test_a_link_for_another_device_lapses_unless_it_is_used(study, clinician):
    used = device_link(clinician.client, study)
    laptop = following(used)
    replaced, unused = (device_link(clinician.client, study) for _ in range(2))
    assert [Client().get(path).status_code for path in (replaced, unused)] == [404, 200]
    SignInLink.objects.update(issued_at=timezone.now() - timedelta(minutes=61))
    assert [laptop.post(path).status_code for path in (unused, used)] == [404, 302]


def test_a_device_added_from_a_wrong_address_goes_with_it(study, clinician, researcher):
    person = clinician.panellist
    change_details(panellist=person, name="Dr A", email="wrong@example.org", by=researcher)
    stranger = following(device_link(following(mailed_link(person)), study))
    assert tasks(stranger, study).status_code == 200
    change_details(panellist=person, name="Dr A", email="right@example.org", by=researcher)
    assert tasks(stranger, study).status_code == 404
