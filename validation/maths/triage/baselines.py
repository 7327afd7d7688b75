"""kNN, SVM and MLP, tuned by cross-validation and scored beside a network on held-out rows."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np

from bnbuild.maths.inference import UNOBSERVED, Findings
from bnbuild.maths.network import FloatArray, Network
from validation.maths.accuracy.predictions import chances_of, rounded
from validation.maths.triage.preprocessing import (
    FOLDS,
    Columns,
    Indices,
    TrainingSet,
    folds,
    prepare,
    split,
)

RESAMPLES = 2_000
STEPS = FOLDS + 1
GRIDS: dict[str, list[dict[str, Any]]] = {
    "knn": [{"n_neighbors": k} for k in (1, 3, 5, 11, 21)],
    "svm": [{"kernel": kernel, "C": c} for kernel in ("linear", "rbf") for c in (0.1, 1, 10)],
    "mlp": [{"hidden_layer_sizes": [units], "alpha": a} for units, a in ((8, 0.01), (32, 1))],
}
Figures = dict[str, Any]


def confusion(actual: Indices, named: Indices) -> Indices:
    matrix = np.zeros((actual.max() + 1,) * 2, dtype=np.intp)
    np.add.at(matrix, (actual, named), 1)
    return matrix


def macro_f1(actual: Indices, named: Indices) -> float:
    matrix = confusion(actual, named)
    return float(np.mean(2 * matrix.diagonal() / (matrix.sum(0) + matrix.sum(1))))


class Scorer:
    """Every model meets the same resamples, drawn within classes, so differences are paired."""

    def __init__(self, actual: Indices, rng: np.random.Generator) -> None:
        self._actual = actual
        classes = [np.flatnonzero(actual == c) for c in np.unique(actual)]
        self._draws = np.hstack([rng.choice(rows, (RESAMPLES, len(rows))) for rows in classes])

    def score(self, named: Indices) -> dict[str, Any]:
        return {
            "macro_f1": macro_f1(self._actual, named),
            "interval": _interval(self._resampled(named)),
            "confusion_matrix": confusion(self._actual, named).tolist(),
        }

    def gain(self, before: Indices, after: Indices) -> dict[str, Any]:
        return {
            "difference": macro_f1(self._actual, after) - macro_f1(self._actual, before),
            "interval": _interval(self._resampled(after) - self._resampled(before)),
        }

    def _resampled(self, named: Indices) -> FloatArray:
        return np.array([macro_f1(self._actual[rows], named[rows]) for rows in self._draws])


def _interval(values: FloatArray) -> list[float]:
    return np.percentile(values, [2.5, 97.5]).tolist()


@dataclass(frozen=True)
class ClassifierResult:
    ranking: list[dict[str, Any]]
    settings: dict[str, dict[str, Any]]
    named: dict[str, Indices]


def learn(
    columns: Columns,
    outcomes: Indices,
    training: Indices,
    held_out: Indices,
    seed: int,
    step: Callable[[], object],
) -> ClassifierResult:
    tried = {model: np.zeros((len(grid), len(outcomes)), np.intp) for model, grid in GRIDS.items()}
    for learnt, unseen in folds(training):
        fold = prepare(columns, outcomes, learnt, unseen, seed)
        for model, grid in GRIDS.items():
            tried[model][:, unseen] = [_named(model, settings, fold, seed) for settings in grid]
        step()
    best = {
        model: GRIDS[model][np.argmax([macro_f1(outcomes[training], n[training]) for n in named])]
        for model, named in tried.items()
    }
    whole = prepare(columns, outcomes, training, held_out, seed)
    named = {model: _named(model, settings, whole, seed) for model, settings in best.items()}
    step()
    return ClassifierResult(whole.ranking, best, named)


def _named(model: str, settings: dict[str, Any], data: TrainingSet, seed: int) -> Indices:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.neural_network import MLPClassifier
    from sklearn.svm import SVC

    if model == "knn":
        learner = KNeighborsClassifier(min(settings["n_neighbors"], len(data.outcomes)))
    elif model == "svm":
        learner = SVC(**settings, max_iter=200_000)
    else:
        learner = MLPClassifier(**settings, learning_rate_init=0.02, tol=1e-3, random_state=seed)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return learner.fit(data.features, data.outcomes).predict(data.unseen)


@dataclass(frozen=True)
class Elicited:
    network: Network
    target: str
    findings: Findings
    states: list[int]  # The target's state for each class.


def baselines(
    columns: Columns,
    outcomes: Indices,
    *,
    letters: Columns | None = None,
    elicited: Elicited | None = None,
    seed: int = 0,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Figures:
    rng, done = np.random.default_rng(seed), count(1)
    training, held_out = split(outcomes, rng)
    scorer, steps = Scorer(outcomes[held_out], rng), STEPS * (2 if letters else 1)

    def run(given: Columns) -> ClassifierResult:
        return learn(given, outcomes, training, held_out, seed, lambda: progress(next(done), steps))

    plain = run(columns)
    figures = {
        "training": len(training),
        "held_out": len(held_out),
        "not_sampled": len(outcomes) - len(training) - len(held_out),
        "chance": 1 / len(np.unique(outcomes)),
        **_scored(plain, scorer),
    }
    if letters:
        rich = run({**columns, **letters})
        gains = {model: scorer.gain(plain.named[model], n) for model, n in rich.named.items()}
        figures |= _scored(rich, scorer)
        figures |= {"without_letters": _scored(plain, scorer), "gain_from_letters": gains}
    if elicited:
        figures["network"] = _network(elicited, held_out, scorer)
    return figures


def _scored(learnt: ClassifierResult, scorer: Scorer) -> Figures:
    models = {
        model: scorer.score(named) | {"settings": learnt.settings[model]}
        for model, named in learnt.named.items()
    }
    return {"models": models, "ranking": learnt.ranking}


def _network(elicited: Elicited, held_out: Indices, scorer: Scorer) -> Figures:
    """A patient whom the network holds impossible is named as if nothing were known of them."""
    findings = elicited.findings[held_out]
    findings = np.vstack([findings, np.full_like(findings[:1], UNOBSERVED)])
    chances, possible = chances_of(elicited.network, findings, elicited.target, ())
    chances = np.where(possible[:, None], chances, chances[-1])[:-1, elicited.states]
    return scorer.score(rounded(chances).argmax(axis=1)) | {"impossible": int((~possible).sum())}
