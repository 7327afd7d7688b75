"""What the team is told of each fit: its misses, concerns and surprising effects."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from bnbuild.maths.fitting.design import Row, briefly, inherited, question_of
from bnbuild.maths.fitting.families import Family, Fenton
from bnbuild.maths.fitting.fenton import RELATIVE
from bnbuild.maths.fitting.scale import shares_of
from bnbuild.maths.fitting.table import TableFit
from bnbuild.maths.network import FloatArray
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import Question
from probabilities.maths.questions import describe, several_cause_questions
from structure.maths.graph import Structure
from variables.maths.definitions import Category, Definition, Kind
from variables.maths.states import counted_state

NOTICEABLE = 0.4  # In log-odds: odds half as high again, or a third lower.
LEAST_GAP = 0.001  # Under 1 in 1,000, an answer may be only a bound.
LARGE_MISS = 10.0
IGNORED = 0.2  # An answer less likely than this to be meant is counted as an outlier.


def surprises(
    structure: Structure, name: str, table: FloatArray, usual_care: FloatArray | None
) -> Iterator[str]:
    """Each parent is changed alone. `usual_care` is its table, in this treatment's shape."""
    variable = structure[name]
    parents = [structure[parent] for parent in structure.parents(name)]
    is_treatment = variable.category is Category.TREATMENT
    improves = counted_state(variable)
    chance = table[..., improves] if is_treatment else 1 - table[..., variable.normal]
    for axis, parent in enumerate(parents):
        alone = tuple(slice(None) if i == axis else p.normal for i, p in enumerate(parents))
        if not is_treatment:
            yield from _lowered(variable, parent, chance[alone])
        if parent.kind is Kind.RANKED and _turns(_level(variable, table[alone], chance[alone])):
            yield f"As “{parent.name}” rises, “{name}” goes one way and then the other."
    if usual_care is not None:
        usual = usual_care[..., improves]
        if (worse := _below(chance, usual)).any():
            worst = np.unravel_index(np.where(worse, usual - chance, 0).argmax(), worse.shape)
            row = tuple(map(int, worst))
            yield (
                f"Worse than usual care in {worse.sum()} of {worse.size} rows, most for "
                f"{briefly(structure, question_of(structure, name, row))}: "
                f"{_percent(chance[row])} improve, against {_percent(usual[row])}."
            )


def _lowered(variable: Definition, parent: Definition, chance: FloatArray) -> Iterator[str]:
    """Only where being abnormal has one direction, for both of them."""
    if parent.category is Category.TREATMENT or not _one_way(parent) or not _one_way(variable):
        return
    usual = chance[parent.normal]
    for state in np.flatnonzero(_below(chance, np.array(usual))):
        yield (
            f"“{parent.name}: {parent.states[state]}” makes “{variable.name}” less often differ "
            f"from “{variable.states[variable.normal]}”: {_percent(chance[state])}, "
            f"against {_percent(usual)} with “{parent.states[parent.normal]}”."
        )


def _one_way(variable: Definition) -> bool:
    last = len(variable.states) - 1
    return last == 1 or (variable.kind is Kind.RANKED and variable.normal in (0, last))


def _level(variable: Definition, rows: FloatArray, chance: FloatArray) -> FloatArray:
    """On 0–1: a ranked variable's average place on its scale, and any other's chance."""
    k = len(variable.states)
    return rows @ np.linspace(0, 1, k) if variable.kind is Kind.RANKED else chance


def _turns(levels: FloatArray) -> bool:
    lower = _below(levels[:, None], levels[None, :])
    return bool(np.triu(lower).any() and np.tril(lower).any())


def _below(first: FloatArray, second: FloatArray) -> np.ndarray:
    odds_against = first * (1 - second) * np.exp(NOTICEABLE) < second * (1 - first)
    return odds_against & (second - first > LEAST_GAP)


def _percent(probability: float) -> str:
    return f"{100 * probability:.3g}%"


@dataclass(frozen=True)
class Fit:
    variable: str
    model: str  # "pooled" for a variable with no parents.
    answers: int
    outliers: int  # Dropped by the outlier rule, or discounted by the fit.
    worst_miss: float  # Points (0–100) between the bare model and the panel, in an answered row.
    flags: tuple[str, ...] = ()  # Sentences for the team.
    dropped: tuple[tuple[Question, int], ...] = ()  # How many outliers each question had.
    camps: tuple[Question, ...] = ()
    not_advised: tuple[Question, ...] = ()  # Where most would never offer this treatment.
    surprises: tuple[str, ...] = ()  # Effects in an unexpected direction, as sentences.
    disagreement: float | None = (
        None  # Points that an answer usually lies from its question's pool.
    )
    weights: tuple[tuple[str, float], ...] = ()  # A Fenton function's, each with what it weighs.
    variance: float | None = None  # A Fenton function's, on a scale of 0–1.
    screened: int | None = None  # Questions with enough answers for the protocol's outlier rule.

    @property
    def concerns(self) -> tuple[str, ...]:
        return self.surprises + self.flags


def report(table: TableFit, settings: MethodSettings, quorum: int, people: int) -> Fit:
    """`people` answered about this variable."""
    structure, name, seen, tallies = table.structure, table.name, table.seen, table.seen.tallies

    def questions(rows: Iterable[Row]) -> tuple[Question, ...]:
        return tuple(question_of(structure, name, row) for row in sorted(set(rows)))

    ignored = [seen.rows[i] for i in seen.row[table.answers.meant < IGNORED]] if seen.rows else []
    outliers = Counter({row: tally.dropped for row, tally in tallies.items()}) + Counter(ignored)
    camps = questions(row for row, tally in tallies.items() if tally.camp)
    not_advised = questions(row for row, t in tallies.items() if t.never_offer > t.figures)
    notes = {
        "The panel is split on {}.": camps,
        "An answer to {} lies far from the rest and was discounted.": questions(ignored),
        "Not advised: most would never offer {}.": not_advised,
        "Nobody gave a figure for {}, so it rests on usual care and the other rows.": questions(
            row for row, tally in tallies.items() if not tally.figures
        ),
    }
    flags = [note.format(briefly(structure, q)) for note, flagged in notes.items() for q in flagged]
    if seen.rows and people < quorum:
        flags.insert(0, f"Too few people answered about “{name}” to check one another.")
    family = table.likeliest().family
    misses = {} if family.name in ("pooled", "table") else _misses(table)
    weights, variance = _fenton_parameters(table, family)
    usual_care = inherited(structure, name, table.usual_care.table) if table.usual_care else None
    return Fit(
        variable=name,
        model=family.name,
        answers=sum(tally.figures + tally.never_offer for tally in tallies.values()),
        outliers=outliers.total(),
        worst_miss=max(misses.values(), default=0.0),
        flags=(*flags, *_model_flags(table, family.name, misses)),
        dropped=tuple(
            (question_of(structure, name, row), n) for row, n in sorted(outliers.items())
        ),
        camps=camps,
        not_advised=not_advised,
        surprises=tuple(surprises(structure, name, table.table, usual_care)),
        disagreement=_disagreement(table),
        weights=weights,
        variance=variance,
        screened=sum(tally.figures >= settings.outlier_min_answers for tally in tallies.values()),
    )


def _misses(table: TableFit) -> dict[Row, float]:
    """Points between the table and the model with no departures, in each answered row."""
    if not (rows := table.seen.rows):
        return {}
    bare = shares_of(table.bare_points(table.design.array(rows)))
    gaps = np.abs(bare - [table.table[row] for row in rows]).max(axis=1)
    return dict(zip(rows, (100 * gaps).tolist(), strict=True))


def _fenton_parameters(
    table: TableFit, family: Family
) -> tuple[tuple[tuple[str, float], ...], float | None]:
    if not isinstance(family, Fenton):
        return (), None
    values = np.exp(family.parameters)
    weights = values[1:] / (values[1:].sum() if family.name in RELATIVE else 1)
    is_mix = family.name == "mixminmax"
    weighed = ("minimum", "maximum") if is_mix else table.structure.parents(table.name)
    return tuple(zip(weighed, weights.tolist(), strict=True)), float(values[0])


def _disagreement(table: TableFit) -> float | None:
    """Averaged over every answer that has another beside it, in the state where it is furthest."""
    seen = table.seen
    if not (beside := np.bincount(seen.row)[seen.row] > 1).any():
        return None
    gaps = np.abs(seen.shares - shares_of(table.answers.values)[seen.row]).max(axis=1)
    return 100 * float(gaps[beside].mean())


def _model_flags(table: TableFit, model: str, misses: dict[Row, float]) -> Iterator[str]:
    structure, name = table.structure, table.name
    if not (table.causes(table.rows) > 1).any():
        for question in several_cause_questions(structure, name):
            yield f"No row with several causes checks the model. Ask {describe(question)}."
    if misses and (worst := max(misses.values())) >= LARGE_MISS:
        where = briefly(
            structure, question_of(structure, name, max(misses, key=misses.__getitem__))
        )
        yield f"The {model} model is {worst:.0f} points from the panel for {where}."
