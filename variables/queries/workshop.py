"""What a workshop on the variables discusses, what its votes mean, and its closing ranking."""

from collections.abc import Mapping
from dataclasses import replace

from django.utils.translation import gettext as _

from elicitation.maths.categories import PROTOCOL
from elicitation.maths.settings import MethodSettings
from elicitation.maths.summaries import exact
from elicitation.models import AgendaItem, Item, Round, Study
from elicitation.rounds.workshops.stage import Choice, Counts, Topic, Verdict
from variables.maths.consensus import VariableStatus, verdict, verdict_code, verdicts_among
from variables.maths.selection import chance_of_agreeing
from variables.queries.answers import LEAVE_OUT, category_keys, is_order
from variables.queries.results import VariableResult, VariableStatistics, results_of
from variables.stored import VariablePayload
from variables.wording import Lists


def topics_of(study: Study, voters: int) -> list[Topic]:
    """Highest stakes first."""
    percent = study.method.agreement_percent
    topics = [
        _topic(study, result, voters, percent) for result in results_of(study) if result.is_open
    ]
    return sorted(topics, key=lambda topic: -topic.stakes)


def _topic(study: Study, result: VariableResult, voters: int, percent: float) -> Topic:
    row, figures = result.variable, result.figures
    chance = chance_of_agreeing(max(figures.counts, default=0), figures.people, voters, percent)
    choices = [
        Choice(each, str(words.one), str(words.meaning)) for each, words in result.lists.items()
    ]
    return Topic(
        key=row.key,
        label=row.name,
        ask=_("Which list does “%(name)s” belong in?") % {"name": row.name},
        prompt=_prompt(study, figures),
        choices=(*choices, Choice(LEAVE_OUT, _("Leave out"), _("It would not change what I do."))),
        term_ids=(row.pk,),
        before=(*figures.counts, figures.unplaced) if figures.counts else None,
        stakes=0 if result.override else float(chance),
        fallback=AgendaItem.Fallback.TEAM if result.override else AgendaItem.Fallback.UNAGREED,
    )


def _prompt(study: Study, figures: VariableStatistics) -> str:
    chosen = sorted(figures.spread, key=lambda pair: -pair[1])
    if not (chosen or figures.hidden):
        return _("This is new to the panel. How would it change what you think or do?")
    if len(chosen) <= 1 or figures.unplaced > chosen[1][1]:
        return _("For which %(cases)s would this change what you think or do?") % study.nouns
    first, second = (words.one_in_a_sentence for words, _count in chosen[:2])
    question = _("When is this a %(first)s, and when is it a %(second)s?")
    if any(words.category not in PROTOCOL for words, _count in chosen[:2]):
        question = _("When does this belong in %(first)s, and when in %(second)s?")
    return question % {"first": first, "second": second}


def verdict_on(counts: Counts, settings: MethodSettings, panel_size: int, lists: Lists) -> Verdict:
    placed, voters = counts[: len(lists)], sum(counts)
    category, status = verdict(placed, voters, settings, panel_size, [*lists])
    shares = [(str(lists[category].one), max(placed)), (_("Leave out"), counts[-1])]
    figures = tuple((label, f"{count / voters:.0%}") for label, count in shares if count)
    found = verdict_coded(verdict_code(category, status), lists)
    # A bare majority drops a variable, but that is not agreement.
    agreed = found.agreed or 100 * counts[-1] > exact(settings.agreement_percent) * voters
    return replace(found, agreed=agreed, figures=figures)


def verdict_coded(code: str, lists: Lists) -> Verdict:
    category, status = verdicts_among([*lists])[code]
    if category is None:
        return Verdict(code, False, _("Dropped"))
    if status is VariableStatus.CONTESTED:
        return Verdict(code, False, _("Still contested, so it does not go forward"))
    return Verdict(code, True, _("Agreed: %(list)s") % {"list": lists[category].one_in_a_sentence})


def prepare_ranking(round_: Round, verdicts: Mapping[str, Verdict]) -> None:
    """Fix what the room agreed in its list, and set aside the rest of the agenda."""
    topics = [item for item in round_.items.all() if not is_order(item.key)]
    for item in topics:
        asked, fixed = VariablePayload.of(item), None
        if asked.fixed and asked.set_aside is None:  # Agreed before the workshop.
            continue
        if verdict := verdicts.get(item.key):
            category, status = verdicts_among(category_keys(round_.study))[verdict.code]
            fixed = category if status is VariableStatus.AGREED else None
        item.payload = asked.replace(fixed=fixed, set_aside=not fixed).as_json()
    Item.objects.bulk_update(topics, ["payload"])
