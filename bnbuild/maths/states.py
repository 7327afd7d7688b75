"""Matching a typed value to one of a variable's states."""

from decimal import Decimal, InvalidOperation

from bnbuild.maths.network import Node
from elicitation.errors import InputError, quoted
from elicitation.maths.names import name_key

LISTED = 12


def find_state(node: Node, typed: str) -> int | None:
    """By exact spelling, then ignoring case, then as a number: spreadsheets turn 1 into 1.0."""
    for key in (str, name_key, _number):
        if (wanted := key(typed)) is None:
            continue
        matches = [index for index, state in enumerate(node.states) if key(state) == wanted]
        if len(matches) > 1:
            either = " or ".join(f"“{node.states[index]}”" for index in matches)
            raise InputError(f"For “{node.name}”, “{typed}” could mean {either}.")
        if matches:
            return matches[0]
    return None


def unknown_state(node: Node, typed: str) -> str:
    states = quoted(node.states[:LISTED])
    end = "…" if len(node.states) > LISTED else "."
    return f"“{node.name}” has no state “{typed}”. Its states are {states}{end}"


def _number(text: str) -> Decimal | None:
    # “1,000” may be one or a thousand, so it matches only as text.
    plain = text if len(text.partition(",")[2]) == 3 else text.replace(",", ".")
    try:
        number = Decimal(plain)
    except InvalidOperation:
        return None
    return number if number.is_finite() and "_" not in text else None
