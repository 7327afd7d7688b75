"""Statements' figures and rules in words."""

from fractions import Fraction

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from elicitation.maths.settings import MethodSettings
from elicitation.statements.maths import RAND, Finding, RatingSummary, Scale


def number(value: Fraction | None) -> str:
    return "" if value is None else number_format(f"{round(float(value), 2):g}")


def percent(share: Fraction | None) -> str:
    return "" if share is None else number_format(f"{round(float(share) * 100, 1):g}") + "%"


def decision(figures: RatingSummary) -> str:
    if figures.disagreement:
        return _("Uncertain: the panel is split")
    return finding(figures.verdict)


def finding(verdict: Finding) -> str:
    return {
        Finding.APPROPRIATE: _("Appropriate"),
        Finding.INAPPROPRIATE: _("Inappropriate"),
        Finding.ACCEPTED: _("Accepted"),
        Finding.REJECTED: _("Rejected"),
        Finding.UNCERTAIN: _("Uncertain"),
    }[verdict]


def key_figures(figures: RatingSummary) -> tuple[tuple[str, str], ...]:
    """Those that decide the verdict."""
    if figures.p30 is None or figures.p70 is None:
        return ()
    if figures.scale != RAND:
        return (
            (_("High end"), percent(figures.share_high)),
            (_("Low end"), percent(figures.share_low)),
        )
    return (
        (_("Median"), number(figures.median)),
        (_("IPR"), number(figures.p70 - figures.p30)),
        (_("Split above"), number(figures.ipras)),
    )


def plainly(figures: RatingSummary) -> str:
    if not figures.n:
        return _("Its figures are hidden, as they could point at someone.")
    return ngettext(
        "%(median)s was the only rating.",
        "%(median)s was the middle of %(count)s ratings.",
        figures.n,
    ) % {
        "count": figures.n,
        "median": number(figures.median),
    }


def rule(scale: Scale, method: MethodSettings) -> str:
    if scale == RAND:
        return _(
            "RAND/UCLA rule: the panel is split when the IPR (P70 − P30) is over the IPRAS. "
            "Otherwise a median of %(high)g or more is appropriate, and one under %(low)g "
            "inappropriate."
        ) % {"high": method.appropriate_median, "low": method.inappropriate_median}
    band = scale.band(method)
    return _(
        "Percent agreement: accepted when at least %(percent)g%% %(base)s chose the high end "
        "(%(high)s), and rejected when as many chose the low end (%(low)s)."
    ) % {
        "percent": method.statement_percent,
        "base": _("of those who replied, including “don't know”,")
        if method.statement_counts_unsure
        else _("of those who gave a rating"),
        "high": ", ".join(map(str, scale.scores[-band:])),
        "low": ", ".join(map(str, scale.scores[:band])),
    }
