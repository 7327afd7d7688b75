"""How a variable's figures are shown: which states, in what unit, and in what words."""

import math
import re

from variables.maths.definitions import Category, Definition, Kind
from variables.maths.states import counted_state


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


def names_a_scale(unit: str) -> bool:
    """As "0 (none) to 10 (worst)" and "NRS 0–10" do, where "weeks" and "10^9/L" do not."""
    return bool(re.search(r"\d.*\bto\b.*\d|(?<![\w^])\d+\s*[-–]\s*\d", unit))
