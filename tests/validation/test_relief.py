import numpy as np
import pytest
from skrebate import ReliefF

from validation.maths.triage.relief import relief_weights


def test_two_classes_get_the_weights_that_skrebate_gives():
    chance = np.random.default_rng(0)
    outcomes = chance.permutation(np.arange(200) % 3 // 2)
    features = chance.normal(size=(200, 4)) + outcomes[:, None] * [1, 0.5, 0, 0]
    peer = ReliefF(n_neighbors=50, categorical_features=[]).fit(features.copy(), outcomes)
    assert relief_weights(features, outcomes, 50) == pytest.approx(peer.feature_importances_)


def test_other_classes_count_by_their_size_and_nobody_is_their_own_neighbour():
    features, outcomes = np.array([[0.0], [1], [4], [6], [10]]), np.array([0, 0, 1, 1, 2])
    by_hand = [
        -1 + 2 / 3 * 4 + 1 / 3 * 10,
        -1 + 2 / 3 * 3 + 1 / 3 * 9,
        -2 + 2 / 3 * 3 + 1 / 3 * 6,
        -2 + 2 / 3 * 5 + 1 / 3 * 4,
        1 / 2 * 9 + 1 / 2 * 4,
    ]
    assert relief_weights(features, outcomes, 1) == pytest.approx([np.mean(by_hand) / 10])
