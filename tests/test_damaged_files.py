"""Whatever has happened to a file, a reader gives a result or an `InputError`."""

import copy
import io
import json
import os
import re
import zipfile
from contextlib import suppress
from random import Random

import docx
import openpyxl
import pytest
from django.db import transaction

from bnbuild.files.formats import read_network
from bnbuild.files.likelihoods import TEMPLATE, Unit, read_likelihoods
from bnbuild.files.study import read_figures, read_impossible
from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.files.folder import StudyFolder
from elicitation.files.tables import read_table
from elicitation.statements.files.choices import Choices
from elicitation.statements.files.surveys import propose
from probabilities.files.answers import read_answers
from structure.files.study import read_structure
from tests.cast import owner_of
from tests.shared import ROOT
from tests.sized_study import SizedStudy
from validation.files.cases import read_cases
from validation.files.letters import read_letters
from validation.files.lexicon import read_lexicon
from validation.files.mapping import read_mapped_cases, read_mapping
from variables.files.rankings import read_rankings

TRIES = int(os.environ.get("DELPHINET_DAMAGE_TRIES", "150"))
SAMPLE = {p.name: p.read_bytes() for p in (ROOT / "docs/sample").iterdir()}
NETWORK = read_network(("network.csv", SAMPLE["network.csv"]))
MAPPING = (
    b"column,variable,value,state\nfall,Trauma,<1,no\nfall,Trauma,1 to 4,yes\nt,Tenderness,,\n"
)
PATIENTS = b"fall,t\n0,yes\n2,no\n,NA\n"
WIDE = b"Name,Ask about falls,Ask about pain\nA,7,9 - Agree\nB,Don't know,8\nC,2,3\n"
WORDS = [
    *("", " ", "0", "-1", "1e308", "1e999", "1e-320", "nan", "inf", "9" * 5000, "²", "٣", "1,5"),
    *("50%", "yes", "Trauma", "true", "null", "[]", "{}", "[" * 2000, '"', "\0", "\n", "\r"),
    *("|", "*", "(", "...", "=", "<", "\\ud800", "0000-00-00", "9999-12-31", "\ufeff", "İ"),
]
VALUES = [None, True, -1, 0, 10**30, 1e308, "", "x", "\0", "\ud800", [], [[]], {}, {"x": None}]


def damaged(content, chance):
    for _ in range(chance.randint(1, 2)):
        way, at = chance.randrange(8), chance.randrange(len(content) + 1)
        if way == 0:
            content = content[:at]
        elif way == 1 or content.startswith(b"PK"):
            content = content[:at] + chance.randbytes(1) + content[at + 1 :]
        elif way == 2:
            lines = content.splitlines(keepends=True)
            content = b"".join(lines[:1] + chance.choices(lines, k=len(lines)))
        else:
            pieces = re.split(rb"(, ?|\n| = )", content)
            pieces[chance.randrange(0, len(pieces), 2)] = chance.choice(WORDS).encode()
            content = b"".join(pieces)
    return content


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


def unzipped(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def saved(document):
    document.save(content := io.BytesIO())
    return content.getvalue()


def workbook():
    book = openpyxl.Workbook()
    for row in [("label", "phrase"), ("Fever = yes", "fever*"), (1.5, True)]:
        book.active.append(row)
    return saved(book)


def word_letter():
    document = docx.Document()
    document.add_paragraph("No fever.")
    return saved(document)


def read_study(source):
    folder = StudyFolder(source)
    structure = read_structure(folder)
    read_rankings(folder, structure.variables)
    for read in (read_answers, read_figures, read_impossible):
        read(folder, structure)


def in_study(source):
    read_study(("study.zip", zipped(SAMPLE | dict([source]))))


def survey(source):
    propose(source, Choices()).survey()


def mapped(patients=("p.csv", PATIENTS), mapping=("m.csv", MAPPING)):
    read_mapped_cases(patients, NETWORK, read_mapping(mapping, NETWORK))


READERS = {
    **{
        name: (in_study, SAMPLE[name])
        for name in ("study.toml", "variables.csv", "rankings.csv", "ratings.csv", "answers.csv")
    },
    "study.zip": (read_study, zipped(SAMPLE)),
    "table.xlsx": (read_table, workbook()),
    "statements.csv": (survey, SAMPLE["statements.csv"]),
    "survey.csv": (survey, WIDE),
    "cases.csv": (lambda source: read_cases(source, NETWORK), SAMPLE["cases.csv"]),
    "patients.csv": (mapped, PATIENTS),
    "mapping.csv": (lambda source: mapped(mapping=source), MAPPING),
    "percentages.csv": (lambda s: read_likelihoods(s, Unit.PERCENTAGES), TEMPLATE.encode()),
    "counts.csv": (lambda source: read_likelihoods(source, Unit.COUNTS), TEMPLATE.encode()),
    "lexicon.csv": (read_lexicon, SAMPLE["lexicon.csv"]),
    "letters.csv": (read_letters, SAMPLE["letters.csv"]),
    "letters.zip": (read_letters, zipped({"é 2024-03-01.txt": "Fever", "é 2024-04-01.txt": "No"})),
    "letter.docx": (read_letters, word_letter()),
}


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_file_is_read_or_refused_with_a_message(name):
    read, content = READERS[name]
    read((name, content))
    refused = 0
    for seed in range(TRIES // 5 if name.endswith("x") else TRIES):
        try:
            read((name, damaged(content, Random(seed))))
        except InputError as error:
            assert error.problems and all(error.problems)
            refused += 1
    assert refused


@pytest.mark.parametrize("value", ["9" * 5000, "[" * 2000], ids=["long", "deep"])
def test_a_setting_that_python_cannot_hold_is_refused(value):
    with pytest.raises(InputError, match=r"study\.toml: A value is too long"):
        in_study(("study.toml", f"quorum = {value}".encode()))


def with_a_wrong_value(archive, chance):
    holder = archive = copy.deepcopy(archive)
    while True:
        key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        inner = holder[key]
        if not (isinstance(inner, dict | list) and inner and chance.random() < 0.9):
            holder[key] = chance.choice(VALUES)
            return archive
        holder = inner


@pytest.fixture
def exported(db):
    sized = SizedStudy(panellists=3, candidates=3, kept=3)
    list(sized.steps())
    return unzipped(export_zip(sized.study)), owner_of(sized.study)


def test_a_wrong_shape_is_named_but_our_own_bug_is_not_blamed_on_the_file(exported, monkeypatch):
    files, by = exported
    archive = json.loads(files["study.json"])
    archive["round"][0]["people"][0]["answers"] = 7
    with pytest.raises(InputError, match=r"round 1: .*Expected `array`.*people\[0\]\.answers"):
        import_study(source=("s.zip", zipped(files | {"study.json": json.dumps(archive)})), by=by)
    archive = json.loads(files["study.json"])
    scored = next(each for each in archive["round"] if each["stage"] == "structure")
    scored["people"][0]["answers"][0][2] = [[]]
    with pytest.raises(InputError, match="Expected `int`"):
        import_study(source=("s.zip", zipped(files | {"study.json": json.dumps(archive)})), by=by)
    for bug, error in [(None, TypeError), (lambda study: study.misspelt, AttributeError)]:
        monkeypatch.setattr("elicitation.exchange.transfer.importing.tables_of", bug)
        with pytest.raises(error):
            import_study(source=("s.zip", zipped(files)), by=by)


def test_a_damaged_export_is_imported_or_refused_with_a_message(exported):
    files, by = exported
    assert import_study(source=("study.zip", zipped(files)), by=by).variables.count() >= 3
    archive = json.loads(files["study.json"])
    for seed in range(TRIES // 5):
        files["study.json"] = json.dumps(with_a_wrong_value(archive, Random(seed)))
        with suppress(InputError), transaction.atomic():
            import_study(source=("study.zip", zipped(files)), by=by)
            transaction.set_rollback(True)
