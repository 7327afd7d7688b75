"""Each variable's result, after the final rounds and the team's decisions."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

from django.utils.translation import gettext as _

from elicitation.maths.categories import Role
from elicitation.maths.memo import memoised
from elicitation.maths.names import name_key
from elicitation.models import Override, Round, Study
from elicitation.models.round import FINISHED
from elicitation.rounds.actions.outcomes import current_overrides
from elicitation.rounds.queries.sheet import Spread
from variables.maths.consensus import (
    RankingRound,
    TeamDecisions,
    VariableConsensus,
    VariableStatus,
    abstainers,
    merged_into,
    summarise_variables,
)
from variables.maths.definitions import keys_with
from variables.maths.selection import select_variables
from variables.models import Variable
from variables.queries.answers import LEAVE_OUT, order_key
from variables.queries.tally import ranking_round
from variables.wording import Lists, ListWording, lists_of

STAGE = "variables"
Standing = Variable.Standing


@dataclass(frozen=True)
class VariableStatistics:
    """What may be shown. A figure that would rest on too few people is None."""

    category: str | None = None  # Its key.
    counts: tuple[int, ...] = ()  # In the categories' order.
    people: int = 0
    share: Fraction | None = None
    median: Fraction | None = None
    ipr: Fraction | None = None
    score: Fraction | None = None
    hidden: bool = False  # The panel was asked, but its counts could point at someone.
    lists: Lists = field(default_factory=dict, compare=False)  # Those that `counts` are of.

    @property
    def spread(self) -> list[tuple[ListWording, int]]:
        return [pair for pair in zip(self.lists.values(), self.counts, strict=False) if pair[1]]

    @property
    def ranks(self) -> list[float | None]:
        return [None if f is None else float(f) for f in (self.median, self.ipr, self.score)]

    @property
    def unplaced(self) -> int:
        return self.people - sum(self.counts)


@dataclass(frozen=True)
class VariableResult:
    variable: Variable
    status: (
        VariableStatus | None
    )  # None until the panel is asked about it, with its present meaning.
    figures: VariableStatistics
    computed: str | None  # The key of the list in which the rules send it forward.
    override: Override | None
    lists: Lists

    @property
    def forward(self) -> str | None:
        if self.override is None:
            return self.computed
        return None if self.override.decision == LEAVE_OUT else self.override.decision

    def code_of(self, key: str | None) -> str | None:
        return self.lists[key].category.code if key else None

    @property
    def forward_code(self) -> str | None:
        return self.code_of(self.forward)

    @property
    def computed_code(self) -> str | None:
        return self.code_of(self.computed)

    @property
    def is_open(self) -> bool:
        return self.status in (None, VariableStatus.CONTESTED)


def summarised_rounds(study: Study) -> list[Round]:
    return list(study.rounds.filter(stage=STAGE, state__in=FINISHED, snapshot__isnull=False))


@memoised
def results_of(study: Study, up_to: Round | None = None) -> list[VariableResult]:
    """Every listed variable, highest score first."""
    rounds = [r for r in summarised_rounds(study) if not up_to or r.number <= up_to.number]
    tallies, rows = [ranking_round(round_) for round_ in rounds], study.variables.in_bulk()
    listed = {row.key: row for row in rows.values() if row.standing == Standing.LISTED}
    decisions = team_decisions(rows, tallies)
    consensus = summarise_variables(tallies, decisions)
    selection = select_variables(
        (result for key, result in consensus.items() if key in listed),
        rounds[-1].method if rounds else study.method,
        serious={key for key, row in listed.items() if row.serious},
        treatments=keys_with(study.category_list, Role.TREATMENT),
    )
    last_asked = {
        key: n for tally in tallies for key, n in _respondent_counts(tally, decisions).items()
    }
    smallest = max((round_.smallest_group for round_ in rounds), default=1)
    overrides, lists, results = current_overrides(study, STAGE), lists_of(study), []
    for key, row in listed.items():
        if found := consensus.get(key):
            status: VariableStatus | None = found.status
            figures = (
                _figures(found, smallest, lists) if key in last_asked else VariableStatistics()
            )
        else:
            status = VariableStatus.DROPPED if key in last_asked else None
            people = last_asked.get(key, 0)
            if status and people == 0:
                status = (
                    VariableStatus.CONTESTED
                )  # Everyone abstained, which is no vote against it.
            shown = people is not None and people >= smallest
            figures = (
                VariableStatistics(people=people or 0)
                if shown
                else VariableStatistics(hidden=bool(status))
            )
        computed = selection.get(key)
        results.append(VariableResult(row, status, figures, computed, overrides.get(key), lists))
    return sorted(results, key=lambda r: (-(r.figures.score or 0), name_key(r.variable.name)))


def _respondent_counts(tally: RankingRound, decisions: TeamDecisions) -> dict[str, int | None]:
    """How many judged each variable that the round asked about. None where that is hidden."""
    merged = {key: merged_into(key, decisions.merges) for key in tally.asked}
    if (votes := tally.votes) is not None:
        return {into: sum(votes[key]) if key in votes else None for key, into in merged.items()}
    abstained = abstainers(tally.abstentions, tally.placements, decisions.merges)
    return {into: tally.people - abstained[into] for into in merged.values()}


def team_decisions(rows: dict[int, Variable], tallies: list[RankingRound]) -> TeamDecisions:
    merges = {row.key: rows[row.merged_into_id].key for row in rows.values() if row.merged_into_id}
    unseen: set[str] = set()
    for first in tallies[:1]:
        unseen = {merged_into(placed.variable, merges) for placed in first.placements}
        unseen -= {merged_into(key, merges) for key in first.asked}
    declined = {row.key for row in rows.values() if row.standing == Standing.DECLINED}
    return TeamDecisions(merges, accepted=unseen, declined=declined)


def _figures(found: VariableConsensus, smallest_group: int, lists: Lists) -> VariableStatistics:
    """A share rests on all who could judge, but a rank only on those who chose that list."""
    shown = VariableStatistics(found.category, hidden=True)
    if found.share:
        people = int(found.counts[list(lists).index(found.category)] / found.share)
        if people >= smallest_group:
            shown = VariableStatistics(
                found.category, found.counts, people, found.share, lists=lists
            )
    if found.ranked_by < smallest_group:
        return shown
    return replace(shown, median=found.median, ipr=found.ipr, score=found.score)


def spreads_of(round_: Round) -> dict[str, Spread]:
    results = results_of(round_.study, up_to=round_)
    spreads = {
        result.variable.key: _placements(result.figures)
        for result in results
        if result.figures.people >= round_.smallest_group
    }
    ranked = [result for result in results if result.figures.score is not None]
    for category in lists_of(round_.study):
        if names := [r.variable.name for r in ranked if r.figures.category == category]:
            lines = (f"{position}. {name}" for position, name in enumerate(names, 1))
            spreads[order_key(category)] = Spread("\n".join(lines))
    return spreads


def _placements(figures: VariableStatistics) -> Spread:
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


def by_status(results: Sequence[VariableResult]) -> list[tuple[str, list[VariableResult]]]:
    """Headed groups, with what needs attention first. None is empty."""
    agreed = [result for result in results if result.status is VariableStatus.AGREED]
    groups = [
        (_("Contested"), [r for r in results if r.status is VariableStatus.CONTESTED]),
        (_("Not yet put to the panel"), [r for r in results if r.status is None]),
        *(
            (
                _("Agreed %(list)s") % {"list": words.title_in_a_sentence},
                [result for result in agreed if result.figures.category == category],
            )
            for category, words in (results[0].lists if results else {}).items()
        ),
        (_("Dropped"), [r for r in results if r.status is VariableStatus.DROPPED]),
    ]
    return [group for group in groups if group[1]]
