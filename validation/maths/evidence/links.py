"""Bayes factors for each variable's causes, against fewer of them and against one more."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import combinations
from math import log

import numpy as np
from numpy.typing import ArrayLike
from scipy.linalg import helmert
from scipy.special import gammaln

from bnbuild.maths.network import FloatArray, Node
from validation.maths.evidence.counts import PatientCounts, descendants, varies

INTERCEPT_SD = 5.0
MOST_STEPS, CONVERGED = 100, 1e-10
EFFECT_SDS = (0.5, 1, 2, 4)  # Of a tested cause's log odds ratios: small to large, equally likely.
OTHER_CAUSES_SD = 2
ALL_SUBSETS_UP_TO = 8  # With more causes, only those that leave out one or two.
MOST_CELLS = 1_000_000  # In a table with one more cause.
DECIDES, PROPOSES = 1, 2  # Log10. So many additions are tried that some reach 1 by chance.
GRADES = ((2, "decisive"), (1.5, "very strong"), (1, "strong"), (0.5, "moderate"))


def bdeu(counts: FloatArray) -> float:
    """The log BDeu marginal likelihood, with an equivalent sample size of 1."""
    rows = counts.reshape(-1, counts.shape[-1])
    cell, row, totals = 1 / rows.size, 1 / len(rows), rows.sum(axis=1)
    cells = gammaln(rows[rows > 0] + cell) - gammaln(cell)
    return float(cells.sum() - (gammaln(totals[totals > 0] + row) - gammaln(row)).sum())


def logistic(counts: FloatArray, effect_sds: ArrayLike) -> FloatArray:
    """The additive model's, by Laplace's approximation, for each row of `effect_sds` at once.

    Each cause's log odds ratios are normal about 0, with that cause's standard deviation.
    """
    rows = counts.reshape(-1, counts.shape[-1])
    filled = np.flatnonzero(rows.any(axis=1))
    rows, sizes = rows[filled], counts.shape[:-1]
    states = np.unravel_index(filled, sizes) if sizes else ()
    effects = [_contrasts(size)[state] for size, state in zip(sizes, states, strict=True)]
    sds = np.repeat(np.atleast_2d(effect_sds), [size - 1 for size in sizes], axis=1)
    sds = np.column_stack([np.full(len(sds), INTERCEPT_SD), sds])
    design = np.column_stack([np.ones(len(rows)), *effects]) * sds[:, None]  # Prior, row, term.
    outcome, totals = _contrasts(rows.shape[1]), rows.sum(axis=1, keepdims=True)

    def height(weights: FloatArray) -> tuple[FloatArray, FloatArray]:
        logits = design @ weights @ outcome.T
        logits -= np.logaddexp.reduce(logits, axis=2, keepdims=True)
        return (rows * logits).sum(axis=(1, 2)) - (weights**2).sum(axis=(1, 2)) / 2, np.exp(logits)

    weights = np.zeros((*sds.shape, outcome.shape[1]))
    best, shares = height(weights)
    for _ in range(MOST_STEPS):
        slope = design.mT @ (rows - totals * shares) @ outcome - weights
        curvature = _curvature(design, outcome, shares, totals)
        step = np.linalg.solve(curvature, slope.reshape(len(sds), -1, 1)).reshape(weights.shape)
        step[(step * slope).sum(axis=(1, 2)) < CONVERGED * (1 - best)] = 0
        if not step.any():
            break
        while (worse := (tried := height(weights + step))[0] < best).any():
            step[worse] /= 2
        weights, (best, shares) = weights + step, tried
    return best - np.linalg.slogdet(curvature)[1] / 2


@cache
def _contrasts(size: int) -> FloatArray:
    """A row per state, any two of them 1 apart, so that the states' order does not matter."""
    return helmert(size).T / np.sqrt(2)


def _curvature(
    design: FloatArray, outcome: FloatArray, shares: FloatArray, totals: FloatArray
) -> FloatArray:
    centred = outcome - (shares @ outcome)[:, :, None]
    spread = (centred * (shares * totals)[..., None]).mT @ centred
    (priors, rows, terms), odds = design.shape, outcome.shape[1]
    weighted = (design[..., None, None] * spread[:, :, None]).reshape(priors, rows, -1)
    blocks = (design.mT @ weighted).reshape(priors, terms, terms, odds, odds).swapaxes(2, 3)
    return blocks.reshape(priors, terms * odds, -1) + np.eye(terms * odds)


@dataclass(frozen=True)
class LinkTest:
    cause: str
    effect: str
    n: int
    log10_bayes_factor: float | None  # With the link against without it.
    log10_bdeu: float | None
    verdict: str  # Supported, rejected, inconclusive, untestable or proposed.
    evidence: str


@dataclass(frozen=True)
class Subset:
    dropped: tuple[str, ...]
    log10_bayes_factor: float  # Against all of the network's causes.


def link_verdict(log10: float) -> str:
    if grade := next((words for least, words in GRADES if abs(log10) >= least), None):
        return f"{grade} evidence {'for' if log10 > 0 else 'against'}"
    return "little evidence either way"


def links_into(node: Node, tally: PatientCounts) -> Iterator[LinkTest]:
    counts = tally([*node.parents, node.name])
    n = int(counts.sum())
    for axis, cause in enumerate(node.parents):
        if not varies(counts, axis) or not varies(counts, -1):
            still = node.name if varies(counts, axis) else cause
            why = f"{still} never varies" if n else "no patient has the effect and all its causes"
            yield LinkTest(cause, node.name, n, None, None, "untestable", why)
            continue
        factor, beside = _log10_factor(counts, (axis,)), _log10_bdeu(counts, axis)
        verdict, evidence = "inconclusive", link_verdict(factor)
        if factor >= DECIDES:
            verdict = "supported"
        elif beside >= DECIDES and factor < 0:  # The additive model cannot see an interaction.
            evidence = "no effect of its own, but it may act together with another cause"
        elif factor <= -DECIDES:
            verdict = "rejected"
        yield LinkTest(cause, node.name, n, factor, beside, verdict, evidence)


def subsets_of(node: Node, tally: PatientCounts) -> list[Subset]:
    """The best first. A cause that never varies stays in, since nothing is known of it."""
    counts = tally([*node.parents, node.name])
    if not varies(counts, -1):
        return []
    axes = [a for a in range(len(node.parents)) if varies(counts, a)]
    most = len(axes) if len(axes) <= ALL_SUBSETS_UP_TO else 2
    subsets = [
        Subset(tuple(node.parents[a] for a in out), -_log10_factor(counts, out))
        for size in range(1, most + 1)
        for out in combinations(axes, size)
    ]
    return sorted(subsets, key=lambda subset: -subset.log10_bayes_factor)


def additions_to(node: Node, tally: PatientCounts) -> list[LinkTest]:
    """Every testable link that would make no cycle, the best first."""
    barred, found = descendants(tally.network)[node.name].union(node.parents), []
    for other in tally.network.nodes:
        if other.name in barred or node.table.size * len(other.states) > MOST_CELLS:
            continue
        counts = tally([other.name, *node.parents, node.name])
        if varies(counts, 0) and varies(counts, -1):
            factor, beside = _log10_factor(counts, (0,)), _log10_bdeu(counts, 0)
            verdict = "proposed" if factor >= PROPOSES else "not proposed"
            n = int(counts.sum())
            found.append(
                LinkTest(other.name, node.name, n, factor, beside, verdict, link_verdict(factor))
            )
    return sorted(found, key=lambda test: -(test.log10_bayes_factor or 0))


def _log10_factor(counts: FloatArray, tested: tuple[int, ...]) -> float:
    """The Bayes factor for the causes on the `tested` axes, against the other causes alone."""
    axes = range(counts.ndim - 1)
    # A standard deviation of 0 leaves a cause out.
    priors = [[sd if a in tested else OTHER_CAUSES_SD for a in axes] for sd in (0, *EFFECT_SDS)]
    without, *with_them = logistic(counts, priors)
    return float(np.logaddexp.reduce(with_them) - log(len(EFFECT_SDS)) - without) / log(10)


def _log10_bdeu(counts: FloatArray, axis: int) -> float:
    return (bdeu(counts) - bdeu(counts.sum(axis=axis))) / log(10)
