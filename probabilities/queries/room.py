"""What a discussion's projector and ballots show of one question."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from elicitation.models import Round, Study
from probabilities import wording
from probabilities.maths.answers import Question, Range, Shares
from probabilities.maths.axis import Axis
from probabilities.maths.summary import MOST_LIKELY, AnswerSpread
from probabilities.maths.values import shown_states, unit_of
from probabilities.queries.discussion import briefings, discussion_questions
from probabilities.queries.items import chosen_in
from probabilities.stored_votes import VoteSummary
from structure.maths.graph import Structure
from variables.maths.definitions import Category, Definition, Kind
from variables.maths.states import counted_state

MOST_NORMAL = 2  # The projector spells out no more causes that are in their normal state.


@dataclass(frozen=True)
class Side:
    """The figures before or after a vote: in words, and one of them to draw."""

    lines: list[str]
    drawn: AnswerSpread | None = None


def ask(variable: Definition, study: Study) -> str:
    if variable.kind is Kind.RANKED:
        return wording.ask_range(variable)
    return wording.ask(variable, study.improvement)


def outcome_name(variable: Definition, state: int) -> str:
    return wording.figure_name(shown_states(variable).get(state, variable.states[state]))


def usual_limits(
    variable: Definition, figures: Sequence[Shares | Range], smallest_group: int
) -> tuple[float, float] | None:
    """The medians of people's lowest and highest figures, if enough gave both."""
    is_ranked = variable.kind is Kind.RANKED
    place = 0 if is_ranked else _limited_state(variable)
    pairs = [
        (each.limits.lowest[place], each.limits.highest[place])
        for each in figures
        if each.limits.lowest and isinstance(each, Range) == is_ranked
    ]
    given = [(low, high) for low, high in pairs if low is not None and high is not None]
    if len(given) < max(smallest_group, 1):
        return None
    return median(low for low, _high in given), median(high for _low, high in given)


def ballot(round_: Round, key: str) -> dict[str, Any]:
    structure, question = chosen_in(round_).structure, discussion_questions(round_)[key]
    variable = structure[question.variable]
    is_ranked, state = variable.kind is Kind.RANKED, _limited_state(variable)
    hint = _("Type it like 15, 0.5 or 1 in 1,000.")
    boxes = {"lowest": _("Lowest"), "highest": _("Highest"), "best": _("Best estimate")}
    if is_ranked:
        hint = _("Type it like 15 or 2.5.")
        boxes = {
            "lowest": _("Lowest most likely value"),
            "highest": _("Highest most likely value"),
            "best": _("Most likely"),
            "low": _("8 in 10 are from"),
            "high": _("8 in 10 are up to"),
        }
    elif variable.kind is not Kind.BINARY:
        names = dict(enumerate(map(wording.state_name, variable.states)))
        best = _("Best estimate for “{state}”")
        boxes = {
            "lowest": _("Lowest for “{state}”").format(state=names[state]),
            "highest": _("Highest for “{state}”").format(state=names[state]),
            "best": best.format(state=names.pop(state)),
        } | {str(place): best.format(state=name) for place, name in names.items()}
    ends = _ends(variable) if is_ranked else (0, 100)
    return {
        "described": _described(round_.study, structure, question),
        "hint": hint,
        "boxes": boxes.items(),
        "is_treatment": variable.category is Category.TREATMENT,
        "form": {
            "state": None if is_ranked else state,
            "states": len(variable.states),
            "min": ends[0],
            "max": ends[1],
        },
    }


def slide(round_: Round, key: str, vote: VoteSummary | None) -> dict[str, Any]:
    structure, question = chosen_in(round_).structure, discussion_questions(round_)[key]
    variable = structure[question.variable]
    before, after = _before(round_, key, variable), _after(variable, vote) if vote else None
    sides = [side for side in (before, after) if side]
    drawn = [side.drawn for side in sides if side.drawn and side.drawn.unit is None]
    axis = Axis.covering(figure for each in drawn for figure in (each.p10, each.p90))
    shown = {
        "described": _described(round_.study, structure, question, brief=True),
        "before": before,
        "after": after,
        "sides": sides,
        "axis": axis,
        "ends": _ends(variable),
        "patient": "",
        "change": "",
    }
    if vote and (patient := vote.patient):
        was, now = map(wording.rounded_frequency, (patient.before, patient.after))
        change = (
            _("“%(target)s” stays at about %(after)s.")
            if was == now
            else _("“%(target)s” goes from %(before)s to about %(after)s.")
        )
        shown["patient"] = wording.vignette(round_.study.population, [patient.findings])
        shown["change"] = change % {"target": patient.target, "before": was, "after": now}
    return shown


def _before(round_: Round, key: str, variable: Definition) -> Side:
    """Where too few answered for a spread, the fitted figure stands in for it."""
    briefing = briefings(round_)[key]
    if not (result := briefing.result):
        return Side([])
    if result.spreads:
        return _side(variable, result.spreads, result.never_offer or 0)
    marks = [AnswerSpread(s.of, s.fitted, s.fitted, s.fitted, None) for s in result.fitted]
    return Side(briefing.text.splitlines(), _one_to_draw(variable, marks))


def _after(variable: Definition, vote: VoteSummary) -> Side:
    side = _side(variable, vote.spreads, vote.never_offer)
    if not (vote.limits and side.drawn):
        return side
    low, high = (
        wording.rounded_frequency(end)
        if variable.kind is not Kind.RANKED
        else wording.measure(end, unit_of(variable))
        for end in vote.limits
    )
    line = _("usual lowest %(low)s, usual highest %(high)s") % {"low": low, "high": high}
    return Side([side.lines[0], line, *side.lines[1:]], side.drawn)


def _side(variable: Definition, spreads: Sequence[AnswerSpread], never_offer: int) -> Side:
    drawn = _one_to_draw(variable, spreads)
    lines = [wording.spread_text(drawn, is_alone=len(spreads) == 1)] if drawn else []
    lines += [_middle(spread) for spread in spreads if spread is not drawn]
    if never_offer:
        never = ngettext(
            "%(count)s would never offer this", "%(count)s would never offer this", never_offer
        )
        lines.append(never % {"count": never_offer})
    return Side(lines, drawn)


def _middle(spread: AnswerSpread) -> str:
    return "{of}: {middle}".format_map(wording.spread_words(spread))


def _one_to_draw(variable: Definition, spreads: Sequence[AnswerSpread]) -> AnswerSpread | None:
    name = shown_states(variable)[_limited_state(variable)]
    return next((spread for spread in spreads if spread.of in (name, MOST_LIKELY)), None)


def _limited_state(variable: Definition) -> int:
    return counted_state(variable) if variable.kind is Kind.BINARY else variable.normal


def _ends(variable: Definition) -> tuple[float, float]:
    cuts = variable.cut_points or (0, 100)
    return min(cuts), max(cuts)


def _described(study: Study, structure: Structure, question: Question, brief: bool = False) -> str:
    """The patients whom the question is about, with what is unusual in them first.

    A long list of normal states would leave a projector no room for the reasons.
    """
    given = [
        (structure[name], structure[name].states.index(state)) for name, state in question.given
    ]
    unusual = [wording.phrase(cause, state) for cause, state in given if state != cause.normal]
    normal = [wording.phrase(cause, state) for cause, state in given if state == cause.normal]
    is_cut = brief and len(normal) > MOST_NORMAL
    phrases = unusual if is_cut else unusual + normal
    parts = [wording.opening(study.population, study.cases, described=bool(phrases))]
    if phrases:
        parts.append(f"{'; '.join(phrases)}.")
    if is_cut:
        parts.append(_("Causes that are not named here are absent, or at their usual level."))
    return " ".join(parts)
