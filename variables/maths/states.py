"""Telling one list of states from another, and what their names say."""

import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from elicitation.maths.names import name_key
from variables.maths.definitions import Category, Definition, Kind

DIGEST_LENGTH = 12
AFFIRMATIVE = ("yes", "present", "true")
# By language, the spellings of "yes", and of "no".
YES_AND_NO = {"en": (("yes",), ("no",)), "nl": (("ja",), ("nee",)), "es": (("sí", "si"), ("no",))}
NEGATIVE = re.compile(
    r"none|false|absent|negative|normal|not?([ _].+)?|nee|geen|afwezig|ausente|ningun[oa]",
    re.IGNORECASE,
)
# How the name of a treatment's good outcome begins.
_IMPROVING = (
    *("improv", "better", "benefit", "cure", "effective", "heal"),
    *("recover", "relie", "remission", "resol", "respon", "success"),
)
# First words that name the lack of something, the plainest first.
_ABSENCE = (
    *("normal", "no", "none", "absent", "negative", "false"),
    *("never", "nil", "not", "without", "0"),
    *("normaal", "nee", "geen", "afwezig", "ausente", "ninguno", "ninguna"),
)


def digest(*content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:DIGEST_LENGTH]


@lru_cache(maxsize=4096)
def states_digest(kind: str, states: tuple[str, ...], cut_points: tuple[float, ...]) -> str:
    """Equal where an answer reads the same. Answers list their shares in the states' order."""
    return digest(kind == Kind.RANKED, [*map(name_key, states)], [*map(float, cut_points)])


def only_renames_states(before: Definition, after: Definition) -> bool:
    """Whether each state could be the one that stood in its place, in other words."""
    old, new = ([*map(name_key, each.states)] for each in (before, after))
    return (
        len(old) == len(new)
        and old != new
        and (before.kind is Kind.RANKED) == (after.kind is Kind.RANKED)
        and before.cut_points == after.cut_points
        and all(was == now or now not in old for was, now in zip(old, new, strict=True))
    )


def suggested_normal(states: Sequence[str]) -> int | None:
    """The place of the state whose name says that nothing is wrong, if one does."""
    names = [*map(name_key, states)]
    first_words = [name.partition(" ")[0] for name in names]
    for words in (names, first_words):
        for word in _ABSENCE:
            if word in words:
                return words.index(word)
    return None


def is_yes(state: str) -> bool:
    return any(name_key(state) in yes for yes, _no in YES_AND_NO.values())


def yes_among(states: Sequence[str], language: str) -> int | None:
    """The place of "yes", if the states are "yes" and "no" in that language or in English."""
    names = [*map(name_key, states)]
    for yes, no in (YES_AND_NO[code] for code in (language, "en") if code in YES_AND_NO):
        for place in (0, 1) if len(names) == 2 else ():
            if names[place] in yes and names[1 - place] in no:
                return place
    return None


def is_affirmative(state: str) -> bool:
    return is_yes(state) or state.casefold() in AFFIRMATIVE


def affirmed_state(states: Sequence[str]) -> str | None:
    """Of two states, the one that means "has it", where their names say so."""
    if len(states) != 2:
        return None
    affirmed = [state for state in states if is_affirmative(state)]
    affirmed = affirmed or [state for state in states if not NEGATIVE.fullmatch(state)]
    return affirmed[0] if len(affirmed) == 1 else None


def counted_state(variable: Definition) -> int:
    """Of two states, the one whose cases are counted. The rest are in the other."""
    if variable.counted is not None:
        return variable.counted
    is_treatment = variable.category is Category.TREATMENT
    if not is_treatment and (state := affirmed_state(variable.states)):
        return variable.states.index(state)
    return counted_among(variable.states)


def counting_yes(variable: Definition) -> Definition:
    """Names "ja" of "ja|nee" as counted, where a treatment would otherwise go by their order.

    It is for states that are newly entered. Those already stored keep what their answers counted.
    """
    states, is_open = variable.states, variable.counted is None and variable.kind is Kind.BINARY
    if is_open and len(states) == 2 and is_yes(states[0]) and counted_among(states) != 0:
        return replace(variable, counted=0)
    return variable


def counted_among(states: Sequence[str]) -> int:
    """By order, as for a treatment that names none: stored answers put improving in this state."""
    return 0 if states[0].casefold() == "yes" else 1


def improving_state(states: Sequence[str]) -> int | None:
    """Of a treatment's two states, the place of the one whose name says that patients improve."""
    names = [state.casefold() for state in states]
    good = [
        i for i, name in enumerate(names) if is_affirmative(name) or name.startswith(_IMPROVING)
    ]
    return good[0] if len(states) == 2 and len(good) == 1 else None
