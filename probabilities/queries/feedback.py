"""A panellist's own answers to a released round, each beside the round's frozen figures."""

from collections.abc import Iterator
from dataclasses import dataclass

from elicitation.rounds.queries.sheet import AnswerSheet
from probabilities.maths.answers import NeverOffer, Range, Shares, Value, read_value
from probabilities.maths.axis import Axis
from probabilities.maths.feedback import FittedShare, difference, nearest_meant, own_shares
from probabilities.maths.values import shown_states
from probabilities.queries.answers import rows_of
from probabilities.queries.items import definition_in
from probabilities.stored import QuestionResult
from probabilities.wording import answer_text, frequency, named_figure, rounded_frequency
from variables.maths.definitions import Definition

LEAST_FROM_A_RANGE = 1.0  # A percentage. Nobody judged a range's far tails.


@dataclass(frozen=True)
class OwnShare:
    group: FittedShare
    own: float | None = None  # The percentage at which to draw it.
    own_text: str = ""


@dataclass(frozen=True)
class QuestionFeedback:
    result: QuestionResult
    answer: str  # Their answer in words, where the shares do not give it as they typed it.
    shares: tuple[OwnShare, ...] = ()
    difference: float = -1  # In log-odds, or below 0 where there is nothing to compare.

    @property
    def axis(self) -> Axis:
        figures = (
            figure
            for share in self.shares
            for figure in (share.own, share.group.fitted, share.group.low, share.group.high)
        )
        return Axis.covering(figure for figure in figures if figure is not None)


def feedback_for(sheet: AnswerSheet) -> list[QuestionFeedback]:
    """Largest differences first."""
    return sorted(_answered(sheet), key=lambda feedback: -feedback.difference)


def _answered(sheet: AnswerSheet) -> Iterator[QuestionFeedback]:
    keys = [key for key, own in sheet.own.items() if own.is_answered]
    items = {item.key: item for item in sheet.round.items.filter(key__in=keys)}
    for result in rows_of(sheet.round):
        if item := items.get(result.key):
            variable = definition_in(sheet.round, item)
            yield _compared(result, variable, read_value(variable, sheet.value(item.key)))


def _compared(result: QuestionResult, variable: Definition, value: Value) -> QuestionFeedback:
    """Where the round has no fitted figure, its medians order the questions."""
    text = answer_text(variable, value)
    if isinstance(value, NeverOffer):
        return QuestionFeedback(result, text, tuple(map(OwnShare, result.fitted)))
    own, is_range = own_shares(variable, value), isinstance(value, Range)
    if not result.fitted:
        medians = [spread.median for spread in result.spreads if spread.unit is None]
        gap = difference(own, medians, is_range) if medians else -1
        return QuestionFeedback(result, text, difference=gap)
    if isinstance(value, Shares):
        words = [frequency(value.typed[state]) for state in shown_states(variable)]
    else:
        own = [min(max(share, LEAST_FROM_A_RANGE), 100 - LEAST_FROM_A_RANGE) for share in own]
        words = [*map(rounded_frequency, own)]
    shares = tuple(
        OwnShare(
            group,
            nearest_meant(mine, group.fitted),
            named_figure(group.of, said, is_alone=len(own) == 1),
        )
        for group, mine, said in zip(result.fitted, own, words, strict=True)
    )
    gap = difference(own, [group.fitted for group in result.fitted], is_range)
    return QuestionFeedback(result, text if is_range else "", shares, gap)
