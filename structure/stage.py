"""Stage 2's part in the round life-cycle."""

import json
import textwrap
from collections.abc import Sequence
from typing import Any
from uuid import UUID

from django.utils.formats import number_format
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from elicitation.errors import InputError
from elicitation.exchange.example.simulation import Chapter
from elicitation.jobs import Progress
from elicitation.models import Item, Round, Study
from elicitation.registry import Plugin, Status
from elicitation.rounds.navigation import Tab, after, stage_tabs
from elicitation.rounds.queries.sheet import AnswerSheet, ReviewLine, Spread
from elicitation.rounds.stage import Plan
from elicitation.rounds.workshops.stage import Counts, Topic, Verdict
from structure import api
from structure.exchange import example, report
from structure.exchange.paper import StructurePaper
from structure.exchange.transfer import StructureTransfer
from structure.files.sections import rules
from structure.handover import chosen_structure
from structure.maths.consensus import REVERSED, SCORES, CellConsensus, Score
from structure.queries.cells import MOST_SUGGESTED, STAGE
from structure.queries.feedback import (
    missing_lines,
    review_lines,
    score_in_words,
    suggestions_in_words,
)
from structure.queries.measures import measures
from structure.queries.proposal import proposal_for
from structure.queries.snapshots import figures_in, take_snapshot
from structure.queries.status import IN_USE, stage_status, why_structure_stale
from structure.queries.workshop import left_out_of_cycles, topics_of, verdict_coded, verdict_on
from structure.stored import SUGGESTED, CellPayload, StructureContext
from variables.handover import StageOnVariables

SECONDS_FOR_A_LISTED_LINK = 8  # It is read as a sentence, with its picture and its reason.
SECONDS_TO_RECONSIDER = 10  # Reading the panel's spread is slower than setting a row to 0.


class StructureStage(StageOnVariables):
    """An item is a cell, keyed by `cell_key`. An answer is 0 to 3, or "reversed"."""

    key = STAGE
    title = gettext_lazy("Structure")
    order = 20
    purpose = "The panel scores the possible links, to settle what affects what."
    task = gettext_lazy("Score the links")
    seconds_per_item = 2.5
    picture_page = "structure:picture"

    def status_between_rounds(self, study: Study) -> Status:
        return stage_status(self, study)

    def why_stale(self, study: Study) -> str:
        return why_structure_stale(study)

    def plan(self, study: Study) -> Plan:
        proposal = proposal_for(study)
        if self.finished_rounds(study).filter(snapshot__isnull=True).exists():
            raise InputError(_("The last round's results are still being worked out."))
        if not proposal.grids:
            raise InputError(_("There is no grid to score. Choose one, or propose some links."))
        items = [
            Item(
                key=cell.key,
                label=cell.label,
                payload=CellPayload(
                    cell.key in proposal.tallies, cell.key in proposal.listed
                ).as_json(),
            )
            for cell in proposal.open_cells
        ]
        if not items:
            raise InputError(_("Every link's score is fixed, so there is nothing left to ask."))
        summary = ngettext("%(count)s link to score.", "%(count)s links to score.", len(items))
        return Plan(items, summary % {"count": len(items)}, proposal.context.as_json())

    def summarise(self, round_: Round, progress: Progress) -> dict[str, Any]:
        return take_snapshot(round_)

    def items_keyed(self, round_: Round, person: UUID, keys: set[str]) -> dict[str, Item]:
        items = super().items_keyed(round_, person, keys)
        if SUGGESTED in keys:
            items[SUGGESTED] = Item(round=round_, key=SUGGESTED, label=_("Links that you suggest"))
        return items

    def clean(self, round_: Round, item: Item, value: Any) -> Score | list[str]:
        if item.key == SUGGESTED:
            return _suggested_links(round_, value)
        if value == REVERSED and CellPayload.of(item).listed:
            return REVERSED
        if type(value) is not int or value not in SCORES:
            given = textwrap.shorten(json.dumps(value), 30, placeholder="…")
            if CellPayload.of(item).listed:
                problem = _("a score is 0, 1, 2, 3 or “reversed”, not %(given)s.")
            else:
                problem = _("a score is 0, 1, 2 or 3, not %(given)s.")
            raise InputError(problem % {"given": given})
        return value

    def describe(self, sheet: AnswerSheet, item: Item, value: Any) -> str:
        return (
            suggestions_in_words(sheet, value) if item.key == SUGGESTED else score_in_words(value)
        )

    def missing(self, sheet: AnswerSheet) -> list[ReviewLine]:
        return list(missing_lines(self, sheet))

    def decided(self, study: Study) -> list[str]:
        chosen = chosen_structure(study)
        links = chosen.structure.links if chosen else ()
        return sorted(f"{link.cause} → {link.effect}" for link in links)

    def review(self, sheet: AnswerSheet) -> list[ReviewLine]:
        return list(review_lines(self, sheet))

    def seconds_for(self, items: Sequence[Item]) -> float:
        def seconds(cell: CellPayload) -> float:
            if cell.again:
                return SECONDS_TO_RECONSIDER
            return SECONDS_FOR_A_LISTED_LINK if cell.listed else self.seconds_per_item

        return sum(seconds(CellPayload.of(item)) for item in items)

    def agenda(self, study: Study) -> list[Topic]:
        return topics_of(proposal_for(study), study.method, self.likely_voters(study))

    def judge(self, round_: Round, counts: Counts, before: Counts | None = None) -> Verdict:
        panel_size = round_.panel_size or self.panel_size(round_)
        return verdict_on(counts, before, round_.method, panel_size)

    def verdict_coded(self, round_: Round, code: str) -> Verdict:
        return verdict_coded(code)

    def decisions_in_place(self, round_: Round) -> dict[str, str]:
        decision = _("Left out, as the weakest link in a loop of causes")
        return dict.fromkeys(left_out_of_cycles(round_), decision)

    def spreads(self, round_: Round) -> dict[str, Spread]:
        return {
            key: Spread(
                ngettext(
                    "%(median)s was the only score.",
                    "%(median)s was the middle of %(count)s scores.",
                    cell.n,
                )
                % {"median": number_format(f"{float(cell.median or 0):g}"), "count": cell.n},
                _bars(cell),
            )
            for key, cell in figures_in(round_).items()
            if cell.n >= round_.smallest_group
        }


def _bars(cell: CellConsensus) -> tuple[tuple[str, int], ...]:
    counts = (cell.counts[0] - cell.reversals, *cell.counts[1:])
    bars = tuple((_("Score %(n)s") % {"n": n}, counts[n]) for n in SCORES)
    return (*bars, (_("Reversed"), cell.reversals)) if cell.reversals else bars


def _suggested_links(round_: Round, value: Any) -> list[str]:
    if not isinstance(value, list) or len(value) > MOST_SUGGESTED:
        raise InputError(_("you can suggest %(most)s links at most.") % {"most": MOST_SUGGESTED})
    known = {heading.key for heading in StructureContext.of(round_).variables}
    for key in value:
        ends = key.split("_") if isinstance(key, str) else []
        if len(ends) != 2 or len(known.intersection(ends)) != 2:
            raise InputError(_("a link joins two different variables of this round."))
    return sorted(set(value))


plugin = Plugin(
    parts=[StructureStage()],
    tabs=[
        *stage_tabs(STAGE),
        Tab(STAGE, 10, "Grids and proposed links", "structure:asking", when=after("variables")),
        Tab(
            STAGE,
            95,
            "Links that go forward",
            "structure:links",
            when=after("variables"),
            manual="structure#confirm-the-links",
        ),
        Tab(
            STAGE,
            96,
            "Edit the structure",
            "structure:editor",
            when=after("variables"),
            manual="structure#draw-the-structure-yourself",
        ),
    ],
    api=api.urlpatterns,
    results={STAGE: api.round_results},
    measures={STAGE: measures},
    papers={STAGE: StructurePaper},
    transfer=StructureTransfer(),
    in_use=IN_USE,
    sections={50: report.links},
    flow=report.flow,
    edits=report.edits,
    rules_used=report.rules_used,
    robustness=report.robustness,
    rules={STAGE: rules},
    samples=report.samples,
    chapters={STAGE: Chapter(example.complete, example.respond)},
)
