"""Tables, and the flow chart, that a study's report, a folder's report and the protocol share."""

import platform
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from importlib.metadata import version
from typing import Any
from xml.etree.ElementTree import Element, tostring

from elicitation.documents.blocks import Block, Cell, Heading, Paragraph, Table
from elicitation.documents.charts import BLUE, GREY, INK, PALE_BLUE, add
from elicitation.errors import InputError
from elicitation.maths.settings import MethodSettings

PACKAGES = ("delphinet", "django", "numpy", "scipy", "opt-einsum", "pgmpy")
PERCENTILES = (
    "Percentiles interpolate linearly (type 7). The inter-percentile range (IPR) is P90 − P10 "
    "unless stated. No answer and “outside my expertise” are never counted as numbers."
)
LABELS = {setting.name: setting.metadata["label"] for setting in fields(MethodSettings)}
Outcome = Callable[[Mapping[str, float]], Collection[Any]]  # From a step for each named setting.
BOX, GAP, LINE, PADDING = 290, 36, 19, 9


def settings_table(settings: MethodSettings) -> Table:
    rows = [
        (label, getattr(settings, name), getattr(MethodSettings, name))
        for name, label in LABELS.items()
    ]
    return Table("Thresholds and other settings.", ["Setting", "Value", "Default"], rows)


def software() -> Iterator[Block]:
    yield Heading("Software")
    rows = [("Python", platform.python_version()), *((name, version(name)) for name in PACKAGES)]
    yield Table("Versions that wrote this document.", ["Program", "Version"], rows)


def moved(settings: MethodSettings, steps: Mapping[str, float]) -> MethodSettings:
    """Raises `InputError` if a step leaves the setting's range."""
    changed: dict[str, Any] = {name: getattr(settings, name) + by for name, by in steps.items()}
    return replace(settings, **changed)


def neighbours(
    things: str, settings: MethodSettings, steps: Mapping[str, Sequence[float]], outcome: Outcome
) -> Table:
    """One setting is moved at a time."""
    actual = set(outcome({}))
    rows: list[Sequence[Cell]] = [("As used", None, None, len(actual), 0, 0)]
    for name, own in steps.items():
        used = getattr(settings, name)
        for step in own:
            with suppress(InputError):
                other = set(outcome({name: step}))
                changes = len(other), len(other - actual), len(actual - other)
                rows.append((LABELS[name], used, used + step, *changes))
    header = ["Setting", "Used", "Tried", things, "Gained", "Lost"]
    return Table(f"{things} under neighbouring thresholds, before overrides.", header, rows)


def left_out(things: str, actual: Collection[Any], others: Sequence[Collection[Any]]) -> Block:
    """Only ranges and counts, since one person's effect would say how they answered."""
    if not others:
        return Paragraph(f"{things}: too few people took part to show the effect of any one.")
    whole, sets = set(actual), [set(other) for other in others]
    rows = [
        ("With everyone", len(whole)),
        ("Fewest with one left out", min(map(len, sets))),
        ("Most with one left out", max(map(len, sets))),
        ("There whoever is left out", len(whole.intersection(*sets))),
        ("Lost by leaving out someone", len(whole - whole.intersection(*sets))),
        ("Gained by leaving out someone", len(whole.union(*sets) - whole)),
    ]
    caption = f"{things} with any one panellist left out, before overrides."
    return Table(caption, ["Outcome", things], rows)


@dataclass(frozen=True)
class FlowStep:
    lines: Sequence[str]
    aside: Sequence[str] = ()


def flow_chart(steps: Sequence[FlowStep]) -> str:
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", fill=INK)
    paper, top, middle = add(svg, "rect", fill="#fff"), 2, 2 + BOX / 2
    for place, step in enumerate(steps):
        if place:
            add(svg, "path", d=f"M{middle} {top}v24m-5-7l5 7l5-7", stroke=GREY, fill="none")
            top += 24
        height = LINE * max(len(step.lines), len(step.aside)) + 2 * PADDING
        _box(svg, step.lines, 2, top, height, PALE_BLUE)
        if step.aside:
            across = f"M{2 + BOX} {top + height / 2}h{GAP}m-7-5l7 5l-7 5"
            add(svg, "path", d=across, stroke=GREY, fill="none")
            _box(svg, step.aside, 2 + BOX + GAP, top, height, "#fff")
        top += height
    size = {"width": str(2 * BOX + GAP + 4), "height": str(top + 2)}
    paper.attrib |= size
    svg.attrib |= size | {
        "viewBox": "0 0 {width} {height}".format(**size),
        "font-family": "Arial, sans-serif",
        "font-size": "13",
        "aria-label": ". ".join(line for step in steps for line in (*step.lines, *step.aside)),
    }
    return tostring(svg, encoding="unicode")


def _box(svg: Element, lines: Sequence[str], x: int, y: int, height: int, fill: str) -> None:
    add(svg, "rect", x=x, y=y, width=BOX, height=height, rx=4, fill=fill, stroke=BLUE)
    first = y + (height - LINE * len(lines)) / 2 + 14
    for place, line in enumerate(lines):
        add(svg, "text", line, x=x + 12, y=first + LINE * place)
