"""The flow chart. Each box holds its variables and links, and what came or went is derived."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass, field
from xml.etree.ElementTree import Element, tostring

from elicitation.documents.blocks import count_of
from elicitation.documents.charts import BLUE, GREY, INK, PALE_BLUE, add

BOX, ASIDE, INDENT, LINE, PADDING, GAP = 400, 400, 240, 18, 8, 12
# A confirmed list or a network is frozen, so it can lag behind the box before it.
STILL_HERE, NOT_HERE_YET = "since removed, but still in this", "since added, and not yet in this"
Reasons = Mapping[str, Container[object]]


@dataclass(frozen=True)
class Held:
    """Anything that came or went is counted once, under the first reason that holds it."""

    members: AbstractSet[object]
    gained: Reasons = field(default_factory=dict)
    lost: Reasons = field(default_factory=dict)
    otherwise: str = NOT_HERE_YET  # Why any other was lost.


@dataclass(frozen=True)
class FlowStep:
    title: str
    variables: Held | None = None  # None where the step leaves them as they were.
    links: Held | None = None
    notes: Sequence[str] = ()


@dataclass(frozen=True)
class Box:
    changes: Sequence[str]  # Since the box before.
    lines: Sequence[str]


def flow_boxes(steps: Iterable[FlowStep]) -> Iterator[Box]:
    standing: dict[str, AbstractSet[object]] = {}
    for place, step in enumerate(steps):
        changes = []
        for noun, held in (("variable", step.variables), ("link", step.links)):
            if held is None:
                continue
            before = standing.get(noun, set() if place else held.members)
            changes += _changes("+", noun, held.members - before, held.gained, STILL_HERE)
            changes += _changes("−", noun, before - held.members, held.lost, held.otherwise)
            standing[noun] = held.members
        totals = ", ".join(count_of(len(members), noun) for noun, members in standing.items())
        yield Box(changes, [step.title, totals, *step.notes])


def _changes(
    sign: str, noun: str, members: Iterable[object], reasons: Reasons, otherwise: str
) -> list[str]:
    counts = Counter(
        next((why for why, held in reasons.items() if member in held), otherwise)
        for member in members
    )
    return [
        f"{sign} {count_of(counts[why], noun)} {why}"
        for why in (*reasons, otherwise)
        if counts[why]
    ]


def flow_chart(steps: Iterable[FlowStep]) -> str:
    boxes = list(flow_boxes(steps))
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", fill=INK)
    paper, top, middle = add(svg, "rect", fill="#fff"), 2, 2 + BOX / 2
    for place, box in enumerate(boxes):
        if place:
            height = _box(svg, box.changes, INDENT, top + GAP, ASIDE) if box.changes else 0
            drop = height + 2 * GAP
            add(svg, "path", d=f"M{middle} {top}v{drop}m-5-7l5 7l5-7", stroke=GREY, fill="none")
            if box.changes:
                add(svg, "path", d=f"M{middle} {top + drop / 2}H{INDENT}", stroke=GREY)
            top += drop
        top += _box(svg, box.lines, 2, top, BOX, is_step=True)
    size = {"width": str(INDENT + ASIDE + 2), "height": str(top + 2)}
    paper.attrib |= size
    svg.attrib |= size | {
        "viewBox": "0 0 {width} {height}".format(**size),
        "font-family": "Arial, sans-serif",
        "font-size": "13",
        "aria-label": ". ".join(line for box in boxes for line in (*box.changes, *box.lines)),
    }
    return tostring(svg, encoding="unicode")


def _box(
    svg: Element, lines: Sequence[str], x: int, y: int, width: int, is_step: bool = False
) -> int:
    """Returns its height."""
    height = LINE * len(lines) + 2 * PADDING
    fill, stroke = (PALE_BLUE, BLUE) if is_step else ("#fff", GREY)
    add(svg, "rect", x=x, y=y, width=width, height=height, rx=4, fill=fill, stroke=stroke)
    for place, line in enumerate(lines):
        text = add(svg, "text", line, x=x + 12, y=y + PADDING + 13 + LINE * place)
        if is_step and not place:
            text.set("font-weight", "bold")
    return height
