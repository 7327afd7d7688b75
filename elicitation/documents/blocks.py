"""What a document is made of. All of its text is plain, and each writer keeps it so."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import TypeVar

Cell = str | int | float | Fraction | None  # None is a figure that is withheld, or does not exist.
OURS = "(Delphinet's own rule)"
TO_WRITE = "The authors must write"


@dataclass(frozen=True)
class _Placed:
    supplementary: bool = field(default=False, kw_only=True)


@dataclass(frozen=True)
class Heading(_Placed):
    text: str
    level: int = 1  # 1 or 2. In a supplement each is one lower.


@dataclass(frozen=True)
class Paragraph(_Placed):
    text: str


@dataclass(frozen=True)
class Bullets(_Placed):
    items: Sequence[str]


@dataclass(frozen=True)
class ToWrite(_Placed):
    """Something that no data can supply."""

    text: str


@dataclass(frozen=True)
class Table(_Placed):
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
class Figure(_Placed):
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
        """Each block with its label, such as "Table 3" or "Table S3". Empty tables are left out."""
        seen: dict[str, int] = {}
        for block in self.blocks:
            if not isinstance(block, Table) or block.rows:
                kind = type(block).__name__
                series = f"{kind} {'S' * block.supplementary}"
                seen[series] = seen.get(series, 0) + 1
                yield f"{series}{seen[series]}", block

    def every(self, kind: type[B]) -> list[tuple[str, B]]:
        return [(label, block) for label, block in self.numbered() if isinstance(block, kind)]


def supplementary(blocks: Block | Iterable[Block]) -> list[Block]:
    """Marks detail that a paper's main text has no room for."""
    each = blocks if isinstance(blocks, Iterable) else [blocks]
    return [replace(block, supplementary=True) for block in each]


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
