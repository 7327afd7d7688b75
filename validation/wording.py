"""Probabilities, intervals and p-values in a clinician's words."""

import math
from collections.abc import Callable

from django.utils.translation import gettext as _

from elicitation.documents.blocks import shown
from validation.maths.accuracy.evaluation import Metrics

RAREST = 1e-6
SMALL = 0.0095  # Below this, a figure is given as "1 in N".


def percent(share: float | None) -> str:
    """Near either end it keeps more figures, so that nearly always does not read as always."""
    if share is None:
        return shown(None)
    return f"{100 * share:.6g}%" if 0.9995 <= share < 1 else f"{shown(100.0 * share)}%"


def p_value(p: float) -> str:
    return shown(p) if p > 1e-300 else "< 1e-300"


def with_interval(figures: Metrics, name: str, form: Callable[[float], str] = shown) -> str:
    """A figure and its 95% interval as text, or the reason that there is no figure."""
    if figures[name] is None:
        return str(figures.get("reasons", {}).get(name, shown(None)))
    low, high = figures.get(f"{name}_low"), figures.get(f"{name}_high")
    if low is None or high is None:
        return form(figures[name])
    return f"{form(figures[name])} ({form(low)} to {form(high)})"


def chance_text(p: float) -> str:
    """A probability as a frequency, never rounded to none or all unless it is certain."""
    if p <= 0:
        return _("ruled out")
    if p >= 1:
        return _("certain")
    if p < RAREST or p >= 0.995:
        return _frequency(p)
    return _("about %(frequency)s") % {"frequency": _frequency(p)}


def reads_as_over(p: float, limit: float) -> bool:
    """Whether `p`, rounded as `chance_text` gives it, is still above `limit`."""
    shown = 1 / _one_in(p) if p < SMALL else round(p, 2)
    return round(shown, 12) > round(limit, 12)


def interval_text(low: float, high: float) -> str:
    if low >= SMALL and high < 0.995:
        ends = f"{100 * low:.0f}", _frequency(high)
    else:
        ends = _frequency(low), _frequency(high)
    if _frequency(low) == _frequency(high):
        return ends[1]
    return _("%(low)s to %(high)s") % {"low": ends[0], "high": ends[1]}


def benefit_text(difference: float) -> str:
    points = round(100 * difference)
    if points == 0:
        return _("About the same as usual care")
    more = _("%(n)s more in 100 than usual care")
    return (more if points > 0 else _("%(n)s fewer in 100 than usual care")) % {"n": abs(points)}


def benefit_interval_text(low: float, high: float) -> str:
    def end(difference: float) -> str:
        points = round(100 * difference)
        return (_("%(n)s fewer") if points < 0 else _("%(n)s more")) % {"n": abs(points)}

    return _("%(low)s to %(high)s") % {"low": end(low), "high": end(high)}


def support_text(support: float) -> str:
    if math.isnan(support):
        return "n/a"
    size = "∞" if math.isinf(support) else f"{abs(support):.1f}"
    return size if size == "0.0" else ("+" if support > 0 else "\N{MINUS SIGN}") + size


def listed(words: list[str]) -> str:
    if len(words) == 1:
        return words[0]
    return _("%(others)s and %(last)s") % {"others": ", ".join(words[:-1]), "last": words[-1]}


def _one_in(p: float) -> float:
    return float(f"{1 / p:.2g}")


def _frequency(p: float) -> str:
    if p < RAREST:
        return _("under 1 in a million")
    if p < SMALL:
        return _("1 in %(n)s") % {"n": f"{_one_in(p):,.0f}"}
    if p >= 0.995:
        return _("over 99 in 100")
    return _("%(n)s in 100") % {"n": f"{100 * p:.0f}"}
