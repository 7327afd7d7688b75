"""links.csv"""

from collections.abc import Sequence

from elicitation.errors import InputError
from elicitation.files.folder import FolderTable, StudyFolder
from elicitation.files.tables import Row
from elicitation.maths.names import Names
from structure.maths.graph import CyclicLinks, Link, Structure
from variables.maths.definitions import Definition

LINKS = FolderTable("links", Link._fields)


def read_links(folder: StudyFolder, variables: Sequence[Definition]) -> Structure:
    table = LINKS.read(folder)
    names = Names(variable.name for variable in variables)
    rows = dict(table.parse(lambda row: (link_in(row, names), row.number)))
    try:
        return Structure(tuple(variables), tuple(sorted(rows)))
    except CyclicLinks as cycle:
        numbers = sorted(rows[link] for link in cycle.links)
        place = f"{'rows' if len(numbers) > 1 else 'row'} {', '.join(map(str, numbers))}"
        raise InputError(f"{table.name}, {place}: {cycle}") from None


def link_in(row: Row, names: Names) -> Link:
    link = Link(row.name_in("cause", names), row.name_in("effect", names))
    if link.cause == link.effect:
        raise row.error(f"A link from “{link.cause}” to itself is a cycle.")
    return link
