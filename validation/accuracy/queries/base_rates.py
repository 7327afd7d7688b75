"""Predictive values in several settings, and a test's results as 1,000 people."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from xml.etree.ElementTree import Element, tostring

from django.utils.translation import gettext as _

from elicitation.documents.blocks import Block, Figure, Paragraph, Table
from elicitation.documents.charts.svg import BLUE, INK, ORANGE, add, legal
from validation.accuracy.queries.plots import base_rate_plot
from validation.accuracy.wording import percent, with_interval
from validation.maths.accuracy.base_rates import Outcomes, outcomes
from validation.maths.accuracy.evaluation import Figures

PEOPLE, ACROSS, PITCH, LINE = 1000, 40, 8, 20
WIDTH, LEGEND_TOP = ACROSS * PITCH + 8, PEOPLE // ACROSS * PITCH + 20
HEIGHT = LEGEND_TOP + 4 * LINE
# Filled for a positive result, so that colour is not the only cue.
LOOKS = ((BLUE, BLUE), ("#fff", BLUE), (ORANGE, ORANGE), ("#e2e8eb", "#c3ced3"))


def people_picture(setting: str, shares: Outcomes) -> Figure:
    counts = shares.people(PEOPLE)
    words = (
        _("%d have it and test positive"),
        _("%d have it but test negative"),
        _("%d do not have it but test positive"),
        _("%d do not have it and test negative"),
    )
    labels = [text % count for text, count in zip(words, counts, strict=True)]
    caption = _("%s: 1,000 people.") % setting
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", fill=INK)
    svg.attrib |= {
        "viewBox": f"0 0 {WIDTH} {HEIGHT}",
        "width": str(WIDTH),
        "height": str(HEIGHT),
        "aria-label": legal(f"{caption} {'; '.join(labels)}."),
        "font-family": "system-ui, Arial, sans-serif",
        "font-size": "13",
    }
    add(svg, "rect", width=WIDTH, height=HEIGHT, fill="#fff")
    for kind, end in enumerate(accumulate(counts)):
        rows = (divmod(person, ACROSS) for person in range(end - counts[kind], end))
        key = (PITCH, LEGEND_TOP + LINE * kind)
        places = [((column + 1) * PITCH, (row + 1) * PITCH) for row, column in rows]
        add(svg, "path", d=_dots([*places, key]), fill=LOOKS[kind][0], stroke=LOOKS[kind][1])
        add(svg, "text", labels[kind], x=key[0] + 10, y=key[1] + 4)
    return Figure(caption, tostring(svg, encoding="unicode"))


def _dots(places: Sequence[tuple[int, int]]) -> str:
    return "".join(f"M{x - 3} {y}a3 3 0 1 0 6 0a3 3 0 1 0-6 0" for x, y in places)


def base_rate_blocks(
    sensitivity: float,
    specificity: float,
    settings: Mapping[str, float],
    ranges: Sequence[Figures] = (),
) -> Iterator[Block]:
    """`settings` holds prevalences by name, and `ranges` an evaluation's figures for each."""
    shares = {name: outcomes(sensitivity, specificity, p) for name, p in settings.items()}

    def row(label: str, measure: str) -> list[str]:
        if ranges:
            return [label, *(with_interval(figures, measure, percent) for figures in ranges)]
        return [label, *(percent(getattr(each, measure)) for each in shares.values())]

    yield Table(
        _("The same test in each setting."),
        [_("Measure"), *settings],
        [
            [_("Prevalence"), *map(percent, settings.values())],
            row(_("Positive results that are right (PPV)"), "ppv"),
            row(_("Negative results that are right (NPV)"), "npv"),
            row(_("Accuracy of the test"), "accuracy"),
            [_("Accuracy of assuming everyone has it"), *map(percent, settings.values())],
            [_("Accuracy of assuming nobody has it"), *(percent(1 - p) for p in settings.values())],
        ],
    )
    for name, p in settings.items():
        if shares[name].accuracy < max(p, 1 - p) - 1e-12:
            everyone = _("%s: assuming that everyone has it is right more often than the test.")
            nobody = _("%s: assuming that nobody has it is right more often than the test.")
            yield Paragraph((everyone if p > 0.5 else nobody) % name)
    yield base_rate_plot(sensitivity, specificity, settings)
    yield Paragraph(_("If 1,000 people were tested in each setting:"))
    yield from (people_picture(name, each) for name, each in shares.items())
