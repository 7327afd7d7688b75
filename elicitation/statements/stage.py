"""Statement rounds' part in the round life-cycle, and in a workshop."""

from typing import Any

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from elicitation.errors import InputError
from elicitation.exchange.example.simulation import Chapter
from elicitation.jobs import Progress
from elicitation.models import Item, Panellist, Round, Study, User
from elicitation.registry import Plugin, Status
from elicitation.rounds.navigation import Tab, stage_tabs
from elicitation.rounds.queries.sheet import AnswerSheet, Spread
from elicitation.rounds.stage import Plan
from elicitation.rounds.workshops.stage import Choice, Counts, Term, Topic, Verdict, WorkshopStage
from elicitation.statements import exchange, queries, wording
from elicitation.statements.actions import clarify_statement
from elicitation.statements.exchange import StatementsPaper, StatementsTransfer
from elicitation.statements.maths import Finding, RatingSummary, Scale, figures_of
from elicitation.statements.measures import measures
from elicitation.statements.queries import (
    IN_USE,
    STAGE,
    in_words,
    item_for,
    latest_figures,
    listed,
    meaning_of,
    results_of,
    scale_of,
    take_snapshot,
)
from elicitation.statements.stored import StatementPayload, StatementsContext


class StatementsStage(WorkshopStage):
    """An item is a statement, and an answer is a whole number on its list's scale."""

    key = STAGE
    title = gettext_lazy("Statements")
    order = 90
    purpose = "The panel rates any statements, until it agrees or is clearly split."
    task = gettext_lazy("Rate the statements")
    seconds_per_item = 15
    optional = True

    def status_between_rounds(self, study: Study) -> Status:
        """It offers no step, because a study is complete without it."""
        keys, figures = [statement.key for statement in listed(study)], latest_figures(study)
        if not keys:
            summary = _("Have the panel rate any statements, such as definitions.")
            return Status(summary)
        agreed = sum(figures[key].is_agreed for key in keys if key in figures)
        summary = _("Statements agreed: %(agreed)s of %(all)s.")
        done = all(key in figures for key in keys)
        return Status(summary % {"agreed": agreed, "all": len(keys)}, done=done)

    def is_planned(self, study: Study) -> bool:
        return study.statement_lists.exists()

    def plan(self, study: Study) -> Plan:
        if self.finished_rounds(study).filter(snapshot__isnull=True).exists():
            raise InputError(_("The last round's results are still being worked out."))
        if not (items := _unagreed(study, latest_figures(study))):
            raise InputError(
                _("There is no statement to rate: each is agreed, or its list is set aside.")
                if listed(study).exists()
                else _("Add a list of statements first.")
            )
        summary = ngettext("%(n)s statement to rate.", "%(n)s statements to rate.", len(items))
        pages = ((_("Lists of statements"), reverse("statements:lists", args=[study.pk])),)
        # The page's way to give no score is "outside my expertise", which is no vote against.
        settings = {"statement_counts_unsure": False}
        return Plan(items, summary % {"n": len(items)}, pages=pages, settings=settings)

    def people(self, round_: Round) -> QuerySet[Panellist]:
        """An imported round asked nobody on this study's panel."""
        is_imported = StatementsContext.of(round_).imported
        return Panellist.objects.none() if is_imported else super().people(round_)

    def summarise(self, round_: Round, progress: Progress) -> dict[str, Any]:
        return take_snapshot(round_)

    def clean(self, round_: Round, item: Item, value: Any) -> int:
        scale = scale_of(item)
        if type(value) is not int or value not in scale.scores:
            raise InputError(
                _("a rating is a whole number from %(low)s to %(high)s.") % vars(scale)
            )
        return value

    def describe(self, sheet: AnswerSheet, item: Item, value: Any) -> str:
        return in_words(item, value)

    def spreads(self, round_: Round) -> dict[str, Spread]:
        return {
            result.item.key: Spread(
                wording.plainly(result.figures),
                tuple((in_words(result.item, score), n) for score, n in result.figures.bars),
            )
            for result in results_of(round_)
            if result.figures
        }

    def agenda(self, study: Study) -> list[Topic]:
        figures = latest_figures(study)
        return [_topic(item, figures.get(item.key)) for item in _unagreed(study, figures)]

    def judge(self, round_: Round, counts: Counts, before: Counts | None = None) -> Verdict:
        # Percent agreement is the same wherever a scale starts, and no list is rated 0–8.
        scale, panel_size = Scale(1, len(counts)), round_.panel_size or self.panel_size(round_)
        figures = figures_of(scale, counts, 0, round_.method, panel_size)
        words = wording.decision(figures), wording.key_figures(figures)
        return Verdict(figures.verdict.value, figures.is_agreed, *words)

    def verdict_coded(self, round_: Round, code: str) -> Verdict:
        return Verdict(code, code != Finding.UNCERTAIN, wording.finding(Finding(code)))

    def terms(self, study: Study) -> dict[int, Term]:
        return {each.pk: Term(each.pk, each.text, each.note) for each in listed(study)}

    def clarify(self, *, study: Study, term_id: int, definition: str, by: User) -> None:
        clarify_statement(study=study, statement_id=term_id, note=definition, by=by)


def _unagreed(study: Study, figures: dict[str, RatingSummary]) -> list[Item]:
    agreed = {key for key, found in figures.items() if found.is_agreed}
    asked = listed(study).filter(statement_list__is_asked=True)
    return [item_for(statement) for statement in asked if statement.key not in agreed]


def _topic(item: Item, before: RatingSummary | None) -> Topic:
    is_split = before and before.disagreement
    return Topic(
        key=item.key,
        label=item.label,
        ask=StatementPayload.of(item).list.question,
        prompt=_("What might those at the other end of the scale have in mind?")
        if is_split
        else _("When does this hold, and when does it not?"),
        choices=tuple(Choice(s, str(s), meaning_of(item, s)) for s in scale_of(item).scores),
        term_ids=(StatementPayload.of(item).statement,),
        before=before.counts if before and before.n else None,
        stakes=_stakes(before),
    )


def _stakes(before: RatingSummary | None) -> float:
    """A split panel has most to discuss; after that, a statement that is nearly agreed."""
    if before is None or not before.n:
        return 0.5
    return 1 if before.disagreement else float(max(before.share_high or 0, before.share_low or 0))


plugin = Plugin(
    parts=[StatementsStage()],
    tabs=[
        *stage_tabs(STAGE),
        Tab(STAGE, 10, "Lists of statements", "statements:lists"),
        Tab(STAGE, 20, "Import ratings", "statements:import", manual="statements#import-ratings"),
    ],
    results={STAGE: queries.round_results},
    measures={STAGE: measures},
    papers={STAGE: StatementsPaper},
    transfer=StatementsTransfer(),
    in_use=IN_USE,
    sections={70: exchange.statements},
    robustness=exchange.thresholds,
    rules={STAGE: exchange.rules},
    rules_used=exchange.rules_used,
    samples=exchange.samples,
    chapters={STAGE: Chapter(exchange.complete, exchange.respond)},
)
