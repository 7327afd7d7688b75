"""A question as a sheet prints it, and a number of patients as people write it there."""

import re
from typing import Any

from elicitation.files.rows import Row
from probabilities.maths.answers import Question
from probabilities.maths.questions import label, question_text
from probabilities.maths.values import shown_states
from structure.maths.graph import Structure
from variables.maths.definitions import Category, Kind

_RATIO = re.compile(
    r"(?P<some>.+?) ?(?:in|out of|of|per|/|⁄) ?"
    r"(?P<all>[1-9](?:\d{0,8}|\d{0,2}(?:[,. '’]\d{3}){1,2}))",
    re.IGNORECASE,
)


def share_in(row: Row, column: str) -> float:
    """Patients out of 100, from "5", "0,5", "5%", "1/1000" or "1 in 75,000"."""
    text = " ".join(row.filled(column).split())
    if ratio := _RATIO.fullmatch(text):
        patients = int(re.sub(r"\D", "", ratio["all"]))
        share = round(100 * row.parse_number(column, ratio["some"]) / patients, 10)
    else:
        share = row.parse_number(column, text.removesuffix("%").rstrip())
    if not 0 <= share <= 100:
        raise row.error(f"A number out of 100 is from 0 to 100, not {text}.")
    return share


def on_paper(
    structure: Structure, question: Question, population: str, improvement: str, cases: str = ""
) -> dict[str, Any]:
    variable = structure[question.variable]
    return {
        "label": label(structure, question),
        "text": question_text(structure, question, population, improvement, cases),
        "clarification": variable.question,
        "states": [] if variable.kind is Kind.RANKED else list(shown_states(variable).values()),
        "is_treatment": variable.category is Category.TREATMENT,
    }
