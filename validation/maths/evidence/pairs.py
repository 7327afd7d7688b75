"""Findings that go together in patients more than the network expects."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import accumulate

import numpy as np
from scipy.special import chdtrc, rel_entr

from bnbuild.maths.inference import UNOBSERVED, Engine
from bnbuild.maths.network import FloatArray, Network
from validation.maths.evidence.counts import PatientCounts, never_varying

LEVEL = 0.05  # The error rate, shared among all the pairs.
SCALINGS, SMALLEST = 50, 1e-12


@dataclass(frozen=True)
class Pair:
    first: str
    second: str
    n: int
    states: tuple[str, str]  # The combination most in excess.
    observed: int
    expected: float
    p: float


def covarying(tally: PatientCounts) -> list[Pair]:
    """Unlinked pairs that go together more than the network expects, the most surprising first."""
    network, still = tally.network, never_varying(tally)
    names = [name for name in network.names if name not in still]
    linked, joint_of = set(map(frozenset, network.links)), _joints(network, names)
    found, tried = list[Pair](), 0
    for place, second in enumerate(names):
        firsts = [first for first in names[:place] if frozenset((first, second)) not in linked]
        tried += len(firsts)
        for some, counts in tally.beside(firsts, [second]):
            joints = np.array([joint_of(first, second) for first in some])
            found += _excesses(network, some, second, counts, joints)
    return sorted((pair for pair in found if pair.p < LEVEL / tried), key=lambda pair: pair.p)


def _joints(network: Network, names: list[str]) -> Callable[[str, str], FloatArray]:
    """Gives any two's joint probabilities, from a case for each state of each."""
    ends = accumulate(len(network[name].states) for name in names)
    rows = {n: range(end - len(network[n].states), end) for n, end in zip(names, ends, strict=True)}
    findings = np.full((sum(map(len, rows.values())), len(network.nodes)), UNOBSERVED, np.int32)
    for name, own in rows.items():
        findings[own, network.places[name]] = range(len(own))
    given = Engine(network).posteriors(findings, names)
    chances = np.exp(given.log_probability)[:, None]
    joints = {name: chances * marginal for name, marginal in given.marginals.items()}
    return lambda first, second: joints[second][rows[first].start : rows[first].stop]


def _excesses(
    network: Network, firsts: list[str], second: str, counts: FloatArray, joints: FloatArray
) -> Iterator[Pair]:
    """G-tests of the network's odds ratios. Scaling to the totals forgives base rates."""
    down, across = counts.sum(axis=2, keepdims=True), counts.sum(axis=1, keepdims=True)
    expected, totals = joints.clip(SMALLEST), counts.sum(axis=(1, 2), keepdims=True)
    for _ in range(SCALINGS):
        expected *= down / expected.sum(axis=2, keepdims=True).clip(SMALLEST)
        expected *= across / expected.sum(axis=1, keepdims=True).clip(SMALLEST)
    unrelated = down * across / totals
    is_closer = (rel_entr(counts, unrelated) - rel_entr(expected, unrelated)).sum(axis=(1, 2)) > 0
    freedom = (np.count_nonzero(down, (1, 2)) - 1) * (np.count_nonzero(across, (1, 2)) - 1)
    chances = chdtrc(freedom, 2 * rel_entr(counts, expected).sum(axis=(1, 2)).clip(0))
    for place in np.flatnonzero(is_closer & (chances < LEVEL)):
        first, seen, due = firsts[place], counts[place], expected[place]
        row, column = np.unravel_index(((seen - due) / np.sqrt(due + 1)).argmax(), seen.shape)
        states = network[first].states[row], network[second].states[column]
        cell = int(seen[row, column]), float(due[row, column])
        yield Pair(first, second, int(seen.sum()), states, *cell, float(chances[place]))
