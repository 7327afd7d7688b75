"""From panellists' ordered lists to the variables they agree on. A variable is a name or an id."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from fractions import Fraction
from typing import Self

from elicitation.maths.settings import MethodSettings
from elicitation.maths.summaries import by_round, exact, has_quorum, largest_turnout, median_and_ipr
from variables.maths.definitions import Category

Ranks = dict[str, dict[str, Fraction]]  # By category, then by panellist.


@dataclass(frozen=True)
class Placement:
    panellist: str
    variable: str
    category: str
    position: int  # Smaller is higher. Gaps do not matter.
    round: int = 1


@dataclass(frozen=True)
class Abstention:
    """A variable that someone marked as outside their expertise."""

    panellist: str
    variable: str
    round: int = 1


def abstainers(
    abstentions: Iterable[Abstention], placements: Iterable[Placement], merges: Mapping[str, str]
) -> Counter[str]:
    """How many abstained on each variable. Placing a duplicate of it is no abstention."""
    return Counter(variable for _panellist, variable in _abstained(abstentions, placements, merges))


def _abstained(
    abstentions: Iterable[Abstention], placements: Iterable[Placement], merges: Mapping[str, str]
) -> set[tuple[str, str]]:
    abstained = {(each.panellist, merged_into(each.variable, merges)) for each in abstentions}
    return abstained - {(each.panellist, merged_into(each.variable, merges)) for each in placements}


def ranks_by_variable(
    round_: "RankingRound", merges: Mapping[str, str], declined: Collection[str]
) -> dict[str, Ranks]:
    """Each rank runs from 1, for the top of a list, down to 0."""
    ranks: dict[str, Ranks] = defaultdict(lambda: defaultdict(dict))
    for (panellist, category), entries in _lists(round_, merges, declined).items():
        last = len(entries) - 1
        for index, (_, variable) in enumerate(sorted(entries)):
            rank = Fraction(last - index, last) if last else Fraction(1)
            ranks[variable][category][panellist] = rank
    return dict(ranks)


def _lists(
    round_: "RankingRound", merges: Mapping[str, str], declined: Collection[str]
) -> dict[tuple[str, str], list[tuple[int, str]]]:
    """Someone who placed both of a merged pair counts once, at the higher position."""
    placements, categories = round_.placements, round_.categories
    highest: dict[tuple[str, str], Placement] = {}
    for placed in sorted(placements, key=lambda p: (p.position, categories.index(p.category))):
        if (variable := merged_into(placed.variable, merges)) not in declined:
            highest.setdefault((placed.panellist, variable), placed)
    lists = defaultdict(list)
    for (panellist, variable), placed in highest.items():
        lists[panellist, placed.category].append((placed.position, variable))
    return lists


def merged_into(variable: str, merges: Mapping[str, str]) -> str:
    for _ in range(len(merges) + 1):
        if variable not in merges:
            return variable
        variable = merges[variable]
    raise ValueError(f"The merges of {variable} run in a circle.")


class VariableStatus(StrEnum):
    AGREED = "agreed"
    CONTESTED = "contested"
    DROPPED = "dropped"


def verdict_code(category: str | None, status: VariableStatus) -> str:
    """Under which a verdict is stored and exported."""
    return status.value if status is VariableStatus.DROPPED else f"{status} {category}"


def verdicts_among(categories: Sequence[str]) -> dict[str, tuple[str | None, VariableStatus]]:
    """Every possible verdict, by its code."""
    return {
        verdict_code(category, status): (category, status)
        for status in (VariableStatus.AGREED, VariableStatus.CONTESTED)
        for category in categories
    } | {VariableStatus.DROPPED.value: (None, VariableStatus.DROPPED)}


@dataclass(frozen=True)
class RankingRound:
    placements: Sequence[Placement]
    settings: MethodSettings
    panel_size: int
    submitted: int | None = None  # By default, everyone who placed something or abstained.
    asked: Collection[str] = ()  # Known only on the site: a folder has no row for leaving out.
    # A workshop's deciding votes: how many chose each list, and then how many left it out.
    votes: Mapping[str, Sequence[int]] | None = None
    # The codes of the verdicts that stand in for deciding votes whose counts are hidden.
    verdicts: Mapping[str, str] = field(default_factory=dict)
    abstentions: Sequence[Abstention] = ()
    categories: Sequence[str] = tuple(Category)  # In the order that breaks ties.

    @property
    def people(self) -> int:
        named = {each.panellist for each in self.placements}
        return self.submitted or len(named | {each.panellist for each in self.abstentions})


@dataclass(frozen=True)
class TeamDecisions:
    """What the team decided about duplicates and suggestions."""

    merges: Mapping[str, str] = field(default_factory=dict)  # Duplicate → the one that stays.
    accepted: Collection[str] = frozenset()
    declined: Collection[str] = frozenset()


@dataclass(frozen=True)
class VariableConsensus:
    variable: str
    category: str
    counts: tuple[int, ...]  # How many chose each list, in the categories' order.
    share: Fraction | None  # None, with no counts, where only the verdict is known.
    median: Fraction
    ipr: Fraction
    status: VariableStatus
    ranked_by: int = 0  # How many people the median and IPR rest on.

    @property
    def score(self) -> Fraction:
        return self.median * (1 - self.ipr / 2)


def ranking_rounds(
    rows: Iterable[Placement | Abstention], settings: MethodSettings
) -> list[RankingRound]:
    """The rounds of a study folder, where only the rows say who took part."""
    rounds = by_round(rows)
    return [ranking_round_of(own, settings, largest_turnout(rounds)) for own in rounds]


def ranking_round_of(
    rows: Sequence[Placement | Abstention], settings: MethodSettings, panel_size: int
) -> RankingRound:
    placements = [row for row in rows if isinstance(row, Placement)]
    abstentions = [row for row in rows if isinstance(row, Abstention)]
    return RankingRound(placements, settings, panel_size, abstentions=abstentions)


@dataclass(frozen=True)
class Ranked:
    """A round as it counts under the team's decisions."""

    round: RankingRound  # Its placements and abstentions are not read again.
    ranks: dict[str, Ranks]
    abstained: set[tuple[str, str]]  # Panellists and variables.

    @classmethod
    def of(cls, round_: RankingRound, decisions: TeamDecisions) -> Self:
        return cls(
            replace(round_, submitted=round_.people),
            ranks_by_variable(round_, decisions.merges, decisions.declined),
            _abstained(round_.abstentions, round_.placements, decisions.merges),
        )

    def without(self, panellist: str, votes: Mapping[str, Sequence[int]] | None) -> Self:
        """As if one who took part had not. `votes` are the other people's."""
        ranks: dict[str, Ranks] = defaultdict(dict)
        for variable, by_category in self.ranks.items():
            for category, given in by_category.items():
                if others := {who: rank for who, rank in given.items() if who != panellist}:
                    ranks[variable][category] = others
        return type(self)(
            replace(self.round, submitted=self.round.people - 1, votes=votes),
            dict(ranks),
            {pair for pair in self.abstained if pair[0] != panellist},
        )


def summarise_variables(
    rounds: Iterable[RankingRound], decisions: TeamDecisions | None = None
) -> dict[str, VariableConsensus]:
    """Every variable that anyone placed, from its last round. Give the earliest round first."""
    decisions = decisions or TeamDecisions()
    return summarise_ranked((Ranked.of(round_, decisions) for round_ in rounds), decisions)


def summarise_ranked(
    rounds: Iterable[Ranked], decisions: TeamDecisions
) -> dict[str, VariableConsensus]:
    results: dict[str, VariableConsensus] = {}
    for each in rounds:
        round_, ranked = each.round, each.ranks
        if round_.votes is not None:
            _apply_workshop(results, round_, ranked)
            continue
        abstained = Counter(variable for _panellist, variable in each.abstained)
        for variable in set(round_.asked) & results.keys() - ranked.keys():
            if (
                results[variable].status is not VariableStatus.AGREED
                and abstained[variable] < round_.people
            ):
                del results[variable]  # Everyone who could judge it left it out this time.
        for variable, ranks in ranked.items():
            earlier, submitted = results.get(variable), round_.people - abstained[variable]
            counts = tuple(len(ranks.get(key, ())) for key in round_.categories)
            category, status = verdict(
                counts, submitted, round_.settings, round_.panel_size, round_.categories
            )
            if earlier and earlier.status is VariableStatus.AGREED:
                category, status = earlier.category, VariableStatus.AGREED
            elif not earlier and variable in decisions.accepted:
                status = VariableStatus.CONTESTED  # Nobody else saw the suggestion.
            if chosen := ranks.get(category, {}).values():
                share = Fraction(len(chosen), submitted)
                results[variable] = VariableConsensus(
                    variable, category, counts, share, *median_and_ipr(chosen), status, len(chosen)
                )
    return dict(sorted(results.items()))


def _apply_workshop(
    results: dict[str, VariableConsensus], round_: RankingRound, ranked: Mapping[str, Ranks]
) -> None:
    """Votes give shares and statuses. The closing ranking, of fixed lists, gives only ranks."""
    for variable, vote in (round_.votes or {}).items():
        counts = tuple(vote[: len(round_.categories)])
        if any(counts):
            category, status = verdict(
                counts, sum(vote), round_.settings, round_.panel_size, round_.categories
            )
            _decide(results, variable, category, status, counts, Fraction(max(counts), sum(vote)))
        else:
            _decide(results, variable, None, VariableStatus.DROPPED)
    for variable, code in round_.verdicts.items():
        commonest, status = verdicts_among(round_.categories)[code]
        if not commonest and variable in results:
            commonest = results[variable].category
        _decide(results, variable, commonest, status)
    for variable in results.keys() & ranked.keys():
        chosen = ranked[variable].get(results[variable].category, {}).values()
        if has_quorum(len(chosen), round_.settings.quorum, round_.panel_size):
            median, ipr = median_and_ipr(chosen)
            results[variable] = replace(
                results[variable], median=median, ipr=ipr, ranked_by=len(chosen)
            )


def _decide(
    results: dict[str, VariableConsensus],
    variable: str,
    category: str | None,
    status: VariableStatus,
    counts: tuple[int, ...] = (),
    share: Fraction | None = None,
) -> None:
    """A vote keeps the earlier ranks if it keeps the list. With no list there is no result."""
    earlier, zero = results.get(variable), Fraction(0)
    if earlier and earlier.status is VariableStatus.AGREED:
        return
    if category is None:
        results.pop(variable, None)
    elif earlier and earlier.category == category:
        results[variable] = replace(earlier, counts=counts, share=share, status=status)
    else:
        results[variable] = VariableConsensus(variable, category, counts, share, zero, zero, status)


def verdict(
    counts: Sequence[int],
    submitted: int,
    settings: MethodSettings,
    panel_size: int,
    categories: Sequence[str],
) -> tuple[str, VariableStatus]:
    """`counts` says how many chose each list, in the categories' order."""
    category, placed = categories[counts.index(max(counts))], sum(counts)
    agreed = 100 * max(counts) > exact(settings.agreement_percent) * submitted
    if agreed and has_quorum(placed, settings.quorum, panel_size):
        return category, VariableStatus.AGREED
    contested = agreed or 100 * placed > exact(settings.contested_percent) * submitted
    return category, VariableStatus.CONTESTED if contested else VariableStatus.DROPPED
