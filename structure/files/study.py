"""A study folder's structure: links.csv, or ratings.csv with an export's link_verdicts.csv."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from elicitation.errors import InputError
from elicitation.files.folder import FolderTable, StudyFolder, frozen_rounds
from elicitation.files.notes import note
from elicitation.files.rows import Repeats, round_in
from elicitation.files.tables import InputTable, Row
from elicitation.maths.names import Names, name_key
from structure.maths.consensus import (
    REVERSED,
    SCORES,
    CellConsensus,
    CellStatus,
    LinkRating,
    RatingRound,
    Score,
    rating_rounds,
    summarise_cells,
)
from structure.maths.cycles import heirs_among
from structure.maths.graph import CyclicLinks, Link, Structure
from structure.maths.selection import select_links, structure_of
from variables.files.definitions import grounds_in, read_definitions, variables_table
from variables.files.rankings import listed_variables, names_for
from variables.maths.definitions import Definition
from variables.maths.grounds import Grounds

LINKS = FolderTable("links", Link._fields)
EXPLAINED_LINKS = FolderTable("links", (*Link._fields, *Grounds._fields), Grounds._fields)
RATINGS = FolderTable("ratings", ("round", "panellist", *Link._fields, "score"), ("round",))
PROPOSED = replace(EXPLAINED_LINKS, name="proposed")
VERDICTS = FolderTable("link_verdicts", ("round", *Link._fields, "status", "kept", "place"))


def proposed_in(table: InputTable, names: Names) -> dict[Link, Grounds]:
    repeats = Repeats()

    def read(row: Row) -> tuple[Link, Grounds]:
        link, grounds = link_in(row, names), grounds_in(row)
        conflict = f"{link.cause} → {link.effect} has two rows that differ."
        repeats.check(row, link, grounds, conflict)
        return link, grounds

    return dict(table.parse(read))


def read_proposed(folder: StudyFolder, variables: Sequence[Definition]) -> dict[Link, Grounds]:
    if not folder.has("proposed"):
        return {}
    table = PROPOSED.read(folder)
    return proposed_in(table, names_for(table, Link._fields, variables))


def read_link_grounds(folder: StudyFolder, variables: Sequence[Definition]) -> dict[Link, Grounds]:
    """Those of proposed.csv and links.csv. Where both give some, links.csv has the last word."""
    found = [*read_proposed(folder, variables).items()]
    if folder.has("links"):
        names = Names(variable.name for variable in variables)
        found += EXPLAINED_LINKS.read(folder).parse(lambda r: (link_in(r, names), grounds_in(r)))
    return {link: grounds for link, grounds in found if grounds.texts}


def write_links(links: Sequence[Link], grounds: Mapping[Link, Grounds]) -> dict[str, str]:
    if grounds.keys().isdisjoint(links):
        return LINKS.write(links)
    return EXPLAINED_LINKS.write((*link, *grounds.get(link, Grounds())) for link in links)


def score_in(row: Row, column: str) -> Score | None:
    if row.text(column).casefold() == REVERSED:
        return REVERSED
    try:
        return row.whole_in(column, min(SCORES), max(SCORES))
    except InputError:
        allowed = f"a whole number from 0 to 3, or “{REVERSED}”"
        raise row.error(f"“{column}” must be {allowed}, not {row.text(column)}.") from None


def rated_variables(folder: StudyFolder) -> tuple[Definition, ...]:
    """Those that the ratings may name, with usual care marked."""
    key = name_key(folder.own_words["usual_care"])
    listed = listed_variables(folder)
    return tuple(replace(each, is_usual_care=name_key(each.name) == key) for each in listed)


def read_links(folder: StudyFolder, variables: Sequence[Definition]) -> Structure:
    table = EXPLAINED_LINKS.read(folder)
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


def read_rating_rounds(folder: StudyFolder, variables: Sequence[Definition]) -> list[RatingRound]:
    ratings, verdicts = read_ratings(folder, variables), _read_verdicts(folder, variables)
    used = {rating.round for rating in ratings} | {number for number, _cell in verdicts}
    heirs = heirs_among(variables)
    if not (frozen := frozen_rounds(folder, "structure", used)):
        if verdicts:
            raise InputError(f"{folder.name}: link_verdicts.csv needs its export's rounds.csv.")
        return [replace(each, heirs=heirs) for each in rating_rounds(ratings, folder.settings)]
    return [
        RatingRound(
            [rating for rating in ratings if rating.round == number],
            round_.settings,
            round_.panel_size,
            relabelled=True,
            verdicts=[cell for of, cell in verdicts if of == number],
            heirs=heirs,
        )
        for number, round_ in frozen.items()
    ]


def _read_verdicts(
    folder: StudyFolder, variables: Sequence[Definition]
) -> list[tuple[int, CellConsensus]]:
    """Each with its round."""
    if not folder.has("link_verdicts"):
        return []
    table = VERDICTS.read(folder)
    names = names_for(table, Link._fields, variables)

    def read(row: Row) -> tuple[int, CellConsensus]:
        return round_in(row), CellConsensus(
            link_in(row, names),
            status=CellStatus(
                row.name_in("status", Names((CellStatus.FIXED, CellStatus.OPEN), "status"))
            ),
            kept=row.flag_in("kept"),
            hidden=True,
            place=row.whole_in("place", 1, 10**6),
        )

    return table.parse(read)


def read_ratings(folder: StudyFolder, variables: Sequence[Definition]) -> list[LinkRating]:
    table = RATINGS.read(folder)
    if not (table.rows or folder.has("link_verdicts")):
        raise InputError(f"{table.name}: There are no rows under the header.")
    names = names_for(table, Link._fields, variables)
    repeats = Repeats()

    def read(row: Row) -> LinkRating:
        who, round_, link = row.filled("panellist"), round_in(row), link_in(row, names)
        score = score_in(row, "score")
        if score is not None:
            conflict = f"{who} gives {link.cause} → {link.effect} two scores in round {round_}."
            repeats.check(row, (round_, name_key(who), link), score, conflict)
        return LinkRating(name_key(who), link, score, round_)

    return table.parse(read)


def read_structure(folder: StudyFolder) -> Structure:
    """The links in links.csv if there is one, or else those that the panel's ratings keep."""
    variables = read_definitions(variables_table(folder), folder.own_words["usual_care"])
    if folder.has("links"):
        return read_links(folder, variables)
    if not folder.has("ratings"):
        raise InputError(
            f"{folder.name}: There is no links.csv or ratings.csv. "
            "For a network with no links, give links.csv only its header: cause,effect."
        )
    cells = summarise_cells(read_rating_rounds(folder, variables))
    selection = select_links(variables, cells.values(), folder.settings)
    for cause, effect in selection.cycles:
        note(f"{folder.name}: {cause} → {effect} is left out, as the weakest link of a cycle.")
    structure = structure_of(variables, selection)
    if not structure.variables:
        raise InputError(f"{folder.name}: The ratings keep no link, so no variable is left.")
    return structure
