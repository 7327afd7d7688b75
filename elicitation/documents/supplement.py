"""Sorting a report into a paper's main text, and a supplement that follows it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from elicitation.documents.blocks import Block, Document, Figure, Heading, Paragraph, Table


def with_supplement(blocks: Iterable[Block]) -> list[Block]:
    """A heading goes wherever there is something under it."""
    main: list[Block] = []
    supplement: list[Block] = []
    for section in _sections(blocks):
        own, detail = (list(_part(section, wanted)) for wanted in (False, True))
        supplement += [
            replace(b, level=b.level + 1) if isinstance(b, Heading) else b for b in detail
        ]
        main += own
        if own and (pointer := _pointer(supplement, len(detail))):
            main.append(Paragraph(f"See also {pointer} in the supplement."))
    return [*main, Heading("Supplement", supplementary=True), *supplement] if supplement else main


def _sections(blocks: Iterable[Block]) -> list[list[Block]]:
    sections: list[list[Block]] = [[]]
    for block in blocks:
        if isinstance(block, Heading) and block.level == 1:
            sections.append([])
        if not isinstance(block, Table) or block.rows:
            sections[-1].append(block)
    return sections


def _part(section: Sequence[Block], supplementary: bool) -> Iterator[Block]:
    waiting: dict[int, Heading] = {}
    for block in section:
        if isinstance(block, Heading):
            waiting[block.level] = replace(block, supplementary=supplementary)
        elif block.supplementary == supplementary:
            yield from (*waiting.values(), block)
            waiting.clear()


def _pointer(supplement: Sequence[Block], last: int) -> str:
    """The labels of the tables and figures among its `last` blocks."""
    added, spans = list(Document("", "", supplement).numbered())[len(supplement) - last :], []
    for kind in (Table, Figure):
        numbers = [label.split()[1] for label, block in added if isinstance(block, kind)]
        if len(numbers) > 1:
            spans.append(f"{kind.__name__}s {numbers[0]}–{numbers[-1]}")
        elif numbers:
            spans.append(f"{kind.__name__} {numbers[0]}")
    return " and ".join(spans)
