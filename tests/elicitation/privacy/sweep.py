"""Everything that a study's team can fetch, as text."""

import io
import re
import zipfile

from django.core.cache import cache
from django.db import transaction
from django.test import Client
from django.urls import reverse

from tests.cast import team_member, with_token
from tests.routes import routes

# What differs between two fetches of the same thing.
NOISE = re.compile(
    r'name="csrfmiddlewaretoken" value="\w+"|"X-CSRFToken": "\w+"|<dcterms:.*?</dcterms:\w+>'
)
# These take seconds each, so they are fetched only when asked for. The API's export is the page's.
FILES = {"report_protocol.docx", "report_tables.zip"}


class Sweep:
    def __init__(self, study):
        self.study, self.browser = study, Client()
        owner = team_member("owner", study)
        self.browser.force_login(owner)
        self.program = with_token(owner)

    def fetch(self, only=()):
        """By route and address. Each fetch is undone, so that none changes the next."""
        cache.clear()
        found = {}
        for route in routes():
            is_slow = route.name in FILES or route.repeats_the_report or route.name == "api:export"
            is_wanted = route.name in only if only else not is_slow
            if is_wanted and (route.is_for_team or route.is_for_api):
                client = self.program if route.is_for_api else self.browser
                for url in route.urls(self.study):
                    with transaction.atomic():
                        response = client.get(url)
                        transaction.set_rollback(True)
                    if response.status_code == 200:
                        found[route.name, url] = text_of(response.getvalue())
        return found

    def booklets(self):
        """Everyone's questions in each open round, which the team asks for with a POST."""
        found = {}
        for round_ in self.study.rounds.filter(state="open"):
            with transaction.atomic():
                url = reverse("paper_questions", args=[self.study.pk, round_.pk])
                response = self.browser.post(url, {"who": "all", "format": "csv"})
                assert response.status_code == 200
                found["booklets", round_.stage] = text_of(response.getvalue())
                transaction.set_rollback(True)
        return found


def text_of(content):
    if content.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            return "\n".join(text_of(archive.read(name)) for name in sorted(archive.namelist()))
    return NOISE.sub("", content.decode(errors="replace"))


def differing(before, after):
    return sorted({key[0] for key in before | after if before.get(key) != after.get(key)})
