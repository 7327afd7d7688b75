"""A network's predictions for patients whose true state is known, beside other scores."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bnbuild.maths.inference import UNOBSERVED, Engine, Findings
from bnbuild.maths.network import FloatArray, Network
from validation.maths.accuracy.estimates import Truth, wilson
from validation.maths.accuracy.evaluation import Metrics, compare, evaluate, flat
from validation.maths.accuracy.roc import area
from validation.maths.decision import Score

PATIENTS_PER_BLOCK = 10_000
Progress = Callable[[int, int], object]  # Patients done, and in all.


@dataclass(frozen=True)
class PatientPredictions:
    used: NDArray[np.bool_]  # For every patient given. The next two hold only those used.
    chances: FloatArray  # By patient and state.
    actual: Findings
    unrecorded: int
    impossible: int

    @property
    def left_out(self) -> Metrics:
        return {"no_outcome": self.unrecorded, "impossible": self.impossible}


def predict(
    network: Network,
    findings: Findings,
    target: str,
    withheld: Sequence[str] = (),
    progress: Progress | None = None,
) -> PatientPredictions:
    chances, possible = chances_of(network, findings, target, withheld, progress)
    actual = findings[:, network.names.index(target)]
    recorded = actual != UNOBSERVED
    used = recorded & possible
    left_out = int((~recorded).sum()), int((recorded & ~possible).sum())
    return PatientPredictions(used, rounded(chances[used]), actual[used], *left_out)


def chances_of(
    network: Network,
    findings: Findings,
    target: str,
    withheld: Sequence[str],
    progress: Progress | None = None,
) -> tuple[FloatArray, NDArray[np.bool_]]:
    """And which patients are possible. Neither the target nor anything withheld is evidence."""
    engine, hidden = Engine(network), [network.names.index(name) for name in (target, *withheld)]
    chances = np.zeros((len(findings), len(network[target].states)))
    possible = np.zeros(len(findings), dtype=bool)
    for first in range(0, len(findings), PATIENTS_PER_BLOCK):
        rows = slice(first, first + PATIENTS_PER_BLOCK)
        block = findings[rows].astype(np.int32)
        block[:, hidden] = UNOBSERVED
        posteriors = engine.posteriors(block, [target])
        chances[rows], possible[rows] = posteriors.marginals[target], posteriors.possible
        if progress:
            progress(first + len(block), len(findings))
    return chances, possible


def rounded(values: FloatArray) -> FloatArray:
    """To 12 figures, so that the order of multiplication does not split a tie."""
    distinct, places = np.unique(values, return_inverse=True)
    return np.array([float(f"{v:.12g}") for v in distinct.tolist()])[places].reshape(values.shape)


def confusion(predictions: PatientPredictions, states: Sequence[str]) -> Metrics:
    """Rows are the recorded states, and columns the likeliest. Of equals, the first is named."""
    actual, chances = predictions.actual, predictions.chances
    matrix = np.zeros((len(states), len(states)), dtype=int)
    np.add.at(matrix, (actual, chances.argmax(axis=1)), 1)
    right, have, named = matrix.diagonal().tolist(), matrix.sum(1).tolist(), matrix.sum(0).tolist()
    by_state = [
        {"auc": area(chances[:, i], actual == i), "sensitivity": wilson(right[i], have[i])}
        for i in range(len(states))
    ]
    scores = [2 * r / (h + n) for r, h, n in zip(right, have, named, strict=True) if h + n]
    return {
        "states": list(states),
        "matrix": matrix.tolist(),
        **flat({"accuracy": wilson(sum(right), len(actual))}),
        "accuracy_if_commonest": wilson(max(have), len(actual)).value,
        "macro_f1": sum(scores) / len(scores) if scores else None,
        "by_state": [flat(measures) for measures in by_state],
    }


@dataclass(frozen=True)
class ExistingScore:
    name: str
    values: FloatArray  # For every patient; NaN where it was not recorded.
    cutoff: float | None = None

    def beside(self, ours: FloatArray, truth: Truth, used: Truth) -> Metrics:
        """`ours` and `truth` hold only the patients `used`."""
        values = self.values[used]
        known = ~np.isnan(values)
        figures = evaluate(values[known], truth[known], self.cutoff)
        return {"score": self.name, **figures, "paired": compare(ours, values, truth)}


def assess(
    network: Network,
    findings: Findings,
    target: str,
    state: str,
    *,
    cutoff: float | None = None,
    prevalences: Sequence[float] = (),
    withheld: Sequence[str] = (),
    decision: Score | None = None,
    existing: ExistingScore | None = None,
    progress: Progress | None = None,
) -> Metrics:
    predictions = predict(network, findings, target, withheld, progress)
    place = network[target].states.index(state)
    chances, truth = predictions.chances[:, place], predictions.actual == place
    figures = {
        "target": target,
        "state": state,
        "withheld": list(withheld),
        "left_out": predictions.left_out,
        **evaluate(chances, truth, cutoff, prevalences),
        "confusion": confusion(predictions, network[target].states),
    }
    if existing:
        figures["compared"] = existing.beside(chances, truth, predictions.used)
    if decision:
        scored = decision.variable
        shares, _ = chances_of(network, findings[predictions.used], scored, [target, *withheld])
        scores = rounded(shares @ [decision.values[name] for name in network[scored].states])
        figures["decision"] = evaluate(scores, truth, decision.cutoffs[0])
        if existing:
            values = existing.values[predictions.used]
            figures["decision"]["paired"] = compare(scores, values, truth)
    return figures
