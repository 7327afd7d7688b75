"""A round's plots, made from its frozen figures alone."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Literal

from django.utils.translation import gettext as _

from elicitation.documents.charts import BLUE, GREY, ORANGE, Axis, Band, Chart, Line, Point, Scatter
from elicitation.maths.categories import Role
from elicitation.maths.vocabulary import Vocabulary
from validation.maths.comparison import Overall, VariableComparison
from variables.maths.definitions import Category

Compared = Mapping[str, Sequence[VariableComparison]]  # By scenario title.
DIAGONAL = ((0, 0), (100, 100))


def agreement_plot(compared: Compared, pass_mark: float, words: Vocabulary) -> Chart:
    legend = _("%s, with P10–P90")
    series: list[tuple[Category, str, str, Literal["circle", "diamond"]]] = [
        (Category.JUDGEMENT, legend % words.title(Role.TARGET), BLUE, "circle"),
        (Category.TREATMENT, legend % words.title(Role.TREATMENT), ORANGE, "diamond"),
    ]
    scatters = [
        Scatter(points, label, colour, shape)
        for category, label, colour, shape in series
        if (points := list(_points(compared, category)))
    ]
    return _against_validators(scatters, pass_mark)


def versions_plot(before: tuple[int, Compared], after: tuple[int, Compared], mark: float) -> Chart:
    """Each side is a version's number and its comparisons."""
    old, new = (
        [Point(p.x, p.y, p.title) for p in _points(compared)] for _n, compared in (before, after)
    )
    moves = [
        Line([(a.x, a.y), (b.x, b.y)], colour=GREY, width=1) for a, b in zip(old, new, strict=True)
    ]
    version = _("Version %s")
    ends = [Scatter(old, version % before[0], ORANGE, "ring"), Scatter(new, version % after[0])]
    return _against_validators([*moves, *ends], mark)


def roc_plot(overall: Overall) -> Chart | None:
    if overall.roc.area is None:
        return None
    curve = [(100 * false, 100 * true) for false, true in overall.roc.curve]
    return Chart(
        _("The ROC curve of the network against the validators."),
        Axis(_("Absent factors called present (%)")),
        Axis(_("Present factors called present (%)")),
        [
            Line(DIAGONAL, _("Guessing"), GREY, dashed=True, width=1),
            Line(curve, _("The network"), width=3),
        ],
    )


def _against_validators(marks: Sequence[Line | Scatter], pass_mark: float) -> Chart:
    corners = sorted({0, 100, min(pass_mark, 100), max(100 - pass_mark, 0)})
    band = [(x, x - pass_mark, x + pass_mark) for x in corners]
    return Chart(
        _("The network's figures against the validators' medians. The tables give each one."),
        Axis(_("Validators' median (in 100)")),
        Axis(_("Network (in 100)")),
        [
            Band(band, _("Within %g points") % pass_mark),
            Line(DIAGONAL, colour=GREY, dashed=True, width=1),
            *marks,
        ],
    )


def _points(compared: Compared, category: Category | None = None) -> Iterator[Point]:
    for title, comparisons in compared.items():
        for comparison in comparisons:
            for row in comparison.rows:
                if (theirs := row.validators) and category in (None, comparison.category):
                    name = f"{title}: {comparison.variable} ({row.state})"
                    yield Point(theirs.median, row.network, name, (theirs.p10, theirs.p90))
