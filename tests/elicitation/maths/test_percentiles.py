import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from elicitation.maths.summaries import median_and_ipr, percentile


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(0, 100), min_size=1), st.integers(0, 100))
def test_percentiles_agree_with_numpy(values, percent):
    assert float(percentile(values, percent)) == pytest.approx(np.percentile(values, percent))


def test_an_ipr_that_is_one_on_paper_is_one():
    assert median_and_ipr([1, 2, 2, 2, 2, 3]) == (2, 1)  # 2.5 − 1.5
    assert median_and_ipr([1.2, 1.2, 2.2, 2.2])[1] == 1  # Floats give 1.0000000000000002.
