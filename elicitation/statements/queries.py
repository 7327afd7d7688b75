"""Statements as a round's items, the ratings that still apply, and a round's results."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from elicitation.maths.names import name_key
from elicitation.models import Item, Round, Study
from elicitation.models.round import FINISHED
from elicitation.rounds.actions.setting_aside import answers_in_use
from elicitation.rounds.queries.responses import counted
from elicitation.rounds.workshops.votes import hidden_verdicts
from elicitation.statements import wording
from elicitation.statements.maths import Finding, RatingSummary, Scale, figures_of
from elicitation.statements.models import Statement
from elicitation.statements.stored import (
    AskedList,
    StatementPayload,
    StatementsSnapshot,
    StatementTally,
)

STAGE = "statements"
BAR_HEIGHT = 30


def listed(study: Study) -> QuerySet[Statement]:
    statements = Statement.objects.filter(statement_list__study=study, position__isnull=False)
    return statements.select_related("statement_list")


def item_for(statement: Statement) -> Item:
    asked = AskedList.copy_of(statement.statement_list)
    payload = StatementPayload(statement.pk, statement.note, asked).as_json()
    return Item(key=statement.key, label=statement.text, payload=payload)


def scale_of(item: Item) -> Scale:
    asked = StatementPayload.of(item).list
    return Scale(asked.low, asked.high)


def meaning_of(item: Item, score: int) -> str:
    """Blank except at the ends of the scale."""
    asked = StatementPayload.of(item).list
    return {asked.low: asked.low_label, asked.high: asked.high_label}.get(score, "")


def in_words(item: Item, score: int) -> str:
    meaning = meaning_of(item, score)
    return f"{score} ({meaning})" if meaning else str(score)


IN_USE = [answers_in_use(STAGE, lambda study: {statement.key for statement in listed(study)})]


def version_for(statement_list: Any, items: Iterable[Any]) -> int:
    """The latest under which one of the study's `items` asked the same, or else an unused one.

    A migration calls this too, so it uses nothing of the rows but their fields.
    """
    asked = {
        int(item.key.rpartition("v")[2]): _meaning(StatementPayload.of(item).list)
        for item in items
        if StatementPayload.of(item).list.id == statement_list.pk
    }
    same = [number for number, each in asked.items() if each == _meaning(statement_list)]
    return max(same, default=max(asked, default=0) + 1)


def restore_versions(lists: Iterable[Any], items: Any) -> None:
    """Release 0.1.0 counted edits, so a list that was changed back did not regain its ratings."""
    for row in lists:
        asked = items.filter(round__study=row.study_id, round__stage="statements")
        row.version = version_for(row, asked)
        row.save(update_fields=["version"])


def _meaning(asked: Any) -> tuple[str, int, int]:
    return name_key(asked.question), asked.low, asked.high


@dataclass(frozen=True)
class StatementResult:
    item: Item
    figures: RatingSummary | None  # None where too few rated it.


def take_snapshot(round_: Round) -> dict[str, Any]:
    """Where a statement's counts could point at someone, only its verdict is kept."""
    given: dict[str, Counter[int | None]] = defaultdict(Counter)
    for response in counted(round_):
        if response.is_answered or (response.is_settled and round_.format.counts_abstentions):
            given[response.key][response.value if response.is_answered else None] += 1
    tallies: dict[str, StatementTally] = {}
    hidden, method = hidden_verdicts(round_), round_.method
    for item in round_.items.all():
        scale, unsure = scale_of(item), given[item.key][None]
        counts = [given[item.key][score] for score in scale.scores]
        if item.key in hidden:
            tallies[item.key] = StatementTally(verdict=Finding(hidden[item.key]))
        elif sum(counts) >= round_.smallest_group:
            tallies[item.key] = StatementTally(counts, unsure)
        elif sum(counts) >= method.quorum:
            figures = figures_of(scale, counts, unsure, method, round_.panel_size)
            tallies[item.key] = StatementTally(verdict=figures.verdict)
    return StatementsSnapshot(tallies).as_json()


def results_of(round_: Round) -> list[StatementResult]:
    tallies = StatementsSnapshot.of(round_).statements if round_.snapshot else {}
    method = round_.method

    def figures(item: Item) -> RatingSummary | None:
        if (tally := tallies.get(item.key)) is None:
            return None
        if tally.verdict:
            return RatingSummary(scale_of(item), (), None, tally.verdict)
        counts, unsure = tally.counts or [], tally.unsure or 0
        return figures_of(scale_of(item), counts, unsure, method, round_.panel_size)

    return [StatementResult(item, figures(item)) for item in round_.items.all()]


def latest_figures(study: Study) -> dict[str, RatingSummary]:
    """By key, from the last round that has figures for it."""
    rounds = study.rounds.filter(stage=STAGE, state__in=FINISHED).prefetch_related("items")
    return {r.item.key: r.figures for round_ in rounds for r in results_of(round_) if r.figures}


def row_for(text: str, figures: RatingSummary | None) -> dict[str, Any]:
    if figures is None:
        return {"text": text}
    return {
        "text": text,
        "figures": figures,
        "decision": wording.decision(figures),
        "plainly": wording.plainly(figures),
        "key_figures": wording.key_figures(figures),
        "unsure": wording.percent(figures.share_unsure),
        "low_or_unsure": wording.percent(figures.share_low_or_unsure),
        "bars": list(_bars(figures)),
    }


def _bars(figures: RatingSummary) -> Iterable[dict[str, int]]:
    for score, count in figures.bars:
        height = round(BAR_HEIGHT * count / max(figures.counts))
        yield {"score": score, "count": count, "height": height, "y": BAR_HEIGHT - height}


def sections_of(round_: Round) -> list[dict[str, Any]]:
    """One for each list."""
    sections: dict[int, dict[str, Any]] = {}
    method = round_.method
    for result in results_of(round_):
        item, asked = result.item, StatementPayload.of(result.item).list
        heading = asked.as_json() | {"rule": wording.rule(scale_of(item), method), "rows": []}
        row = row_for(item.label, result.figures) | {"item": item}
        sections.setdefault(asked.id, heading)["rows"].append(row)
    return list(sections.values())


def round_results(round_: Round) -> dict[str, Any]:
    rows = results_of(round_)
    return {"statements": [{"statement": row.item.label, "figures": row.figures} for row in rows]}
