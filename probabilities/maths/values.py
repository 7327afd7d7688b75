"""An answer as a page sends it and the site stores it, in the panellist's own figures.

It is `{"shares": [percent, …]}`, `{"range": [most likely, low, high]}` or `{"never": true}`.
"""

import math
from typing import Any

from elicitation.errors import InputError
from probabilities.maths.answers import NeverOffer, Range, Shares
from probabilities.maths.ranges import range_from_units
from probabilities.maths.shares import shares_from_percents
from probabilities.maths.wording import counted_state, names_a_scale
from variables.maths.definitions import Category, Definition, Kind

LARGEST = 1e15  # JSON can carry whole numbers that no float holds.


def read_value(variable: Definition, value: Any) -> Shares | Range | NeverOffer:
    match list(value.items()) if isinstance(value, dict) else None:
        case [("shares", list(percents))]:
            return shares_from_percents(variable, _numbers(percents))
        case [("range", [most_likely, low, high])]:
            return range_from_units(variable, *_numbers([most_likely, low, high]))
        case [("never", True)] if variable.category is Category.TREATMENT:
            return NeverOffer()
        case [("never", True)]:
            raise InputError(f"“{variable.name}” is not a treatment, so it needs a figure.")
    raise InputError("An answer needs a share for each state, or a most likely value and a range.")


def describe_value(variable: Definition, value: dict[str, Any]) -> str:
    if "never" in value:
        return "I would never offer this"
    if "range" in value:
        most_likely, low, high = (f"{figure:.12g}" for figure in value["range"])
        measure = f"{most_likely} {unit_of(variable)}".strip()
        return f"Most likely {measure}; 8 in 10 from {low} to {high}"
    shown = shown_states(variable).items()
    return "\n".join(f"{name}: {frequency(value['shares'][state])}" for state, name in shown)


def shown_states(variable: Definition) -> dict[int, str]:
    """The states whose shares tell the whole answer."""
    if variable.kind is not Kind.BINARY:
        return dict(enumerate(variable.states))
    state = counted_state(variable)
    return {state: "improve" if variable.category is Category.TREATMENT else variable.states[state]}


def unit_of(variable: Definition) -> str:
    """What follows a figure, as in "4 weeks" or "4 out of 10"."""
    if not (cuts := variable.cut_points):
        return "out of 100"
    if names_a_scale(variable.unit):
        return f"out of {max(cuts):.12g}" if min(cuts) >= 0 else ""
    return variable.unit


def frequency(percent: float) -> str:
    """A share of 100 in words. A bare 0 or 100 is a bound. static/js/figures/text.js agrees."""
    if percent == 0:
        return "under 1 in 1,000"
    if percent == 100:
        return "over 999 in 1,000"
    if percent < 1:
        return f"1 in {_one_in(percent):,}"
    if percent > 99:
        return f"all but {frequency(round(100 - percent, 10))}"
    return f"{math.floor(10 * percent + 0.5) / 10:g} in 100"


def _one_in(percent: float) -> int:
    """The N of "1 in N". A share kept to six decimals stands for the roundest N that gives it."""
    exact = 100 / max(percent, 1e-12)
    rounded = (float(f"{exact:.{digits}g}") for digits in range(1, 5))
    count = next((n for n in rounded if abs(round(100 / n, 6) - percent) < 1e-11), exact)
    return math.floor(count + 0.5)


def _numbers(values: list[Any]) -> list[float]:
    if not all(type(value) in (int, float) and abs(value) < LARGEST for value in values):
        raise InputError("A figure is missing, or is not a number.")
    return values
