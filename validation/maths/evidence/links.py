"""Bayes factors for each variable's causes, against fewer of them and against one more."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import log

import numpy as np
from scipy.special import gammaln

from bnbuild.maths.network import FloatArray, Node
from validation.maths.evidence.additive import logistic, screen
from validation.maths.evidence.counts import PatientCounts, varies

EFFECT_SDS = (0.5, 1, 2, 4)  # Of a tested cause's log odds ratios: small to large, equally likely.
OTHER_CAUSES_SD = 2
ALL_SUBSETS_UP_TO = 8  # With more causes, only those that leave out one or two.
ALWAYS_TESTED = 3  # Additions to each variable, however little they promise.
MOST_CELLS = 1_000_000  # In a table with one more cause.
DECIDES, PROPOSES = 1, 2  # Log10. So many additions are tried that some reach 1 by chance.
GRADES = ((2, "decisive"), (1.5, "very strong"), (1, "strong"), (0.5, "moderate"))


def bdeu(counts: FloatArray) -> float:
    """The log BDeu marginal likelihood, with an equivalent sample size of 1."""
    rows = counts.reshape(-1, counts.shape[-1])
    cell, row, totals = 1 / rows.size, 1 / len(rows), rows.sum(axis=1)
    cells = gammaln(rows[rows > 0] + cell) - gammaln(cell)
    return float(cells.sum() - (gammaln(totals[totals > 0] + row) - gammaln(row)).sum())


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
    """The most promising testable links that would make no cycle, the best first.

    They are those that a rough factor favours at all, and a few more.
    """
    family, found = [*node.parents, node.name], []
    if not varies(own := tally(family), -1):
        return []
    barred = tally.descendants[node.name].union(node.parents)
    others = [
        other.name
        for other in tally.network.nodes
        if other.name not in barred and node.table.size * len(other.states) <= MOST_CELLS
    ]
    rough_factors, rough = screen(own, OTHER_CAUSES_SD, EFFECT_SDS), dict[str, float]()
    for names, counts in tally.beside(others, family):
        rough.update(zip(names, rough_factors(counts).tolist(), strict=True))
    for place, other in enumerate(sorted(rough, key=lambda name: -rough[name])):
        if place >= ALWAYS_TESTED and rough[other] <= 0:
            break
        counts = tally([other, *family])
        factor, beside = _log10_factor(counts, (0,)), _log10_bdeu(counts, 0)
        verdict = "proposed" if factor >= PROPOSES else "not proposed"
        n = int(counts.sum())
        found.append(LinkTest(other, node.name, n, factor, beside, verdict, link_verdict(factor)))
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
