"""Whether a variable's definition makes sense."""

import math
import unicodedata
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from elicitation.maths.names import name_key
from variables.maths.definitions import Category, Definition, Kind

RANKED_MODELS = ("ranked", "wmean", "wmin", "wmax", "mixminmax")
MODELS = ("noisy-or", "logistic", *RANKED_MODELS, "table")

MAX_VARIABLES = 1000
MAX_STATES = 50
MAX_NAME = 200
MAX_UNIT = 50
MAX_TEXT = 1000


def problems(definition: Definition) -> list[str]:
    """A sentence per fault. The caller says where the definition came from."""
    return [
        *_name_problems("The name", definition.name),
        *_state_problems(definition),
        *_model_problems(definition),
        *_cut_point_problems(definition),
        *_wording_problems(definition),
    ]


def name_taken(name: str) -> str:
    return f"The study already has a variable called “{name}”."


def _name_problems(what: str, name: str) -> Iterator[str]:
    if not name.strip():
        yield f"{what} is blank."
    if len(name) > MAX_NAME:
        yield f"{what} is longer than {MAX_NAME} characters."
    if any(unicodedata.category(character) == "Cc" for character in name):
        yield f"{what} holds a line break or another control character."


def _state_problems(definition: Definition) -> Iterator[str]:
    count = len(definition.states)
    if definition.kind is Kind.BINARY and count != 2:
        yield f"A binary variable has 2 states, not {count}."
    elif not 2 <= count <= MAX_STATES:
        yield f"A {definition.kind} variable has 2 to {MAX_STATES} states, not {count}."
    elif not 0 <= definition.normal < count:
        yield "The normal state must be one of the states."
    if definition.counted is not None and (count != 2 or definition.kind is not Kind.BINARY):
        yield "Only a binary variable has a counted state."
    elif definition.counted not in (None, 0, 1):
        yield "The counted state must be one of the states."
    if definition.category is Category.TREATMENT and definition.kind is not Kind.BINARY:
        yield "A treatment must be binary: each case improves or does not."
    for number, state in enumerate(definition.states[:MAX_STATES], 1):
        yield from _name_problems(f"State {number}", state)
    spelling = {name_key(state): state for state in definition.states}
    for key, times in Counter(map(name_key, definition.states)).items():
        if key and times > 1:
            yield f"The state “{spelling[key]}” is listed more than once."


def _model_problems(definition: Definition) -> Iterator[str]:
    if definition.model and definition.model not in MODELS:
        yield f"The model must be blank or one of {', '.join(MODELS)}, not “{definition.model}”."
    if definition.model in RANKED_MODELS and definition.kind is not Kind.RANKED:
        yield f"The model “{definition.model}” is only for ranked variables."


def _cut_point_problems(definition: Definition) -> Iterator[str]:
    points, count = definition.cut_points, len(definition.states)
    if not points:
        return
    if definition.kind is not Kind.RANKED:
        yield "Only a ranked variable has cut-points."
    elif len(points) != count + 1:
        yield f"{count} states need {count + 1} cut-points, with both ends, not {len(points)}."
    if not all(map(math.isfinite, points)) or any(a >= b for a, b in pairwise(points)):
        yield "Each cut-point must be a number larger than the one before."


def _wording_problems(definition: Definition) -> Iterator[str]:
    phrases, count = definition.phrases, len(definition.states)
    if phrases and (len(phrases) != count or not all(map(str.strip, phrases))):
        yield f"Give one phrase for each of the {count} states, or none."
    if any("|" in text for text in (*definition.states, *phrases)):
        yield "A state or phrase cannot hold “|”, which separates them in files."
    if any(len(text) > MAX_TEXT for text in (definition.question, *phrases)):
        yield f"The question or a phrase is longer than {MAX_TEXT:,} characters."
    if len(definition.unit) > MAX_UNIT:
        yield f"The unit is longer than {MAX_UNIT} characters."
