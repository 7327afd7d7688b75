"""Stage 1's part in the round life-cycle."""

from collections.abc import Mapping, Sequence
from typing import Any
from uuid import UUID

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from elicitation.errors import InputError
from elicitation.exchange.example.simulation import Chapter
from elicitation.jobs import Progress
from elicitation.languages import in_language
from elicitation.models import Item, Round, Study
from elicitation.registry import Plugin, Status
from elicitation.rounds.navigation import Tab, stage_tabs
from elicitation.rounds.queries import responses
from elicitation.rounds.queries.sheet import AnswerSheet, ReviewLine, Spread
from elicitation.rounds.stage import Plan
from elicitation.rounds.workshops.stage import Counts, RankedEntry, RankedList, Topic, Verdict, Vote
from variables import api
from variables.actions.decisions import gather_suggestions
from variables.exchange import example, flow, report
from variables.exchange.paper import VariablesPaper
from variables.exchange.transfer import VariablesTransfer
from variables.files.sections import rules
from variables.handover import StageOnVariables
from variables.maths.consensus import VariableStatus
from variables.queries import answers
from variables.queries.answers import is_order, is_suggestion, order_key, own_lists
from variables.queries.measures import measures
from variables.queries.outcome import (
    IN_USE,
    chosen_variables,
    refuse_while_suggestions_wait,
    stage_status,
    why_variables_stale,
)
from variables.queries.results import STAGE, VariableResult, results_of, spreads_of
from variables.queries.workshop import prepare_ranking, topics_of, verdict_coded, verdict_on
from variables.stored import VariablePayload, VariablesContext, VariablesSnapshot
from variables.wording import lists_of


def plan_round(study: Study, *, is_first: bool) -> Plan:
    refuse_while_suggestions_wait(study)
    asked = [result for result in results_of(study) if result.status is not VariableStatus.DROPPED]
    if not asked:
        raise InputError(_("There is no variable to ask about. Add some first."))
    agreed = [result.variable for result in asked if not result.is_open]
    if is_first:
        summary = _("Variables to sort and rank: %(open)s. The panel may suggest more.")
    else:
        summary = _("To sort: %(open)s. Fixed in their list: %(fixed)s. All are ranked again.")
    with in_language(study.language):  # The panel reads these labels.
        lists = lists_of(study).items()
        orders = [Item(key=order_key(each), label=str(words.title)) for each, words in lists]
    merged = study.variables.filter(merged_into__in=agreed).values_list("pk", flat=True)
    return Plan(
        [*map(_item, asked), *orders],
        summary % {"open": len(asked) - len(agreed), "fixed": len(agreed)},
        VariablesContext(takes_suggestions=is_first, fixed_by_merge=sorted(merged)).as_json(),
    )


def _item(result: VariableResult) -> Item:
    row, fixed = result.variable, None if result.is_open else result.figures.category
    payload = VariablePayload(row.question, row.unit, fixed).as_json()
    return Item(key=row.key, label=row.name, payload=payload)


class VariablesStage(StageOnVariables):
    key = STAGE
    title = gettext_lazy("Variables")
    order = 10
    purpose = "The panel sorts and ranks the candidates, to choose what the network holds."
    task = gettext_lazy("Sort and rank what matters")
    closing_task = gettext_lazy("Rank every list again")
    seconds_per_item = 5  # To sort a variable, and as long again to rank it.

    def status_between_rounds(self, study: Study) -> Status:
        text = _("When the starting variables are ready, ask the panel to sort and rank them.")
        return stage_status(study, self.new_round_step(study, text))

    def why_stale(self, study: Study) -> str:
        return why_variables_stale(study)

    def plan(self, study: Study) -> Plan:
        finished = self.finished_rounds(study)
        if finished.filter(snapshot__isnull=True).exists():
            raise InputError(_("The last round's results are still being worked out."))
        return plan_round(study, is_first=not finished.exists())

    def summarise(self, round_: Round, progress: Progress) -> dict[str, Any]:
        """Merges change the figures, so `results_of` works those out from the final answers."""
        return VariablesSnapshot(gather_suggestions(round_), version=2).as_json()

    def items_for(self, round_: Round, person: UUID) -> list[Item]:
        return answers.shuffled(filter(answers.is_in_play, round_.items.all()), person)

    def items_keyed(self, round_: Round, person: UUID, keys: set[str]) -> dict[str, Item]:
        items = super().items_keyed(round_, person, keys)
        wanted = set(filter(is_suggestion, keys))
        if wanted and VariablesContext.of(round_).takes_suggestions:
            theirs = responses.on_time(round_).filter(pseudonym=person, key__startswith="new:")
            used = set(theirs.values_list("key", flat=True))
            room = max(0, answers.MAX_SUGGESTIONS - len(used))
            for key in [*wanted & used, *sorted(wanted - used)[:room]]:
                items[key] = Item(round=round_, key=key, label=_("Your suggestion"))
        return items

    def clean(self, round_: Round, item: Item, value: Any) -> Any:
        if is_suggestion(item.key):
            return answers.clean_suggestion(value, answers.category_keys(round_.study))
        if not is_order(item.key):
            return answers.clean_placement(item, value, answers.category_keys(round_.study))
        asked = [i.key for i in round_.items.all() if answers.is_in_play(i) and not is_order(i.key)]
        takes_suggestions = VariablesContext.of(round_).takes_suggestions
        return answers.clean_order(value, asked, with_suggestions=takes_suggestions)

    def describe(self, sheet: AnswerSheet, item: Item, value: Any) -> str:
        words = lists_of(sheet.round.study)
        if is_suggestion(item.key):
            parts = [value["name"], words[value["category"]].one]
            parts += [value.get("question"), value.get("unit")]
            return "; ".join(str(part) for part in parts if part)
        if not is_order(item.key):
            return str(words[value].one) if value in words else _("Left out")
        names = {each.key: each.label for each in sheet.items} | {
            key: own.value["name"]
            for key, own in sheet.own.items()
            if is_suggestion(key) and own.is_answered
        }
        # Since the order was saved, variables may have left the list or joined its end.
        lists = {order_key(c): own.keys for c, own in _own_lists(sheet).items()}
        keys = [key for key in value if key in lists[item.key] or key in sheet.hidden]
        keys += [key for key in lists[item.key] if key not in value]
        return "\n".join(f"{n}. {names[key]}" for n, key in enumerate(keys, 1) if key in names)

    def missing(self, sheet: AnswerSheet) -> list[ReviewLine]:
        unsorted = [self._line(sheet, item) for item in sheet.unsettled if _is_to_sort(item)]
        return unsorted + [
            ReviewLine(
                str(lists_of(sheet.round.study)[category].title),
                _("Confirm the order of this list"),
                self.item_url(sheet.round, order_key(category)),
            )
            for category, listed in _own_lists(sheet).items()
            if listed.needs_confirming and order_key(category) not in sheet.hidden
        ]

    def decided(self, study: Study) -> list[str]:
        chosen = chosen_variables(study)
        return sorted(chosen.rows, key=str.casefold) if chosen else []

    def review(self, sheet: AnswerSheet) -> list[ReviewLine]:
        """The lists, then whatever is in none of them."""
        items, lines = {item.key: item for item in sheet.items}, []
        for category, listed in _own_lists(sheet).items():
            item = items.pop(order_key(category))
            if listed.keys:
                text = self.describe(sheet, item, listed.keys)
                lines.append(ReviewLine(item.label, text, self.item_url(sheet.round, item.key)))
            items = {key: each for key, each in items.items() if key not in listed.keys}
        return lines + [self._line(sheet, i) for i in items.values() if sheet.is_settled(i.key)]

    def seconds_for(self, items: Sequence[Item]) -> float:
        """Each list's order stands for its share of the ranking. A plan's items have them all."""
        orders = [item for item in items if is_order(item.key)]
        ranked: float = len(items) - len(orders) if orders else 0
        if orders and orders[0].pk:
            ranked *= len(orders) / len(orders[0].round.study.category_list)
        return (sum(map(_is_to_sort, items)) + ranked) * self.seconds_per_item

    def seconds_left(self, sheet: AnswerSheet) -> float:
        unranked = sum(
            len(listed.unranked)
            for category, listed in _own_lists(sheet).items()
            if listed.needs_confirming and order_key(category) not in sheet.hidden
        )
        return (2 * sum(map(_is_to_sort, sheet.unsettled)) + unranked) * self.seconds_per_item

    def agenda(self, study: Study) -> list[Topic]:
        return topics_of(study, self.likely_voters(study))

    def judge(self, round_: Round, counts: Counts, before: Counts | None = None) -> Verdict:
        return verdict_on(
            counts,
            round_.method,
            round_.panel_size or self.panel_size(round_),
            lists_of(round_.study),
        )

    def verdict_coded(self, round_: Round, code: str) -> Verdict:
        return verdict_coded(code, lists_of(round_.study))

    def prepare_closing(self, round_: Round, decided: Mapping[str, Vote]) -> None:
        prepare_ranking(round_, {key: self.verdict_of(round_, v) for key, v in decided.items()})

    def closing_lists(self, round_: Round) -> list[RankedList]:
        items = [item for item in round_.items.all() if answers.is_in_play(item)]
        wording = {row.key: row.question for row in round_.study.variables.all()}
        words = lists_of(round_.study)
        entries = {i.key: RankedEntry(i.key, i.label, wording.get(i.key, "")) for i in items}
        return [
            RankedList(order_key(category), str(words[category].title), [entries[k] for k in keys])
            for category, listed in own_lists(items, {}, round_.study).items()
            if (keys := listed.keys)
        ]

    def spreads(self, round_: Round) -> dict[str, Spread]:
        return spreads_of(round_)


def _own_lists(sheet: AnswerSheet) -> dict[str, answers.OwnList]:
    return own_lists(sheet.items, sheet.own, sheet.round.study)


def _is_to_sort(item: Item) -> bool:
    return not is_order(item.key) and not VariablePayload.of(item).fixed


plugin = Plugin(
    parts=[VariablesStage()],
    tabs=[
        *stage_tabs(STAGE),
        Tab(
            STAGE,
            10,
            "Variables and definitions",
            "variables:list",
            manual="variables#add-variables",
        ),
        Tab(STAGE, 20, "Categories", "variables:categories"),
        Tab(
            STAGE,
            95,
            "What goes forward",
            "variables:decide",
            also=("variables:overrule",),
            manual="variables#confirm-what-goes-forward",
        ),
    ],
    api=api.urlpatterns,
    results={STAGE: api.round_results},
    measures={STAGE: measures},
    papers={STAGE: VariablesPaper},
    transfer=VariablesTransfer(),
    in_use=IN_USE,
    sections={40: report.variables},
    flow=flow.flow,
    edits=report.edits,
    rules_used=report.rules_used,
    robustness=report.robustness,
    rules={STAGE: rules},
    samples=report.samples,
    chapters={STAGE: Chapter(example.complete, example.respond)},
)
