"""The log₁₀ likelihood ratio of each finding, and the information in each one not yet observed."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from bnbuild.maths.inference import Engine, Findings, Posteriors, encode, query
from bnbuild.maths.network import FloatArray

# Below this a posterior may have lost digits to underflow, and a ratio needs them all.
TINY = 1e-90
CONFLICT = np.log10(1 / 2)
SLIGHT = 0.1
TIE_PLACES = 9  # Figures that agree this far are tied, whatever floating point says.


def information(
    engine: Engine,
    evidence: Mapping[str, str],
    targets: Sequence[str],
    candidates: Sequence[str],
    only: Collection[tuple[str, str]] = (),
) -> dict[str, float]:
    """Each candidate's mutual information with each target, summed, in bits. The most is first.

    I(candidate; target) = H(candidate) − Σ P(state) × H(candidate | state), all given `evidence`.
    `only` names the states that matter, by variable and state: a target's others count as one.
    """
    network = engine.network
    places = [(name, state) for name in targets for state in network[name].states]
    supposed = [{**evidence, name: state} for name, state in places]
    posteriors = engine.posteriors(encode(network, [evidence, *supposed]), candidates)
    weights = np.exp(posteriors.log_probability[1:] - posteriors.log_probability[0])
    groups = [place if not only or place in only else place[:1] for place in places]
    pooled = np.array([[group == each for each in groups] for group in dict.fromkeys(groups)])
    shares = pooled @ weights
    mixes = (pooled * weights)[shares > 0] / shares[shares > 0, None]
    bits = {}
    for name in candidates:
        rows = posteriors.marginals[name]
        bits[name] = float(shares[shares > 0] @ (_entropy(rows[:1]) - _entropy(mixes @ rows[1:])))
    return dict(sorted(bits.items(), key=lambda pair: -round(pair[1], TIE_PLACES)))


def _entropy(rows: FloatArray) -> FloatArray:
    return np.asarray(-(rows * np.log2(np.where(rows > 0, rows, 1))).sum(axis=1))


@dataclass(frozen=True)
class Support:
    """By target, a row per finding and a column per state.

    A finding that settles a state gives ±infinity. A state settled without it has no ratio: NaN.
    """

    findings: tuple[str, ...]
    alone: dict[str, FloatArray]
    given_others: dict[str, FloatArray]
    coherence: FloatArray  # log₁₀ P(finding | the others) ÷ P(finding).

    def conflicting(self) -> list[str]:
        """Findings that the others make less than half as likely, the worst first."""
        return [self.findings[n] for n in self.coherence.argsort() if self.coherence[n] < CONFLICT]

    def slight(self) -> list[str]:
        """Findings that, given the others, move no state's odds by more than about a quarter."""
        return [
            finding
            for row, finding in enumerate(self.findings)
            if not any((np.abs(table[row]) >= SLIGHT).any() for table in self.given_others.values())
        ]


@np.errstate(invalid="ignore")
def support(engine: Engine, evidence: Mapping[str, str], targets: Sequence[str]) -> Support:
    """By Bayes' rule, a likelihood ratio is the odds with the finding over the odds without it."""
    alone = [{name: state} for name, state in evidence.items()]
    others = [{n: s for n, s in evidence.items() if n != name} for name in evidence]
    cases = encode(engine.network, [{}, evidence, *alone, *others])
    posteriors = engine.posteriors(cases, targets)
    if not posteriors.possible[1]:
        query(engine, evidence, ())  # Refuses impossible findings, naming them.
    only, without = slice(2, 2 + len(evidence)), slice(2 + len(evidence), None)
    odds = {name: _log_odds(_log_weights(engine, cases, posteriors, name)) for name in targets}
    chance = posteriors.log_probability / np.log(10)
    return Support(
        findings=tuple(evidence),
        alone={name: rows[only] - rows[0] for name, rows in odds.items()},
        given_others={name: rows[1] - rows[without] for name, rows in odds.items()},
        coherence=chance[1] - chance[without] - chance[only],
    )


def _log_weights(engine: Engine, cases: Findings, found: Posteriors, target: str) -> FloatArray:
    """Cases by states: log P(state | case), give or take a constant for each case."""
    marginal = found.marginals[target]
    if marginal.min() > TINY:
        return np.log(marginal)
    count, states = marginal.shape
    supposed = np.repeat(cases, states, axis=0)
    supposed[:, engine.network.names.index(target)] = np.tile(np.arange(states), count)
    return engine.posteriors(supposed, ()).log_probability.reshape(count, states)


def _log_odds(weights: FloatArray) -> FloatArray:
    """The other states are summed, because 1 − p is 0 long before they are."""
    is_own = np.eye(weights.shape[1], dtype=bool)
    rest = np.logaddexp.reduce(np.where(is_own, -np.inf, weights[:, None, :]), axis=2)
    return np.asarray((weights - rest) / np.log(10))
