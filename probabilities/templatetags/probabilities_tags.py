"""Stage 3's wording, for templates."""

from collections.abc import Sequence, Sized
from typing import Any

from django import template
from django.utils.translation import get_language

from probabilities import wording
from probabilities.maths.axis import Axis
from probabilities.maths.feedback import FittedShare
from probabilities.maths.summary import AnswerSpread
from variables.maths.states import is_yes

register = template.Library()
register.filter(wording.state_name)
register.filter(wording.rounded_frequency)
register.filter(is_yes)


@register.filter
def among(figure: AnswerSpread | FittedShare, figures: Sized) -> dict[str, str]:
    """The words for one of a question's figures."""
    return wording.named_words(figure, is_alone=len(figures) == 1)


@register.simple_tag
def ratio_joiners() -> str:
    return "|".join(wording.notation(str(get_language())).joiners)


@register.inclusion_tag("probabilities/scale.html")
def odds_scale(
    figure: float | None = None,
    low: float | None = None,
    high: float | None = None,
    own: float | None = None,
    dots: Sequence[float] = (),
    axis: Axis | None = None,
    labels: bool = True,
) -> dict[str, Any]:
    """Draws percentages: `figure` as a line, `low` to `high` as a band, and `own` as a ring.

    Screen readers skip the drawing, so give the figures in words beside it.
    """
    given = {"figure": figure, "low": low, "high": high, "own": own}
    marks = {name: percent for name, percent in given.items() if percent is not None}
    scale = axis or Axis.covering([*marks.values(), *dots])

    def x(percent: float) -> str:
        return f"{scale.place(percent):.1f}%"

    return {name: x(percent) for name, percent in marks.items()} | {
        "dots": [*map(x, sorted(dots))],
        "ticks": [*map(x, scale.ticks)],
        "labels": [*map(wording.frequency, scale.labelled)] if labels else [],
    }


@register.inclusion_tag("probabilities/scale.html")
def value_scale(spread: AnswerSpread, ends: tuple[float, float]) -> dict[str, Any]:
    """As `odds_scale`, for a ranked variable's most likely value, in its own unit."""
    start, end = ends
    marks = {"figure": spread.median, "low": spread.p10, "high": spread.p90}
    return {name: f"{100 * (at - start) / (end - start):.1f}%" for name, at in marks.items()} | {
        "ticks": ["0%", "50%", "100%"],
        "labels": [wording.number(at) for at in (start, (start + end) / 2, end)],
    }
