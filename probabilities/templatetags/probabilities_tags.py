"""Stage 3's wording, for templates."""

from collections.abc import Iterable, Mapping, Sequence, Sized
from functools import cache
from html import escape
from itertools import cycle

from django import template
from django.utils.safestring import mark_safe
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


@register.simple_tag
def odds_scale(
    figure: float | None = None,
    low: float | None = None,
    high: float | None = None,
    own: float | None = None,
    dots: Sequence[float] = (),
    axis: Axis | None = None,
    labels: bool = True,
) -> str:
    """Draws percentages: `figure` as a line, `low` to `high` as a band, and `own` as a ring.

    Screen readers skip the drawing, so give the figures in words beside it.
    """
    given = {"figure": figure, "low": low, "high": high, "own": own}
    marks = {name: percent for name, percent in given.items() if percent is not None}
    scale = axis or Axis.covering([*marks.values(), *dots])

    ticks, words = _axis(scale, get_language())
    places = {name: scale.place(percent) for name, percent in marks.items()}
    return _scale(places, ticks, words if labels else (), map(scale.place, sorted(dots)))


@cache
def _axis(axis: Axis, language: str) -> tuple[list[float], list[str]]:
    return [*map(axis.place, axis.ticks)], [*map(wording.frequency, axis.labelled)]


@register.simple_tag
def value_scale(spread: AnswerSpread, ends: tuple[float, float]) -> str:
    """As `odds_scale`, for a ranked variable's most likely value, in its own unit."""
    start, end = ends
    marks = {"figure": spread.median, "low": spread.p10, "high": spread.p90}
    places = {name: 100 * (at - start) / (end - start) for name, at in marks.items()}
    labels = [wording.number(at) for at in (start, (start + end) / 2, end)]
    return _scale(places, (0, 50, 100), labels, ())


def _scale(
    marks: Mapping[str, float], ticks: Iterable[float], labels: Iterable[str], dots: Iterable[float]
) -> str:
    """Places run from 0 to 100. A page has hundreds of these, too many for a template."""
    line = '<line class="{}" x1="{:.1f}%" x2="{:.1f}%" y1="{}%" y2="{}%"/>'.format
    circle = '<circle class="{}" cx="{:.1f}%" cy="{}%" r="{}em"/>'.format
    shapes = [line("axis", 0, 100, 50, 50), *(line("axis", x, x, 35, 65) for x in ticks)]
    if marks.keys() >= {"low", "high"}:
        shapes.append(line("interval", marks["low"], marks["high"], 50, 50))
    shapes += (circle("dot", x, y, 0.22) for x, y in zip(dots, cycle((50, 25, 75))))
    if "figure" in marks:
        shapes.append(line("mark", marks["figure"], marks["figure"], 0, 100))
    if "own" in marks:
        shapes.append(circle("ring", marks["own"], 50, 0.38))
    words = "".join(f"<span>{escape(label)}</span>" for label in labels)
    drawn = f"<svg>{''.join(shapes)}</svg>" + (words and f"<div>{words}</div>")
    return mark_safe(f'<div class="odds-scale" aria-hidden="true">{drawn}</div>')
