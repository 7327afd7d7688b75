"""The panel's tables, moved by published figures: a Laplace approximation to their posterior.

The tables' log shares are the panel's plus `factor @ z`, where z is standard normal. A figure is a
multinomial sample from what the tables imply.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from bnbuild.maths.fitting.design import Design, inherited, row_of
from bnbuild.maths.fitting.implied import Implications, Tables, bearing_on, spans
from bnbuild.maths.fitting.known import EXACT, SHARED_SD, PublishedFigure, exact_rows, whole_rows
from bnbuild.maths.fitting.scale import contrasts, floored
from bnbuild.maths.network import FloatArray
from bnbuild.maths.uncertainty import DRAWS, WHOLE_PANEL, TableErrors
from probabilities.maths.distributions import SMALLEST
from structure.maths.graph import Structure

# The error that a panel may share is in a table's level, in each effect and in each row. For a
# row with no cause, these add up to `SHARED_SD`.
EFFECT_SD, ROW_SD = 0.6 * SHARED_SD, 0.8 * SHARED_SD
UPDATED = "\nupdated"  # The source of the moved tables' errors. No variable has this name.
MOST_STEPS = 100
LONGEST_STEP = 1.0  # In log shares.
SETTLED = 1e-5
RAREST_EXACT = 1e-4

Errors = Mapping[str, TableErrors]  # A table with none is kept, and does not move.


def moving_figures(
    structure: Structure, figures: Sequence[PublishedFigure], free: set[str]
) -> list[PublishedFigure]:
    """Those that the `free` tables must still be moved towards, in an order of their own."""
    rows = whole_rows(structure, figures)
    return [
        figure
        for figure in sorted(figures, key=repr)
        if (
            figure.n and figure.question.variable in free
            if figure in rows
            else free.intersection(bearing_on(structure, [figure]))
        )
    ]


def update(
    structure: Structure, tables: Tables, errors: Errors, figures: Sequence[PublishedFigure]
) -> tuple[dict[str, FloatArray], dict[str, TableErrors]]:
    """Every table and its errors. `tables` must already hold the exact rows, which stay."""
    if not (moving := moving_figures(structure, figures, set(errors))):
        return dict(tables), dict(errors)
    names = set(bearing_on(structure, moving))
    for name in errors:
        if (usual := structure.baseline_of(name)) and names & {name, usual}:
            names.add(usual)
    names.update(name for name in errors if structure.baseline_of(name) in names)
    part = Part(structure, {name: tables[name] for name in sorted(names)}, figures)
    moving = _move_levels(part, errors, moving)
    factor = part.factor({n: _any_error(structure, n, errors[n]) for n in names & set(errors)})
    design = part.move(factor, moving)
    moved = {name: _floored(t, tables[name]) for name, t in part.tables.items() if name in errors}
    return {**tables, **moved}, {**errors, **_errors_after(part, errors, factor, design)}


class Part:
    """Some of a network's tables, with their cells in one line."""

    def __init__(
        self, structure: Structure, tables: Tables, figures: Sequence[PublishedFigure]
    ) -> None:
        """The exact rows among `figures` never move."""
        self.structure, self.tables = structure, dict(tables)
        self.cells = dict(zip(tables, spans(t.size for t in tables.values()), strict=True))
        self.is_free = {name: np.ones(table.shape) for name, table in tables.items()}
        for figure in exact_rows(structure, figures):
            if (name := figure.question.variable) in tables:
                self.is_free[name][row_of(structure, figure.question)] = 0

    def factor(self, blocks: Mapping[str, FloatArray | sparse.sparray]) -> sparse.csr_array:
        """Cells by directions, from each table's own. A treatment also moves with usual care."""
        whole = sparse.block_diag(
            [blocks.get(name, np.zeros((table.size, 1))) for name, table in self.tables.items()]
        )
        is_free = np.concatenate([each.ravel() for each in self.is_free.values()])
        whole = sparse.csr_array(sparse.diags_array(is_free) @ whole)
        cells = np.arange(len(is_free))
        follows, is_heir = cells.copy(), np.zeros(len(cells))
        for name in blocks:
            if (usual := self.structure.baseline_of(name)) and usual in self.tables:
                theirs = cells[self.cells[usual]].reshape(self.tables[usual].shape).astype(float)
                follows[self.cells[name]] = inherited(self.structure, name, theirs).ravel()
                is_heir[self.cells[name]] = 1
        return sparse.csr_array(whole + sparse.diags_array(is_free * is_heir) @ whole[follows])

    def move(self, factor: sparse.csr_array, figures: Sequence[PublishedFigure]) -> FloatArray:
        """Fisher scoring takes the tables to the posterior's mode. Returns A, lines by directions,
        where the posterior precision of z is I + AᵀA."""
        start, implied = self.tables, Implications(self.structure, self.tables, figures)
        wanted = np.concatenate([floored(figure.shares) for figure in figures])
        sizes = np.concatenate([np.full(len(figure.shares), _size(figure)) for figure in figures])
        z, last, rate = np.zeros(factor.shape[1]), np.zeros(factor.shape[1]), 1.0
        for _ in range(MOST_STEPS):
            chances = implied.chances(self.tables)
            weights = np.sqrt(sizes / chances.clip(1e-12)) * (chances > 0)
            design = weights[:, None] * implied.slopes(self.tables) @ factor
            step = _gain(design, weights * (wanted - chances) + design @ z) - z
            if (length := np.abs(factor @ step).max()) * rate < SETTLED:
                break
            # A step that turns back shows that the one before it went too far.
            rate = rate / 2 if step @ last < 0 else min(1.5 * rate, 1)
            last = step * rate * min(1, LONGEST_STEP / length)
            z += last
            shifts = factor @ z
            self.tables = {n: _shifted(start[n], shifts[cells]) for n, cells in self.cells.items()}
        return design


def _move_levels(
    part: Part, errors: Errors, figures: Sequence[PublishedFigure]
) -> list[PublishedFigure]:
    """Each prevalence moves every row of its own table alike, which keeps the odds ratios.

    Returns `figures`, with a sized prevalence at the value that it reached. It then holds that
    value against the other figures, and does not pull a second time.
    """
    is_level = [
        not f.question.given
        and (name := f.question.variable) in errors
        and part.is_free[name].any()
        for f in figures
    ]
    if not (prevalences := [f for f, level in zip(figures, is_level, strict=True) if level]):
        return list(figures)
    blocks = {}
    for name in errors.keys() & part.tables.keys():
        loadings = _panels_loadings(name, errors[name])
        rows, states, _ = loadings.shape
        level = np.hstack([loadings.mean(axis=0), SHARED_SD * contrasts(states) / 2])
        stated = {i for f in prevalences if f.question.variable == name for i in f.stated}
        if others := sorted(set(range(states)) - stated):  # These stay in proportion.
            level[others] = level[others].mean(axis=0)
        blocks[name] = np.tile(level, (rows, 1))
    part.move(part.factor(blocks), prevalences)
    implied = Implications(part.structure, part.tables, prevalences)
    chances = implied.chances(part.tables)
    result = [f for f, level in zip(figures, is_level, strict=True) if not level]
    for figure, lines in zip(prevalences, implied.lines, strict=True):
        reached = dict(zip(figure.stated, chances[lines].tolist(), strict=False))
        proportions = tuple(map(reached.get, range(len(figure.proportions))))
        result.append(replace(figure, proportions=proportions) if figure.n else figure)
    return result


def _panels_loadings(name: str, errors: TableErrors) -> FloatArray:
    """Only the estimate of the bias carries a figure's lesson to other tables, so here each table
    has its own copy of what the whole panel shares. Those are the first directions."""
    return np.concatenate([errors.loadings[WHOLE_PANEL], errors.loadings[name]], axis=-1)


def _any_error(structure: Structure, name: str, errors: TableErrors) -> sparse.sparray:
    """Cells by directions: what the answers leave open, and what all the panel may have wrong."""
    loadings, design = _panels_loadings(name, errors), Design.of(structure, name, [])
    rows, states, _ = loadings.shape
    effects = EFFECT_SD * np.kron(design.matrix(design.every_row()), contrasts(states) / 2)
    own = np.sqrt(errors.own**2 + ROW_SD**2 / 2).repeat(states)
    dense = np.hstack([loadings.reshape(rows * states, -1), effects])
    return sparse.hstack([sparse.coo_array(dense), sparse.diags_array(own)])


def _errors_after(
    part: Part, errors: Errors, factor: sparse.csr_array, design: FloatArray
) -> dict[str, TableErrors]:
    """Draws from the prior, each corrected as the mode was (Matheron's rule), are the loadings.
    What the whole panel shares is corrected apart, so that it stays shared with other tables."""
    rng, count = np.random.default_rng(0), factor.shape[1]
    widths = [
        _any_error(part.structure, name, errors[name]).shape[1] if name in errors else 1
        for name in part.tables
    ]
    rank = next(iter(errors.values())).loadings[WHOLE_PANEL].shape[-1]
    shared = np.zeros((count, rank))
    for name, directions in zip(part.tables, spans(widths), strict=True):
        if name in errors:
            shared[directions][:rank] = np.eye(rank)
    signs = rng.choice([-1, 1], (count + len(design), DRAWS)) / np.sqrt(DRAWS)
    prior, noise = signs[:count] * ~shared.any(axis=1, keepdims=True), signs[count:]
    sources = {
        UPDATED: factor @ (prior - _gain(design, design @ prior + noise)),
        WHOLE_PANEL: factor @ (shared - _gain(design, design @ shared)),
    }
    return {
        name: TableErrors(
            {
                source: loadings[cells].reshape(len(errors[name].own), -1, loadings.shape[1])
                for source, loadings in sources.items()
            },
            np.zeros_like(errors[name].own),
        )
        for name, cells in part.cells.items()
        if name in errors
    }


def _gain(design: FloatArray, misses: FloatArray) -> FloatArray:
    return design.T @ np.linalg.solve(design @ design.T + np.eye(len(design)), misses)


def _size(figure: PublishedFigure) -> float:
    """An exact figure is as many patients as make its rarest share all but certain."""
    return figure.n or 1 / (EXACT * max(figure.shares.min(), RAREST_EXACT))


def _shifted(table: FloatArray, shifts: FloatArray) -> FloatArray:
    odds = table * np.exp(shifts.reshape(table.shape))
    return odds / odds.sum(axis=-1, keepdims=True)


def _floored(table: FloatArray, before: FloatArray) -> FloatArray:
    """An impossible cell stays 0."""
    return floored(table, np.where(before > 0, SMALLEST, 0))
