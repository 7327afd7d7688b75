"""The train-test split, then coding, z-scores, ReliefF and SMOTE fitted to the training rows."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bnbuild.maths.network import FloatArray
from elicitation.errors import InputError
from validation.maths.triage.relief import relief_weights

Indices = NDArray[np.intp]

SMALLEST_CLASS = 3  # A third of it must be a whole patient.
MOST_HELD_OUT = 50
MOST_TRAINING = 2_000  # ReliefF compares every pair of patients.
FOLDS = 4
Columns = Mapping[str, NDArray[Any]]  # Numbers with NaN for missing, or text with "".
RELIEF_NEIGHBOURS, SMOTE_NEIGHBOURS, WEIGHT_KEPT = 50, 5, 0.7
RAREST_CATEGORY, MOST_CATEGORIES, MOST_FEATURES = 3, 20, 500


def split(outcomes: Indices, rng: np.random.Generator) -> tuple[Indices, Indices]:
    """Training and held-out rows, in order of class. Too many rows cost the largest classes."""
    sizes = np.bincount(outcomes)
    held = min(MOST_HELD_OUT, sizes.min() // 3)
    cap = max(c for c in range(MOST_TRAINING) if np.minimum(sizes - held, c).sum() <= MOST_TRAINING)
    classes = [rng.permutation(np.flatnonzero(outcomes == c)) for c in range(len(sizes))]
    return (
        np.concatenate([rows[held : held + cap] for rows in classes]),
        np.concatenate([rows[:held] for rows in classes]),
    )


def folds(training: Indices) -> list[tuple[Indices, Indices]]:
    """Dealing rows that are in order of class stratifies them, however small a class is."""
    dealt = np.arange(len(training)) % FOLDS
    return [(training[dealt != fold], training[dealt == fold]) for fold in range(FOLDS)]


@dataclass(frozen=True)
class TrainingSet:
    ranking: list[dict[str, Any]]
    features: FloatArray  # Balanced by SMOTE.
    outcomes: Indices
    unseen: FloatArray


def prepare(
    columns: Columns, outcomes: Indices, learnt: Indices, unseen: Indices, seed: int
) -> TrainingSet:
    from sklearn.preprocessing import StandardScaler

    coded = [(name, x) for name, x in _coded(columns, learnt) if np.ptp(x[learnt]) > 0]
    if not coded:
        raise InputError("No column varies enough between patients to learn from.")
    if len(coded) > MOST_FEATURES:
        raise InputError(f"The columns make {len(coded)} features. The limit is {MOST_FEATURES}.")
    table = np.column_stack([x for _, x in coded])
    table = StandardScaler().fit(table[learnt]).transform(table)
    weights = relief_weights(table[learnt], outcomes[learnt], RELIEF_NEIGHBOURS)
    order, count = np.argsort(-weights, kind="stable"), number_kept(weights)
    ranking = [
        {"feature": coded[i][0], "weight": float(weights[i]), "kept": place < count}
        for place, i in enumerate(order)
    ]
    table = table[:, order[:count]]
    return TrainingSet(ranking, *_balanced(table[learnt], outcomes[learnt], seed), table[unseen])


def number_kept(weights: FloatArray) -> int:
    """How many of the best hold 70% of the positive weight. With none positive, the best one."""
    held = np.cumsum(np.sort(weights.clip(min=0))[::-1])
    return int(np.searchsorted(held, WEIGHT_KEPT * held[-1] * (1 - 1e-12))) + 1


def _coded(columns: Columns, learnt: Indices) -> Iterator[tuple[str, FloatArray]]:
    for name, values in columns.items():
        if values.dtype.kind == "f":
            if not np.isnan(values[learnt]).all():
                yield name, np.where(np.isnan(values), np.nanmedian(values[learnt]), values)
            continue
        counts = Counter(sorted(values[learnt]))
        # Of two categories, either says all that the other does.
        common = [max(counts.items())] if len(counts) == 2 else counts.most_common(MOST_CATEGORIES)
        for category, count in common:
            if count >= RAREST_CATEGORY:
                yield f"{name}: {category or '(missing)'}", (values == category).astype(float)


def _balanced(features: FloatArray, outcomes: Indices, seed: int) -> tuple[FloatArray, Indices]:
    from imblearn.over_sampling import SMOTE, RandomOverSampler

    sizes = np.bincount(outcomes).tolist()
    for outcome, size in enumerate(sizes):
        aim = {"sampling_strategy": {outcome: max(sizes)}, "random_state": seed}
        neighbours = min(SMOTE_NEIGHBOURS, size - 1)
        sampler = SMOTE(k_neighbors=neighbours, **aim) if neighbours else RandomOverSampler(**aim)
        features, outcomes = sampler.fit_resample(features, outcomes)
    return features, outcomes
