"""A count of one takes the singular, on pages and in documents."""

import io
import re
import zipfile

from django.urls import reverse
from django.utils.html import strip_tags

from elicitation.documents.blocks import count_of
from elicitation.rounds.actions.lifecycle import draft_round, open_round
from tests.cast import Clinician
from tests.validation.studies import confirm_structure

PLURAL_OF_ONE = r"(?<![\d.,])1 (?:minutes|people|answers|questions|scores|ratings|of \d+ have)\b"


def test_a_study_of_ones_reads_properly(study, researcher, team_client):
    study.settings |= {"minutes_each": 1, "probability_quorum": 1, "quorum": 1}
    study.save()
    clinician = Clinician(study)
    confirm_structure(study)
    round_ = draft_round(study=study, stage="probabilities", by=researcher)
    urls = (round_.get_absolute_url(), reverse("probabilities:minutes", args=[study.pk]))
    pages = [team_client.get(url).text for url in urls]
    open_round(round_=round_, by=researcher)
    clinician.answer(round_, {round_.items.first().key: {"shares": [90, 10]}}, submits=False)
    pages.append(team_client.get(urls[0]).text)
    protocol = team_client.get(reverse("report_protocol.docx", args=[study.pk])).getvalue()
    pages.append(zipfile.ZipFile(io.BytesIO(protocol)).read("word/document.xml").decode())
    text = " ".join(strip_tags(" ".join(pages)).split())
    assert re.findall(PLURAL_OF_ONE, text) == []
    for words in ("It goes to 1 person.", "At 1 minute each", "1 answer, from", "about 1 minute."):
        assert words in text


def test_a_count_takes_its_noun():
    counts = [count_of(number, "person", "people") for number in (0, 1, 1200)]
    assert counts == ["0 people", "1 person", "1,200 people"]
    assert count_of(2.5, "patient") == "2.5 patients"
