"""A form that is sent twice acts once."""

import re
import time
from concurrent.futures import ThreadPoolExecutor
from copy import copy, deepcopy
from datetime import timedelta
from threading import Event
from unittest import mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from elicitation.models import SentForm, Study
from elicitation.studies import actions
from elicitation.tasks import tick
from tests.cast import PASSWORD
from tests.elicitation.test_races import alone
from tests.forms import OpenForm

NEW = {"title": "Neck pain", "population": "adults"}


def test_inviting_twice_shows_the_same_working_links_and_stores_none(study, team_client):
    form = OpenForm(team_client, reverse("panel", args=[study.pk]), "people")
    pages = [form.send(people="Dr Zyxquor\r\nDr B").text for _ in range(2)]
    first, second = (re.findall(r"/join/[\w-]+/", page) for page in pages)
    assert first == second and len(first) == study.panellists.count() == 2
    assert [Client().post(path).status_code for path in second] == [302, 302]
    stored = str(list(SentForm.objects.values()))
    assert "Zyxquor" not in stored and first[0] not in stored


def test_another_page_or_other_fields_are_a_new_form(researcher, team_client):
    first, second = (OpenForm(team_client, reverse("new_study"), "title") for _ in range(2))
    urls = [form.send(**NEW).url for form in (first, first, second)]
    urls.append(first.send(**NEW | {"title": "Hip pain"}).url)
    assert urls[0] == urls[1] and len(set(urls)) == Study.objects.count() == 3


def test_another_file_is_a_new_form(study, team_client):
    form = OpenForm(team_client, reverse("statements:add_list", args=[study.pk]), "file")
    for text in (b"statement\nRest", b"statement\nRest", b"statement\nWalk"):
        form.send(title="A", file=SimpleUploadedFile("list.csv", text))
    assert sorted(each.statements.get().text for each in study.statement_lists.all()) == [
        "Rest",
        "Walk",
    ]


def test_a_sign_in_whose_first_reply_was_lost_still_signs_in(researcher):
    client = Client(enforce_csrf_checks=True)
    form, cookies = OpenForm(client, reverse("sign_in"), "username"), deepcopy(client.cookies)
    for _ in range(2):
        client.cookies = deepcopy(cookies)
        form.send(username=researcher.email, password=PASSWORD)
    assert "Your studies" in client.get("/").text


def test_a_reply_is_not_repeated_after_signing_out_and_is_soon_forgotten(study, team_client):
    form = OpenForm(team_client, reverse("panel", args=[study.pk]), "people")
    form.send(people="Dr A")
    team_client.post(reverse("sign_out"))
    assert form.send(people="Dr A").url.startswith(reverse("sign_in"))
    SentForm.objects.update(at=timezone.now() - timedelta(minutes=11))
    tick()
    assert not SentForm.objects.exists()


@pytest.mark.engine
@pytest.mark.django_db(transaction=True)
def test_a_second_click_waits_for_the_first(researcher, team_client):
    first = OpenForm(team_client, reverse("new_study"), "title")
    second, create, is_waiting = copy(first), actions.create_study, Event()
    second.client = Client()
    second.client.cookies = deepcopy(team_client.cookies)
    clock = mock.Mock(monotonic=time.monotonic, sleep=lambda _seconds: is_waiting.set())
    later = []

    def create_during_the_second_click(**fields):
        later.append(pool.submit(alone, lambda: second.send(**NEW)))
        assert is_waiting.wait(20)
        return create(**fields)

    with (
        ThreadPoolExecutor(1) as pool,
        mock.patch("elicitation.repeats.time", clock),
        mock.patch.object(actions, "create_study", create_during_the_second_click),
    ):
        url = first.send(**NEW).url
    assert later[0].result().url == url == Study.objects.get().get_absolute_url()
