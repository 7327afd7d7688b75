"""The team's navigation: every page has its place in it, and can be reached through it."""

import re
from html import unescape

import pytest
from django.urls import reverse

from elicitation.registry import parts
from elicitation.rounds.navigation import OVERVIEW, all_tabs, tab_of
from tests.cast import team_member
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
