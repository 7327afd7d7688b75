"""A released round's figures, to show beside the same items in a later one."""

from django.utils.translation import gettext as _

from elicitation.models import Round
from elicitation.rounds.sheet import Spread
from variables.answers import order_key
from variables.results import Figures, results_of
from variables.wording import LISTS


def spreads_of(round_: Round) -> dict[str, Spread]:
    results = results_of(round_.study, up_to=round_)
    spreads = {
        result.variable.key: _placements(result.figures)
        for result in results
        if result.figures.people >= round_.smallest_group
    }
    ranked = [result for result in results if result.figures.score is not None]
    for category in LISTS:
        if names := [r.variable.name for r in ranked if r.figures.category == category]:
            lines = (f"{position}. {name}" for position, name in enumerate(names, 1))
            spreads[order_key(category)] = Spread("\n".join(lines))
    return spreads


def _placements(figures: Figures) -> Spread:
    bars = [(str(words.one), count) for words, count in figures.spread]
    if figures.unplaced:
        bars.append((_("In no list"), figures.unplaced))
    most = max(count for _label, count in bars)
    facts = {"count": most, "people": figures.people}
    commonest = (
        _("%(list)s (%(count)s of %(people)s)") % (facts | {"list": label})
        for label, count in bars
        if count == most
    )
    return Spread("; ".join(commonest), tuple(bars))
