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
from playwright.sync_api import expect

from elicitation.models import ConsentText, Panellist, SentForm, Study
from elicitation.people.panel.consent import give_consent
from elicitation.people.studies import actions
from elicitation.tasks import tick
from tests.browsing import as_team, expect_accessible
from tests.cast import PASSWORD
from tests.elicitation.rounds.test_races import alone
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


def test_going_back_to_an_earlier_choice_acts_again(study, team_client):
    form = OpenForm(team_client, reverse("mail", args=[study.pk]), "days")
    for days in ("5", "7", "5"):
        form.send(days=days)
        assert Study.objects.get().reminder_days == int(days)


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
        mock.patch("elicitation.hosting.middleware.time", clock),
        mock.patch.object(actions, "create_study", create_during_the_second_click),
    ):
        url = first.send(**NEW).url
    assert later[0].result().url == url == Study.objects.get().get_absolute_url()


def test_double_clicks_in_a_browser_and_a_second_device(researcher, live_server, new_page):
    team = as_team(new_page(), live_server, researcher)
    team.get_by_role("link", name="Create a study").click()
    team.get_by_label("Title").fill("Neck pain")
    team.get_by_label("Population").fill("adults")

    def lose_the_first_reply(route):
        """As a second click does: the server acts, and the browser sends the form again."""
        route.fetch(max_redirects=0)
        route.continue_()

    team.route("**/studies/new/", lose_the_first_reply, times=1)
    team.get_by_role("button", name="Create study").dblclick()
    expect(team.get_by_role("heading", level=1)).to_have_text("Neck pain")
    team.goto(live_server.url + reverse("panel", args=[Study.objects.get().pk]))
    team.get_by_label("People to invite").fill("Dr A B (GP)")
    team.route("**/panel/", lose_the_first_reply, times=1)
    team.get_by_role("button", name="Invite", exact=True).dblclick()
    link = team.locator(".sign-in-link").inner_text()
    give_consent(panellist=Panellist.objects.get(), text=ConsentText.objects.get())

    phone, laptop = new_page(phone=True), new_page()
    phone.goto(link)
    phone.get_by_role("button", name="Continue").tap()
    phone.get_by_role("link", name="Continue on another device").tap()
    phone.get_by_role("button", name="Make a link").tap()
    phone.get_by_role("button", name="Copy the link").tap()
    expect(phone.get_by_text("Copied.")).to_be_visible()
    expect_accessible(phone)
    laptop.goto(phone.get_by_label("Your link").input_value())
    laptop.get_by_role("button", name="Continue").click()
    expect(laptop.get_by_role("heading", level=1)).to_have_text("Dr A B (GP) Your tasks")
