"""The JSON that rounds keep is read through the classes in each app's `stored.py`."""

import re
from pathlib import Path

import pytest

from elicitation.statements.stored import StatementPayload, StatementsContext, StatementsSnapshot
from elicitation.stored import BallotSnapshot
from structure.stored import StructureSnapshot
from variables.stored import VariablePayload, VariablesContext, VariablesSnapshot

ROOT = Path(__file__).parents[1]
APPS = ("elicitation", "variables", "structure", "probabilities", "bnbuild", "validation")
FIELD = "(?:context|payload|snapshot)"
IN_PYTHON = re.compile(
    rf"""\.{FIELD}(?:\ or\ \{{\}}\))?(?:\[|\.get\()  # row.payload["name"]
    | ["']\ (?:not\ )?in\ \(?[\w.]+\.{FIELD}\b  # "name" in row.payload
    | \b{FIELD}__(?!isnull)[a-z]  # filter(payload__name=...)
    """,
    re.VERBOSE,
)
IN_TEMPLATES = re.compile(rf"\.{FIELD}\.\w")


def test_only_stored_modules_look_up_raw_keys():
    modules = (path for app in APPS for path in (ROOT / app).rglob("*.py"))
    sources = [(p, IN_PYTHON) for p in modules if not {"stored.py", "migrations"} & set(p.parts)]
    sources += [(path, IN_TEMPLATES) for path in (ROOT / "templates").rglob("*.html")]
    found = [
        f"{path.relative_to(ROOT)}:{number}"
        for path, pattern in sources
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if pattern.search(line)
    ]
    assert found == []


ASKED = {"id": 1, "title": "T", "question": "Q", "low": 1, "high": 3}
KEPT = {"status": "fixed", "kept": True}


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        (VariablesContext, {"takes_suggestions": True}),
        (VariablesContext, {"takes_suggestions": False, "fixed_by_merge": [], "relabelled": True}),
        (VariablePayload, {}),
        (VariablePayload, {"question": "", "unit": "", "fixed": None}),
        (VariablePayload, {"question": "Age?", "unit": "y", "fixed": "risk", "set_aside": False}),
        (VariablesSnapshot, {"suggestions": {}}),
        (VariablesSnapshot, {"suggestions": {"age": "1.1"}, "version": 2}),
        (StructureSnapshot, {"cells": {"1.1_2.1": KEPT | {"counts": [0, 0, 1, 4]}}}),
        (StructureSnapshot, {"cells": {"1.1_2.1": KEPT | {"place": None}}, "version": 2}),
        (StatementsContext, {}),
        (StatementsContext, {"imported": "ab12", "added": []}),
        (
            StatementPayload,
            {"statement": 2, "note": "", "list": ASKED | {"low_label": "", "high_label": ""}},
        ),
        (StatementsSnapshot, {"statements": {"s2v1": {"counts": [0, 1, 4], "unsure": 0}}}),
        (StatementsSnapshot, {"statements": {"s2v1": {"verdict": "uncertain"}}}),
        (BallotSnapshot, {"counts": {"1.1": [1, 4]}, "verdicts": {}}),
    ],
)
def test_what_is_read_is_written_back_unchanged(kind, data):
    assert kind.read(data).as_json() == data
