"""Which variables go forward, and which open ones could change that."""

from collections.abc import Collection, Iterable
from fractions import Fraction
from math import comb

from elicitation.maths.settings import MethodSettings
from elicitation.maths.summaries import exact
from variables.maths.consensus import VariableConsensus, VariableStatus
from variables.maths.definitions import Category


def select_variables(
    results: Iterable[VariableConsensus],
    settings: MethodSettings,
    *,
    serious: Collection[str] = (),
    treatments: Collection[str] = (Category.TREATMENT,),
) -> dict[str, str]:
    """Highest score first, and before the team's overrides. `treatments` are categories."""
    agreed = sorted(
        (result for result in results if result.status is VariableStatus.AGREED),
        key=lambda result: (-result.score, result.variable),
    )
    competing = [result for result in agreed if result.category not in treatments]
    lowest = min((result.score for result in competing[: settings.max_variables]), default=0)
    cut = {r.variable for r in competing if r.score < lowest and r.variable not in serious}
    return {result.variable: result.category for result in agreed if result.variable not in cut}


def second_vote(in_favour: int, asked: int, voters: int) -> list[Fraction]:
    """The chance of 0, 1, … `voters` in favour: a beta-binomial, from a flat prior."""
    against, ways = asked - in_favour, comb(asked + voters + 1, voters)
    return [
        Fraction(comb(in_favour + k, k) * comb(against + voters - k, voters - k), ways)
        for k in range(voters + 1)
    ]


def chance_of_agreeing(chose: int, asked: int, voters: int, percent: float) -> Fraction:
    """That more than `percent` of the voters choose a list which `chose` of `asked` chose."""
    chances, needed = second_vote(chose, asked, voters), exact(percent) * voters / 100
    return sum((chance for k, chance in enumerate(chances) if k > needed), Fraction(0))
