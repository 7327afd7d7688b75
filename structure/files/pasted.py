"""A list of links, as someone types it or pastes it from a spreadsheet."""

import csv
import re

from elicitation.errors import InputError
from elicitation.maths.names import Names, name_key
from structure.maths.graph import Link

ARROW = re.compile(r"-+>|→|\t")


def cells_of(line: str) -> list[str]:
    return ARROW.split(line) if ARROW.search(line) else next(csv.reader([line]))


def read_pasted_links(text: str, names: Names) -> list[Link]:
    """One on each line. An arrow, a tab or a comma separates the cause from the effect."""
    links, problems = [], []
    for number, line in enumerate(map(str.strip, text.splitlines()), 1):
        ends = [part.strip() for part in cells_of(line)]
        is_known = all(end in names for end in ends)
        if not ends or (not is_known and tuple(map(name_key, ends)) == Link._fields):
            continue
        if len(ends) != 2:
            problems.append(f"Line {number}: Give one cause and one effect, as in “A -> B”.")
        elif not is_known:
            problems += (f"Line {number}: {names.unknown(end)}" for end in ends if end not in names)
        else:
            links.append(Link(names[ends[0]], names[ends[1]]))
    if problems or not links:
        raise InputError(*problems or ["Give at least one link, as in “A -> B”."])
    return links
