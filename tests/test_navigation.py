"""The team's navigation: every page has its place in it, and can be reached through it."""

import re
from html import unescape

import pytest
from django.db import connection
from django.test import RequestFactory
from django.test.utils import CaptureQueriesContext
from django.urls import resolve, reverse

from elicitation.manual import read_page
from elicitation.people.permissions import Can
from elicitation.registry import parts
from elicitation.rounds.navigation import OVERVIEW, Place, all_tabs, tab_of
from tests.cast import owner_of, signed_in, team_member
from tests.routes import routes

pytestmark = pytest.mark.django_db


def navigation(response, kind):
    """By label, each link's address and whether it is marked as current."""
    found = re.search(rf'(?s)<nav class="{kind}".*?</nav>', response.text)
    links = re.findall(r'<a href="([^"]+)"([^>]*)>(.*?)</a>', found[0] if found else "")
    return {
        unescape(re.sub("<.*?>", "", label)): (url, "aria-current" in more)
        for url, more, label in links
    }


def marked(response):
    both = [
        *navigation(response, "sections").items(),
        *navigation(response, "section-tabs").items(),
    ]
    return [label for label, (_, is_current) in both if is_current]


def test_every_team_page_belongs_to_a_section():
    named = (route for route in routes() if route.is_for_team)
    placed = {
        route.name: tab_of(
            route.name, "structure" if {"round_id", "stage"} & set(route.parameters) else None
        )
        for route in named
    }
    left_over = {name for name, tab in placed.items() if tab.section == OVERVIEW}
    assert left_over == {"study", "job", "retry_job"}
    assert {tab.section for tab in all_tabs()} == {
        "overview",
        "settings",
        *(p.key for p in parts()),
    }


def test_a_new_study_has_every_section_and_no_tab_that_turns_one_away(study, team_client):
    sections = navigation(team_client.get(study.get_absolute_url()), "sections")
    assert list(sections) == [
        *("Overview", "Panel", "Variables", "Structure", "Probabilities", "Network", "Validation"),
        *("Patients", "Publish", "Statements", "Protocol and report", "Settings"),
    ]
    for section, (landing, _) in sections.items():
        page = team_client.get(landing)
        assert marked(page)[0] == section
        for tab, (url, _) in navigation(page, "section-tabs").items():
            assert marked(team_client.get(url)) == [section, tab]


def test_an_analyst_is_offered_only_what_an_analyst_may_open(study, client):
    client.force_login(team_member("analyst", study))
    sections = navigation(client.get(study.get_absolute_url()), "sections")
    assert "Panel" not in sections
    assert sections["Settings"][0] == reverse("history", args=[study.pk])


def shows_a_page(response):
    return response.status_code == 200 and not response.streaming and "<h1" in response.text


def test_links_lead_from_the_navigation_to_every_page_and_each_says_where_it_is(example):
    client = signed_in(owner_of(example))
    waiting, reached, places = [example.get_absolute_url()], set(), {}
    stage_of_round = {each.pk: each.stage for each in example.rounds.all()}
    followed = set()
    while waiting:
        match = resolve((url := waiting.pop(0)).partition("?")[0])
        ids = match.kwargs
        stage = stage_of_round.get(ids.get("round_id"))
        one_of_many = ids.get("round_id") if match.view_name == "round" else ids.get("analysis_id")
        kind = (match.view_name, ids.get("stage", stage), one_of_many)
        reached.add(match.view_name)
        if kind in followed or re.search("/files/|/report/.|/preview/|/projector/", url):
            continue
        followed.add(kind)
        response = client.get(url)
        if response.status_code == 302 and response.url.startswith("/studies/"):
            waiting.append(response.url)
        elif shows_a_page(response):
            waiting += map(unescape, re.findall(r'href="(/studies/\d[^"#]+)', response.text))
            section, *tab = marked(response)
            assert len(tab) == bool(navigation(response, "section-tabs")), url
            assert stage in (None, section.lower()), url
            (guide,) = re.findall(r'href="/manual/([^"]+)">Help</a>', response.text)
            page, _, heading = guide.partition("/#")
            assert not heading or heading in dict(read_page(page).sections), url
            places[match.view_name] = (section, *tab, guide)
    assert places["validation:explorer"] == ("Network", "Try a case", "network/#try-a-case")
    assert places["validation:lexicon"] == (
        "Patients",
        "Referral letters",
        "patients/#read-referral-letters",
    )
    assert places["variables:change"][:2] == ("Variables", "Variables and definitions")
    assert places["variables:overrule"][1] == "What goes forward"
    assert places["round_groups"][1] == "Results"
    assert places["paper"][1:] == ("Progress", "panel/#use-paper")
    assert places["panel"][2] == "panel/#invite-the-panel"

    unreached = {
        route.name
        for route in routes()
        if route.is_for_team and route.name not in reached and not route.repeats_the_report
        if any(shows_a_page(client.get(url)) for url in route.urls(example))
    }
    assert unreached == {  # Each is linked only once there is something to do there.
        "comments",  # A round has comments.
        "workshop_cards",  # A workshop is yet to end.
        "bnbuild:roles",  # A network was imported.
        "validation:prepare",  # No validation round is under way.
        "validation:compare",  # There is a newer version.
        "validation:settle_letter_batch",  # A mention is unclear.
    }


def test_the_navigation_takes_three_queries_at_most_and_works_out_no_status(study, monkeypatch):
    for part in parts():
        monkeypatch.setattr(type(part), "status", None)
    for part in ("probabilities", "bnbuild", "validation"):
        request = RequestFactory().get(reverse("progress", args=[study.pk, part]))
        request.study, request.can, request.resolver_match = study, set(Can), resolve(request.path)
        with CaptureQueriesContext(connection) as queries:
            place = Place(request)
            assert (place.section.key, place.tabs[0].key) == (part, "progress")
        assert len(queries) <= 3
