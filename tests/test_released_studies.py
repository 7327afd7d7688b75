"""A study that release 0.1.0 stored opens with the same categories, questions and results.

The expected text is what that release's `consensus` and `questions` printed for its own export.
"""

import csv
import io

import pytest
from django.core.management import call_command

from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from tests.shared import RELEASES

EXPORT = RELEASES / "0.1.0/four-stages.zip"
VARIABLES = """variable,category,share,median,ipr,score,status
V0,risk,1.0,1.0,0.0,1.0,agreed
V1,judgement,1.0,1.0,0.0,1.0,agreed
V2,sign,1.0,1.0,0.0,1.0,agreed
V3,risk,1.0,0.0,0.0,0.0,agreed
V4,judgement,1.0,0.0,0.0,0.0,agreed
V5,sign,1.0,0.0,0.0,0.0,agreed
"""
LINKS = """cause,effect,n,median,ipr,score,status,kept
V0,V1,5,3.0,0.0,3.0,fixed,yes
V0,V4,5,0.0,0.0,0.0,fixed,no
V1,V2,5,3.0,0.0,3.0,fixed,yes
V1,V5,5,0.0,0.0,0.0,fixed,no
V3,V1,5,0.0,0.0,0.0,fixed,no
V3,V4,5,3.0,0.0,3.0,fixed,yes
V4,V2,5,0.0,0.0,0.0,fixed,no
V4,V5,5,3.0,0.0,3.0,fixed,yes
"""
QUESTIONS = {
    *(f"Think of 100 adults. To how many of them does “{root}” apply?" for root in ("V0", "V3")),
    *(
        f"Think of 100 adults, who all: - {are} in the “{cause}” group In other ways, they are "
        f"the usual mix of such patients. To how many of them does “{effect}” apply?"
        for cause, effect in (("V0", "V1"), ("V1", "V2"), ("V3", "V4"), ("V4", "V5"))
        for are in ("are", "are not")
    ),
}


def printed(*arguments, **options):
    call_command(*arguments, **options, stdout=(out := io.StringIO()), stderr=io.StringIO())
    return out.getvalue().splitlines()


@pytest.fixture
def stored(researcher):
    return import_study(source=EXPORT, by=researcher)


def test_it_has_the_protocols_categories_and_words(stored):
    assert [(each.code, each.name) for each in stored.category_list] == [
        ("risk", "Risk factor"),
        ("judgement", "Judgement factor"),
        ("sign", "Sign or symptom"),
        ("treatment", "Treatment"),
    ]
    assert (stored.language, stored.cases, stored.experts, stored.usual_care) == ("en", "", "", "")


def test_its_questions_and_results_are_the_same_in_the_folder_and_on_the_site(stored, tmp_path):
    (again := tmp_path / "again.zip").write_bytes(export_zip(stored))
    for source in (EXPORT, again):
        assert printed("consensus", source, stage="variables") == VARIABLES.splitlines()
        assert printed("consensus", source, stage="structure") == LINKS.splitlines()
        rows = csv.DictReader(printed("questions", source, panel=1, per_person=40))
        assert {row["text"] for row in rows} == QUESTIONS
