import re

import pytest
from django.template import Context, Template
from django.utils import translation

from probabilities.maths.axis import Axis


@pytest.mark.parametrize(
    ("figures", "labelled"),
    [
        ([20, 60], (1, 50, 99)),
        ([0.5, 30], (0.1, 10, 90)),
        ([0, 0.02], (0.001, 0.1, 10)),
        ([0.5, 95], (0.1, 50, 99.9)),
        ([0, 100], (0.001, 50, 99.999)),
    ],
)
def test_an_axis_is_the_shortest_that_holds_its_figures(figures, labelled):
    assert Axis.covering(figures).labelled == labelled


def test_rare_figures_are_drawn_apart_under_plain_labels():
    page = Template("{% load probabilities_tags %}{% odds_scale figure=0.1 own=1 %}")
    drawn = page.render(Context())
    assert re.findall("<span>(.*?)</span>", drawn) == ["1 in 1,000", "10 in 100", "90 in 100"]
    # ln(999 ÷ 99) ÷ ln(999 × 9) = 0.254.
    assert 'class="mark" x1="0.0%"' in drawn
    assert 'class="ring" cx="25.4%"' in drawn
    with translation.override("nl"):
        assert 'cx="25.4%"' in page.render(Context())
