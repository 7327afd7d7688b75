"""Figures and impossible cells that no tables could satisfy. These checks need no answers."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from scipy.special import logit, softmax

from bnbuild.maths.fitting.implied import Implications, Tables, bearing_on
from bnbuild.maths.fitting.known import (
    Impossible,
    PublishedFigure,
    exact_rows,
    fixed,
    whole_rows,
    without,
)
from bnbuild.maths.fitting.updating import RAREST_EXACT, Part, moving_figures
from bnbuild.maths.kept import NONE_KEPT, KeptTables, shape_of
from bnbuild.maths.network import FloatArray
from probabilities.maths.answers import Question
from probabilities.maths.questions import describe
from structure.maths.graph import Structure

MOST_PATIENTS = 10**9
TOLERANCE = 0.03  # In log-odds. Exact figures that were rounded for print still agree.
VAGUE_SD = 3.0
STARTS = 3


def known_problems(
    structure: Structure,
    figures: Sequence[PublishedFigure],
    impossible: Sequence[Impossible],
    kept: KeptTables = NONE_KEPT,
) -> list[str]:
    """Every impossible cell's question must already be one of the structure's."""
    ruled_out = defaultdict(set)
    for cell in impossible:
        ruled_out[cell.question].add(cell.state)
    problems = [*_cell_problems(structure, ruled_out)]
    problems += [problem for figure in figures for problem in _form_problems(structure, figure)]
    return (
        problems
        or [*_repeats(figures), *_ruled_out(structure, figures, ruled_out)]
        or _kept_problems(structure, figures, kept)
        or _joint_problems(structure, figures, impossible, kept)
    )


def unmet(structure: Structure, tables: Tables, figures: Sequence[PublishedFigure]) -> list[str]:
    """A sentence for each exact figure that `tables` miss, after moving as near as they can."""
    if not (exact := [figure for figure in figures if figure.n is None]):
        return []
    implied, problems = Implications(structure, tables, exact), []
    chances = implied.chances(tables)
    for figure, lines in zip(exact, implied.lines, strict=True):
        pair = logit(np.clip([figure.shares, chances[lines]], RAREST_EXACT, 1 - RAREST_EXACT))
        if np.abs(pair[0] - pair[1]).max() > TOLERANCE:
            problems.append(
                f"The exact figure for {_named(figure)} conflicts with the other exact figures, "
                "given the links and any kept tables. Give it a sample size, or remove one."
            )
    return problems


def _cell_problems(structure: Structure, ruled_out: dict[Question, set[str]]) -> Iterator[str]:
    for question, states in ruled_out.items():
        every = set(structure[question.variable].states)
        for state in sorted(states - every):
            yield f"“{state}” is not a state of “{question.variable}”."
        if states >= every:
            yield f"Every state of {describe(question)} would be impossible. Leave at least one."


def _form_problems(structure: Structure, figure: PublishedFigure) -> Iterator[str]:
    name, given, where = figure.question.variable, figure.question.given, _named(figure)
    states = {variable.name: variable.states for variable in structure.variables}
    if name not in states or any(state not in states.get(other, ()) for other, state in given):
        yield f"{where} is not a question in this structure."
    elif len({name, *dict(given)}) <= len(given):
        yield f"The figure for {where} names a variable twice."
    elif (
        len(figure.proportions) != len(states[name])
        or not figure.stated
        or figure.shares.min() < 0
        or not abs(figure.shares.sum() - 1) < 1e-6
    ):
        yield f"The figure for {where} needs a share for each state, adding up to 100%."
    if figure.n is not None and not 1 <= figure.n <= MOST_PATIENTS:
        yield f"The sample size for {where} must be from 1 to {MOST_PATIENTS:,}."


def _repeats(figures: Sequence[PublishedFigure]) -> Iterator[str]:
    """Two studies may report on one question, but only one figure can be exact."""
    seen: dict[Question, set[int]] = defaultdict(set)
    for figure in (figure for figure in figures if figure.n is None):
        if seen[figure.question].intersection(figure.stated):
            yield (
                f"There are two figures from the literature for {describe(figure.question)}. "
                "Keep one, or give their sample sizes."
            )
        seen[figure.question].update(figure.stated)


def _ruled_out(
    structure: Structure, figures: Sequence[PublishedFigure], ruled_out: dict[Question, set[str]]
) -> Iterator[str]:
    for figure in whole_rows(structure, figures):
        states = structure[figure.question.variable].states
        for state, share in zip(states, figure.shares, strict=True):
            if share and state in ruled_out.get(figure.question, ()):
                where = describe(figure.question)
                yield f"“{state}” cannot be both impossible and {100 * share:g}% for {where}."


def _kept_problems(
    structure: Structure, figures: Sequence[PublishedFigure], kept: KeptTables
) -> list[str]:
    """A figure that only kept tables bear on moves nothing, but they may still rule it out."""
    if not (settled := [f for f in figures if set(bearing_on(structure, [f])) <= set(kept)]):
        return []
    tables = {name: kept[name] for name in bearing_on(structure, settled)}
    return [*_impossible(structure, tables, settled)]


def _joint_problems(
    structure: Structure,
    figures: Sequence[PublishedFigure],
    impossible: Sequence[Impossible],
    kept: KeptTables,
) -> list[str]:
    """Random tables rule out only what all tables must, and can move to meet any figures that
    agree. A search may stall, so figures conflict only if it fails from several starts."""
    if not (moving := moving_figures(structure, figures, set(structure.order) - set(kept))):
        return []
    rng, rows, problems = np.random.default_rng(0), exact_rows(structure, figures), []

    def random_table(name: str) -> FloatArray:
        table = softmax(rng.normal(size=shape_of(structure, name)), axis=-1)
        table = fixed(structure, table, [row for row in rows if row.question.variable == name])
        return without(structure, table, [c for c in impossible if c.question.variable == name])

    exact = [figure for figure in moving if figure.n is None]
    for _ in range(STARTS):
        tables = {
            n: kept[n] if n in kept else random_table(n) for n in bearing_on(structure, moving)
        }
        if (problems := [*_impossible(structure, tables, moving)]) or not exact:
            break
        part = Part(structure, tables, figures)
        free = {n: VAGUE_SD * sparse.eye_array(t.size) for n, t in tables.items() if n not in kept}
        part.move(part.factor(free), exact)
        if not (problems := unmet(structure, part.tables, exact)):
            break
    return problems


def _impossible(
    structure: Structure, tables: Tables, figures: Sequence[PublishedFigure]
) -> Iterator[str]:
    implied = Implications(structure, tables, figures)
    chances = implied.chances(tables)
    reason = "the cells marked impossible, or the kept tables,"
    for figure, lines in zip(figures, implied.lines, strict=True):
        if not chances[lines].any():
            yield f"The figure for {_named(figure)} is about cases that {reason} rule out."
        elif (figure.shares[chances[lines] == 0] > 1e-9).any():
            yield f"The figure for {_named(figure)} counts a state that {reason} rule out."


def _named(figure: PublishedFigure) -> str:
    return describe(figure.question) + (f" ({figure.citation})" if figure.citation else "")
