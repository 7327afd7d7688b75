"""Why the network says what it does: a heat map, and a few sentences."""

import math
from bisect import bisect
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from django.utils.translation import gettext as _

from validation.explorer.queries.probabilities import Chance
from validation.explorer.wording import listed, support_text
from validation.maths.support import SLIGHT, Support

# In log₁₀: likelihood ratios of about 1.25, 3 and 10.
LEVELS = (SLIGHT, 0.5, 1.0)
NAMED = 3


@dataclass(frozen=True)
class Cell:
    level: int  # From −3, strongly opposes, to 3.
    text: str


def heat_map(
    support: Support,
    labels: Mapping[str, str],
    chances: Sequence[Chance],
    *,
    alone: bool,
    numbers: bool,
) -> list[tuple[str, list[Cell]]]:
    tables = support.alone if alone else support.given_others
    return [
        (labels[name], [_cell(tables[c.variable][row, c.state], numbers=numbers) for c in chances])
        for row, name in enumerate(support.findings)
    ]


def sentences(
    support: Support, labels: Mapping[str, str], chances: Sequence[Chance]
) -> Iterator[str]:
    leader = leading(chances)
    opening = _("The likeliest is %(name)s: %(now)s (before the findings, %(before)s).") % _say(
        leader
    )
    yield " ".join([opening, *_drivers(support, labels, leader)])
    risen = [
        c for c in chances if c.present and c.now > max(2 * c.before, 0.01) and c is not leader
    ]
    if risen:
        riser = max(risen, key=lambda chance: chance.now / chance.before)
        opening = _("%(name)s has risen from %(before)s to %(now)s.") % _say(riser)
        yield " ".join([opening, *_drivers(support, labels, riser)])


def leading(chances: Sequence[Chance]) -> Chance:
    return max(chances, key=lambda chance: (chance.present, chance.now))


def _say(chance: Chance) -> dict[str, str]:
    return {"name": chance.label, "now": chance.text, "before": chance.before_text}


def _drivers(support: Support, labels: Mapping[str, str], chance: Chance) -> Iterator[str]:
    weights = support.given_others[chance.variable][:, chance.state]
    for sign, text in ((1, _("For it: %(findings)s.")), (-1, _("Against it: %(findings)s."))):
        rows = [row for row in (-sign * weights).argsort() if sign * weights[row] >= SLIGHT]
        if named := [f"“{labels[support.findings[row]]}”" for row in rows[:NAMED]]:
            yield text % {"findings": listed(named)}


def _cell(support: float, *, numbers: bool) -> Cell:
    if math.isnan(support):
        return Cell(0, support_text(support))
    size = bisect(LEVELS, abs(support))
    marks = ("+" if support > 0 else "\N{MINUS SIGN}") * size or "·"
    return Cell(size if support > 0 else -size, support_text(support) if numbers else marks)
