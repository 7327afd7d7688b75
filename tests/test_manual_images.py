"""Writes the manual's screenshots: DELPHINET_MANUAL_IMAGES=docs/images pytest THIS_FILE."""

import os
from pathlib import Path

from django.test import Client

from probabilities.models import Training
from probabilities.queries.training import EXERCISES
from tests.cast import Clinician, owner_of
from tests.test_every_page import browsing_as, example, pages_for  # noqa: F401

PHONE = {"tasks": "tasks", "probabilities:answer": "question", "validation:answer": "scenario"}
DESK = {
    "study": "study",
    "variables:results": "variables",
    "structure:results": "structure",
    "bnbuild:network": "network",
    "validation:explorer": "explorer",
}


def test_the_manuals_pages_are_photographed(example, live_server, new_page, tmp_path):  # noqa: F811
    folder = os.environ.get("DELPHINET_MANUAL_IMAGES", tmp_path)
    team, clinician, taken = Client(), Clinician(example), set()
    team.force_login(owner_of(example))
    Training.objects.create(panellist=clinician.panellist, done=len(EXERCISES))
    for client, files in ((clinician.client, PHONE), (team, DESK)):
        page = browsing_as(client, new_page(phone=files is PHONE), live_server)
        for name, url in pages_for(client, example, lambda route: route.name in files):  # noqa: B023
            page.goto(live_server.url + url)
            page.screenshot(path=Path(folder, f"{files[name]}.png"))
            taken.add(name)
    assert taken == {*PHONE, *DESK}
