"""Hospital wifi, expired sign-ins and two tabs, half-way through a grid."""

from unittest import mock

import pytest
from django.contrib.sessions.models import Session
from django.core.servers.basehttp import WSGIRequestHandler
from playwright.sync_api import expect

from elicitation.hosting import limits
from elicitation.models import Answer
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.queries import responses
from elicitation.rounds.stage import stage_of
from tests.browsing import as_clinician, as_team, expect_saved
from tests.cast import opened
from tests.structure.steps import square
from tests.structure.studies import SMALL, confirm_variables, keys_of

AGE, SMOKING = ("Age", "Fracture"), ("Smoking", "Fracture")


@pytest.fixture
def round_(live_server, study, panel):
    confirm_variables(study, SMALL | {"risk": ["Age", "Smoking", "Trauma"]})
    return opened(study, "structure")


@pytest.fixture
def page(round_, panel, live_server, new_page):
    page = as_clinician(new_page(), live_server, panel[0])
    page.goto(live_server.url + stage_of(round_).url("answer", round_))
    return page


def score(page, link, value):
    square(page, *link).click()
    page.keyboard.press(str(value))


def stored(round_):
    links = {key: link for link, key in keys_of(round_).items()}
    return {links[r.key]: r.value for r in responses.current(responses.on_time(round_))}


def expect_status(page, text):
    expect(page.locator("#save-status")).to_contain_text(text, timeout=15_000)


def hang_up(handler):
    """The browser's own offline mode does not outlast a reload, so the server drops the line."""
    handler.close_connection = True


def test_cutting_the_network_mid_grid_loses_nothing_even_after_a_reload(page, round_):
    page.evaluate("navigator.serviceWorker.ready.then(() => true)")
    page.reload()
    score(page, AGE, 3)
    expect_saved(page)
    with mock.patch.object(WSGIRequestHandler, "parse_request", hang_up):
        score(page, SMOKING, 1)
        score(page, SMOKING, 2)
        expect_status(page, "No connection")
        page.reload()
        expect(square(page, *AGE)).to_contain_text("3")
        expect(square(page, *SMOKING)).to_contain_text("2")
        assert stored(round_) == {AGE: 3}
    expect_saved(page)
    assert list(Answer.objects.order_by("pk").values_list("value", flat=True)) == [3, 1, 2]


def test_an_answer_refused_for_haste_is_sent_again(page, round_):
    with mock.patch.object(limits.RateLimiter, "seconds_to_wait", return_value=1):
        with page.expect_response(lambda response: response.status == 429):
            score(page, AGE, 3)
        expect_status(page, "No connection")
        assert stored(round_) == {}
    expect_saved(page)
    assert stored(round_) == {AGE: 3}


def test_a_half_filled_grid_survives_an_expired_sign_in(page, round_, panel, live_server):
    grid = page.url
    score(page, AGE, 3)
    expect_saved(page)
    Session.objects.all().delete()
    score(page, SMOKING, 1)
    expect_status(page, "You are signed out")
    as_clinician(page, live_server, panel[0])
    expect_saved(page)
    assert stored(round_) == {AGE: 3, SMOKING: 1}
    page.goto(grid)
    expect(square(page, *SMOKING)).to_contain_text("1")


@pytest.mark.parametrize("trouble", ["lost reply", "wifi portal"])
def test_an_answer_is_stored_once_whatever_comes_back(page, round_, trouble):
    def interfere(route):
        if trouble == "lost reply":
            route.fetch()
            route.abort()
        else:
            route.fulfill(body="<h1>Accept the terms</h1>", content_type="text/html")

    page.context.route("**/answers/", interfere, times=1)
    score(page, AGE, 2)
    expect_status(page, "No connection")
    expect_saved(page)
    assert [answer.value for answer in Answer.objects.all()] == [2]


def test_two_tabs_stay_in_step_and_double_nothing(page, round_):
    other = page.context.new_page()
    other.goto(page.url)
    page.context.set_offline(True)
    score(page, AGE, 1)
    expect(square(other, *AGE)).to_contain_text("1")
    score(other, AGE, 3)
    score(other, SMOKING, 2)
    expect(square(page, *AGE)).to_contain_text("3")
    page.context.set_offline(False)
    expect_saved(page)
    expect_saved(other)
    assert (stored(round_), Answer.objects.count()) == ({AGE: 3, SMOKING: 2}, 3)


def test_an_answer_that_arrives_after_closing_is_kept_aside(page, round_, researcher):
    page.context.set_offline(True)
    score(page, AGE, 3)
    lifecycle.close_round(round_=round_, by=researcher)
    page.context.set_offline(False)
    expect_status(page, "This round has closed")
    assert (stored(round_), Answer.objects.get().late) == ({}, True)


def test_unsent_answers_never_go_out_as_the_next_persons(page, round_, panel, live_server):
    Session.objects.all().delete()
    score(page, AGE, 3)
    expect_status(page, "You are signed out")
    as_clinician(page, live_server, panel[1])
    page.goto(live_server.url + stage_of(round_).url("answer", round_))
    score(page, SMOKING, 0)
    expect_saved(page)
    assert stored(round_) == {SMOKING: 0}


def test_a_preview_sends_and_keeps_nothing(round_, live_server, new_page, researcher):
    page = as_team(new_page(), live_server, researcher)
    page.goto(live_server.url + round_.get_absolute_url())
    page.get_by_role("link", name="Preview as a panellist").click()
    score(page, AGE, 3)
    expect(square(page, *AGE)).to_contain_text("3")
    page.reload()
    expect(square(page, *AGE)).not_to_contain_text("3")
    assert Answer.objects.count() == 0
