"""What a document is made of. All of its text is plain, and each writer keeps it so."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeVar

Cell = str | int | float | Fraction | None  # None is a figure that is withheld, or does not exist.
OURS = "(Delphinet's own rule)"
TO_WRITE = "The authors must write"


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 1  # 1 or 2.


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Bullets:
    items: Sequence[str]


@dataclass(frozen=True)
class ToWrite:
    """Something that no data can supply."""

    text: str


@dataclass(frozen=True)
class Table:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds no text."""
        return [
            not any(isinstance(row[column], str | bool) for row in self.rows)
            for column in range(len(self.header))
        ]


@dataclass(frozen=True)
class Figure:
    caption: str
    svg: str  # Drawn by Delphinet, with its text escaped.


Block = Heading | Paragraph | Bullets | ToWrite | Table | Figure
B = TypeVar("B", Table, Figure)


@dataclass(frozen=True)
class Document:
    title: str
    subtitle: str
    blocks: Sequence[Block]

    def numbered(self) -> Iterator[tuple[str, Block]]:
        """Each block with its label, such as "Table 3". A table with no rows is left out."""
        seen: dict[str, int] = {}
        for block in self.blocks:
            if not isinstance(block, Table) or block.rows:
                kind = type(block).__name__
                seen[kind] = seen.get(kind, 0) + 1
                yield f"{kind} {seen[kind]}", block

    def every(self, kind: type[B]) -> list[tuple[str, B]]:
        return [(label, block) for label, block in self.numbered() if isinstance(block, kind)]


def shown(cell: Cell) -> str:
    """Three significant figures, so that a rare event does not read as 0."""
    if isinstance(cell, bool):
        return "yes" if cell else "no"
    if isinstance(cell, float | Fraction):
        number = float(cell)
        if number and abs(number) < 1e-4:
            return f"{number:.2g}"
        return f"{number:.0f}" if abs(number) >= 1000 else f"{number:.{4 if number > 99 else 3}g}"
    return "–" if cell is None else str(cell)


def count_of(number: float, one: str, many: str = "") -> str:
    """For text that is not translated, such as "1 minute" or "1,200 people"."""
    return f"{number:,.10g} {one if number == 1 else many or one + 's'}"


def passages(text: str) -> list[tuple[bool, str]]:
    """Each with whether it is a heading, which is a line that starts with "# "."""
    blocks = (block.strip() for block in re.split(r"(?m)(^# .*$)|\n\s*\n", text) if block)
    return [(block.startswith("# "), block.removeprefix("# ")) for block in blocks if block]


def file_name(label: str, caption: str, extension: str) -> str:
    words = re.findall("[a-z0-9]+", f"{label} {caption}".lower())
    return f"{'-'.join(words[:8])[:80]}.{extension}"
