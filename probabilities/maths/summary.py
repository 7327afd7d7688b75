"""What the panel said to one question, in figures that point at nobody."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from elicitation.maths.settings import MethodSettings
from elicitation.maths.summaries import percentile
from probabilities.maths.answers import Range, Value, figures_among, read_value
from probabilities.maths.outliers import Noise, screen
from probabilities.maths.values import frequency, shown_states, unit_of
from variables.maths.definitions import Definition


@dataclass(frozen=True)
class AnswerSpread:
    of: str
    p10: float
    median: float
    p90: float
    unit: str | None  # None for a percentage of patients.

    @property
    def in_words(self) -> list[str]:
        """P10, the median and P90. The two ends repeat the median's unit only if they must."""
        figures = (self.p10, self.median, self.p90)
        if self.unit is not None:
            low, middle, high = (f"{float(f'{figure:.3g}'):g}" for figure in figures)
            return [low, f"{middle} {self.unit}", high]
        p10, median, p90 = map(_rounded, figures)
        if 1 <= p10 <= p90 <= 99:
            return [f"{p10:g}", frequency(median), f"{p90:g}"]
        return [frequency(figure) for figure in (p10, median, p90)]


def _rounded(percent: float) -> float:
    """To whole patients in 100 or, where that would be none or all, to two figures of "1 in N"."""
    if percent > 99:
        return 100 - _rounded(100 - percent)
    return 100 / float(f"{100 / percent:.2g}") if 0 < percent < 1 else round(percent)


@dataclass(frozen=True)
class Summary:
    answers: int
    never_offer: int | None  # None where too few answered to say.
    outliers: int
    camps: bool
    spreads: tuple[AnswerSpread, ...]


def summarise(
    variable: Definition,
    stored: Sequence[Any],
    settings: MethodSettings,
    smallest_group: int,
    noise: Noise,
) -> Summary:
    """The spreads include the outliers, so that the panel sees all that was said."""
    values = [read_value(variable, value) for value in stored]
    figures = figures_among(values)
    screening = screen(figures, settings, noise)
    return Summary(
        answers=len(values),
        never_offer=len(values) - len(figures) if len(values) >= smallest_group else None,
        outliers=sum(screening.dropped),
        camps=screening.camp,
        spreads=_spreads(variable, values) if len(figures) >= smallest_group else (),
    )


def _spreads(variable: Definition, values: Sequence[Value]) -> tuple[AnswerSpread, ...]:
    figures = figures_among(values)
    if all(isinstance(value, Range) for value in values):
        return (_spread("most likely", [figure.typed[0] for figure in figures], unit_of(variable)),)
    shares = [figure.as_shares(len(variable.states)) for figure in figures]
    return tuple(
        _spread(name, [round(100 * answer.proportions[state], 4) for answer in shares], None)
        for state, name in shown_states(variable).items()
    )


def _spread(of: str, values: Sequence[float], unit: str | None) -> AnswerSpread:
    p10, median, p90 = (float(percentile(values, percent)) for percent in (10, 50, 90))
    return AnswerSpread(of, p10, median, p90, unit)
