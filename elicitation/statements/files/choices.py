"""What a researcher has decided about a file of ratings. The file must settle the rest."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from elicitation.errors import InputError
from elicitation.maths.settings import MethodSettings
from elicitation.statements.files.cells import BLANK, UNSURE, Meaning
from elicitation.statements.maths import Scale

MAX_ROUND = 10_000


@dataclass(frozen=True)
class Choices:
    """In study.toml, each is a key that starts with `statement_`."""

    scale: Scale | None = None
    sheet: str | None = None
    columns: list[str] | None = None
    wording: Mapping[str, str] = field(default_factory=dict)  # By column.
    codes: Mapping[str, Meaning] = field(default_factory=dict)  # By what a cell holds.
    round_column: str | None = None  # Blank if there is none.
    # By what the round column holds, or by column where there is no such column.
    rounds: Mapping[str, int] = field(default_factory=dict)
    skip_rows: list[int] = field(default_factory=list)
    keep_rows: list[int] = field(default_factory=list)


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_whole(value: Any) -> bool:
    return type(value) is int and value >= 0


def _list_of(check: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and all(map(check, value))


def _table_of(check: Callable[[Any], bool]) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, dict) and all(map(check, value.values()))


# For each key, its check and an example.
_FORMS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "statement_sheet": (_is_text, '"Round 1"'),
    "statement_columns": (_list_of(_is_text), '["Q1", "Q2"]'),
    "statement_wording": (_table_of(_is_text), '{ "Q1" = "Stay active" }'),
    "statement_codes": (
        _table_of(lambda value: _is_whole(value) or value in (UNSURE, BLANK)),
        f'{{ "Agree" = 4, "9" = "{UNSURE}", "99" = "{BLANK}" }}',
    ),
    "statement_round_column": (_is_text, '"Wave"'),
    "statement_rounds": (
        _table_of(lambda value: _is_whole(value) and 0 < value <= MAX_ROUND),
        '{ "spring" = 1, "autumn" = 2 }',
    ),
    "statement_skip_rows": (_list_of(_is_whole), "[4, 17]"),
    "statement_keep_rows": (_list_of(_is_whole), "[4, 17]"),
}


def scale_set_in(settings: MethodSettings) -> Scale | None:
    high = settings.statement_scale_high
    return Scale(settings.statement_scale_low, high) if high else None


def choices_in(values: Mapping[str, Any], settings: MethodSettings) -> Choices:
    """From a study folder's `survey`."""
    if wrong := [key for key, value in values.items() if not _FORMS[key][0](value)]:
        raise InputError(*(f"study.toml: {key} must be like {_FORMS[key][1]}." for key in wrong))
    named = {key.removeprefix("statement_"): value for key, value in values.items()}
    return Choices(scale=scale_set_in(settings), **named)
