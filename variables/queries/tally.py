"""From a final round's stored answers to what the maths takes."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby
from uuid import UUID

from elicitation.maths.memo import memoised
from elicitation.maths.names import name_key
from elicitation.models import Item, Round, Study
from elicitation.rounds.queries.responses import (
    ON_OWN_PAGE,
    Response,
    counted,
    counted_people,
    counted_revisions,
    current,
)
from elicitation.rounds.workshops.votes import decided
from variables.maths.consensus import Abstention, Placement, RankingRound
from variables.queries.answers import category_keys, is_order, is_suggestion, own_lists, shuffled
from variables.stored import VariablesSnapshot


@memoised
def ranking_round(round_: Round) -> RankingRound:
    """Its variables are named by `Variable.key`."""
    items = [item for item in round_.items.all() if not is_order(item.key)]
    if round_.format.has_votes:
        return _workshop(round_, items)
    suggested, responses = VariablesSnapshot.of(round_).suggestions, counted(round_)
    placements = [
        placement
        for person, theirs in groupby(responses, key=lambda response: response.person)
        for placement in _placements(
            round_.study, person, items, {r.key: r for r in theirs}, suggested
        )
    ]
    people, asked = len(counted_people(round_)), {item.key for item in items}
    abstentions = [
        Abstention(str(response.person), response.key)
        for response in responses
        if response.key in asked and response.is_settled and not response.is_answered
    ]
    tally = RankingRound(
        placements,
        round_.method,
        round_.panel_size,
        people,
        asked,
        categories=category_keys(round_.study),
    )
    return replace(tally, abstentions=abstentions) if allows_abstaining(round_) else tally


def allows_abstaining(round_: Round) -> bool:
    """A round made final by version 0.1 keeps its shares, which were of all who submitted."""
    return round_.snapshot is not None and VariablesSnapshot.of(round_).version > 1


def _workshop(round_: Round, items: Sequence[Item]) -> RankingRound:
    """A topic with no deciding vote counts as not asked, so it keeps its earlier figures."""
    closing = current(counted_revisions(round_).filter(ON_OWN_PAGE))
    placements = [
        placement
        for person, theirs in groupby(closing, key=lambda response: response.person)
        for placement in _placements(round_.study, person, items, {r.key: r for r in theirs}, {})
    ]
    votes, people = decided(round_), len(counted_people(round_))
    counts = {key: vote.counts for key, vote in votes.items() if vote.counts}
    verdicts = {key: vote.code for key, vote in votes.items() if vote.code}
    settings, panel_size = round_.method, round_.panel_size
    return RankingRound(
        placements,
        settings,
        panel_size,
        people,
        set(votes),
        counts,
        verdicts,
        categories=category_keys(round_.study),
    )


def _placements(
    study: Study,
    person: UUID,
    items: Sequence[Item],
    own: Mapping[str, Response],
    suggested: Mapping[str, str],
) -> Iterator[Placement]:
    placed = {key for key, response in own.items() if response.is_answered}
    for category, listed in own_lists(shuffled(items, person), own, study).items():
        # A fixed variable that they neither placed nor ranked says nothing of their view.
        unranked = [key for key in listed.unranked if key in placed or not listed.needs_confirming]
        for position, key in enumerate(listed.ranked + unranked, 1):
            variable = suggested[name_key(own[key].value["name"])] if is_suggestion(key) else key
            yield Placement(str(person), variable, category, position)
