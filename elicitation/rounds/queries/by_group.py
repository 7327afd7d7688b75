"""A final round's results for each group. A stage supplies only its `Measure`s."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean, median
from uuid import UUID

from elicitation.documents.blocks import shown
from elicitation.maths.groups import NO_GROUP, SMALLEST_GROUP, only_shown
from elicitation.models import Round
from elicitation.models.round import FINISHED
from elicitation.registry import plugins
from elicitation.rounds.queries.groups import Measure, groups_in

REMAINDER = "Everyone else"
HOW_FLAGGED = (
    "Differences are flagged by a permutation test of the largest Kruskal–Wallis statistic "
    "(Westfall and Young, 1993), which allows for the number of figures. Groups that are alike "
    "get a flag in at most 1 round in 20. With small groups, no flag does not show that they agree."
)


@dataclass(frozen=True)
class GroupFigure:
    group: str  # Blank for the remainder.
    n: int
    value: float


@dataclass(frozen=True)
class Comparison:
    item: str
    figure: str
    groups: list[GroupFigure]
    differs: bool


def is_compared(round_: Round) -> bool:
    return any(round_.stage in each.measures for each in plugins())


def compare_groups(round_: Round) -> list[Comparison]:
    """Those that may be shown, with the flagged ones first."""
    from elicitation.maths.group_differences import groups_differ  # SciPy is slow to load.

    if not (group_of := groups_in(round_)):
        return []
    measures = _measures(round_)
    withheld = _open_to_subtraction(round_, measures) if round_.format.has_votes else set()
    values = [{} if (m.key, m.figure) in withheld else m.values for m in measures]
    comparisons = [
        Comparison(measure.label, measure.figure, _figures(measure, given, group_of), differs)
        for measure, given, differs in zip(
            measures, values, groups_differ(values, group_of), strict=True
        )
    ]
    return sorted((each for each in comparisons if each.groups), key=lambda each: not each.differs)


def as_table(comparisons: Iterable[Comparison]) -> tuple[list[str], list[list[str]]]:
    """The groups' headings, and each comparison's figures under them."""
    rows = [{f.group: f"{shown(f.value)} (n\xa0=\xa0{f.n})" for f in c.groups} for c in comparisons]
    groups = sorted(set().union(*rows), key=lambda name: (name == NO_GROUP, name))
    cells = [[row.get(name, shown(None)) for name in groups] for row in rows]
    return [name or REMAINDER for name in groups], cells


def _measures(round_: Round) -> list[Measure]:
    found = (each.measures.get(round_.stage) for each in plugins())
    return [measure for read in found if read for measure in read(round_)]


def _split(people: Iterable[UUID], group_of: Mapping[UUID, str]) -> dict[str, set[UUID]]:
    """The people of each group that may be shown, and the remainder. Empty if none may be."""
    groups = {who: group_of.get(who, NO_GROUP) for who in people}
    named, parts = only_shown(groups), dict[str, set[UUID]]()
    for who in groups if named else ():
        parts.setdefault(named.get(who, NO_GROUP), set()).add(who)
    return dict(sorted(parts.items()))


def _figures(
    measure: Measure, values: Mapping[UUID, float], group_of: Mapping[UUID, str]
) -> list[GroupFigure]:
    middle = fmean if measure.is_mean else median
    return [
        GroupFigure(group, len(people), float(middle([values[who] for who in people])))
        for group, people in _split(values, group_of).items()
    ]


def _open_to_subtraction(round_: Round, measures: list[Measure]) -> set[tuple[str, str]]:
    """Votes where a group is within one or two people of one whose figures were shown before."""
    now = {(m.key, m.figure): _split(m.values, groups_in(round_)).values() for m in measures}
    earlier = round_.study.rounds.filter(
        stage=round_.stage, state__in=FINISHED, number__lt=round_.number, snapshot__isnull=False
    )
    return {
        (old.key, old.figure)
        for each in earlier
        for old in _measures(each)
        if (old.key, old.figure) in now
        for before in _split(old.values, groups_in(each)).values()
        for after in now[old.key, old.figure]
        if 0 < len(before ^ after) < SMALLEST_GROUP
    }
