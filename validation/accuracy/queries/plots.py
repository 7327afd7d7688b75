"""The plots of an evaluation, drawn from its stored figures."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from elicitation.documents.blocks import Figure
from elicitation.documents.charts import BLUE, GREY, ORANGE, Axis, Chart, Line, Point, Scatter
from validation.maths.accuracy.estimates import wilson
from validation.maths.accuracy.evaluation import Metrics, outcomes
from validation.scenarios.queries.plots import DIAGONAL

LOOKS = ((BLUE, False), (ORANGE, True), (GREY, False))


def roc_plot(curves: Mapping[str, Sequence[Sequence[float]]]) -> Figure:
    lines = [
        Line([(100 * x, 100 * y) for x, y in points], name, colour, dashed, width=2.5)
        for (name, points), (colour, dashed) in zip(curves.items(), LOOKS, strict=False)
    ]
    return _figure(
        _("ROC curve: nearer the top left is better."),
        _("100 − specificity (%)"),
        _("Sensitivity (%)"),
        [Line(DIAGONAL, _("Guessing"), GREY, dashed=True, width=1), *lines],
    )


def calibration_plot(groups: Sequence[Metrics], cases: str) -> Figure:
    points = []
    for group in groups:
        n, seen = group["n"], wilson(group["observed"], group["n"])
        x, y = 100 * group["expected"] / n, 100 * group["observed"] / n
        ends = (100 * (seen.low or 0), 100 * (seen.high or 0))
        points.append(Point(x, y, f"{group['observed']} / {n}", y_range=ends))
    return _figure(
        _("Calibration: nearer the diagonal is better."),
        _("Predicted (%)"),
        _("Had the condition (%)"),
        [
            Line(DIAGONAL, _("Perfect calibration"), GREY, dashed=True, width=1),
            Scatter(points, _("A group of %s, with 95%% interval") % cases),
        ],
    )


def base_rate_plot(sensitivity: float, specificity: float, marked: Mapping[str, float]) -> Figure:
    def points(measure: str, prevalences: Sequence[float]) -> list[tuple[float, float]]:
        values = [getattr(outcomes(sensitivity, specificity, p), measure) for p in prevalences]
        return [
            (100 * p, 100 * v) for p, v in zip(prevalences, values, strict=True) if v is not None
        ]

    grid = sorted({step / 200 for step in range(201)} | set(marked.values()))
    settings = [
        Point(x, y, name)
        for name, prevalence in marked.items()
        for measure in ("ppv", "npv")
        for x, y in points(measure, [prevalence])
    ]
    return _figure(
        _("What a result means at each prevalence."),
        _("Prevalence (%)"),
        _("Results that are right (%)"),
        [
            Line(points("ppv", grid), _("Positive results (PPV)")),
            Line(points("npv", grid), _("Negative results (NPV)"), ORANGE, dashed=True),
            Scatter(settings, _("The settings in the table"), GREY, "ring"),
        ],
    )


def _figure(caption: str, x: str, y: str, marks: Sequence[Line | Scatter]) -> Figure:
    return Figure(caption, Chart(caption, Axis(x), Axis(y), marks).svg())
