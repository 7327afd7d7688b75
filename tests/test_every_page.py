"""Every page of the example study in a real browser. DELPHINET_SCREENSHOTS names a folder."""

import os
from pathlib import Path

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse

from probabilities.models import Training
from probabilities.queries.training import EXERCISES
from tests.browsing import faults_in
from tests.cast import Clinician, owner_of
from tests.examples import load_examples
from tests.routes import routes

MAX_BYTES = 150_000
WEIGHT = """() => performance.getEntries().reduce((sum, e) => sum + (e.encodedBodySize ?? 0), 0)"""


@pytest.fixture
def example(transactional_db):
    """Committed, so that the live server sees it."""
    with transaction.atomic():
        return load_examples()


def pages_for(client, study, wanted):
    """The first address of each route that shows a page."""
    for route in filter(wanted, routes()):
        if route.repeats_the_report:
            continue
        for url in route.urls(study):
            response = client.get(url)
            is_shown = response.status_code == 200 and not response.has_header(
                "Content-Disposition"
            )
            if is_shown and b"<!doctype html>" in response.getvalue():
                yield route.name, url
                break


def browsing_as(client, page, server):
    if "sessionid" in client.cookies:
        session = {"name": "sessionid", "value": client.cookies["sessionid"].value}
        page.context.add_cookies([session | {"url": server.url}])
    return page


def visit(page, server, name, url):
    assert page.goto(server.url + url).ok, name
    if folder := os.environ.get("DELPHINET_SCREENSHOTS"):
        file = f"{name.replace(':', '-')}-{page.viewport_size['width']}.png"
        page.screenshot(path=Path(folder, file), full_page=True)
    return [f"{name}: {fault}" for fault in faults_in(page, most_rows=8)]


def test_every_page_is_accessible_and_a_clinicians_are_light(example, live_server, new_page):
    team, trained, faults = Client(), Clinician(example), []
    Training.objects.create(panellist=trained.panellist, done=len(EXERCISES))
    newcomer = Clinician(example, consents=False)
    team.force_login(owner_of(example))

    clinicians_pages = [
        (Client(), "join", Clinician(example, consents=False).path),
        (newcomer.client, "consent", reverse("consent", args=[example.pk])),
        *(
            (trained.client, name, url)
            for name, url in pages_for(trained.client, example, lambda route: route.is_for_panel)
        ),
    ]
    for client, name, url in clinicians_pages:
        page = browsing_as(client, new_page(phone=True), live_server)  # With nothing cached.
        faults += visit(page, live_server, name, url)
        if not 5_000 < (weight := page.evaluate(WEIGHT)) < MAX_BYTES:
            faults.append(f"{name} weighs {weight} bytes")
        if name.endswith(":answer"):
            page.set_viewport_size({"width": 1280, "height": 720})
            faults += visit(page, live_server, name, url)
        page.close()

    for client, wanted in [
        (team, lambda route: route.is_for_team or route.name in ("home", "new_study", "tokens")),
        (Client(), lambda route: not route.parameters),
    ]:
        page = browsing_as(client, new_page(phone=True), live_server)
        for name, url in pages_for(client, example, wanted):
            faults += visit(page, live_server, name, url)
    assert faults == []
