"""How a variable's figures are shown: which states, and in what unit."""

import math
import re

from variables.maths.definitions import Category, Definition, Kind
from variables.maths.states import counted_state

# Results keep these in English, and `probabilities.wording` translates them.
IMPROVE = "improve"
OUT_OF = "out of "


def shown_states(variable: Definition) -> dict[int, str]:
    """The states whose shares tell the whole answer."""
    if variable.kind is not Kind.BINARY:
        return dict(enumerate(variable.states))
    state = counted_state(variable)
    return {state: IMPROVE if variable.category is Category.TREATMENT else variable.states[state]}


def unit_of(variable: Definition) -> str:
    """What follows a figure, as in "4 weeks" or "4 out of 10"."""
    if not (cuts := variable.cut_points):
        return f"{OUT_OF}100"
    if names_a_scale(variable.unit):
        return f"{OUT_OF}{max(cuts):.12g}" if min(cuts) >= 0 else ""
    return variable.unit


def one_in(percent: float) -> int:
    """The N of "1 in N". A share kept to six decimals stands for the roundest N that gives it."""
    exact = 100 / max(percent, 1e-12)
    rounded = (float(f"{exact:.{digits}g}") for digits in range(1, 5))
    count = next((n for n in rounded if abs(round(100 / n, 6) - percent) < 1e-11), exact)
    return math.floor(count + 0.5)


def names_a_scale(unit: str) -> bool:
    """As "0 (none) to 10 (worst)" and "NRS 0–10" do, where "weeks" and "10^9/L" do not."""
    return bool(re.search(r"\d.*\b(to|tot|a|al|hasta)\b.*\d|(?<![\w^])\d+\s*[-–]\s*\d", unit))
