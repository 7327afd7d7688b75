"""ratings.csv, and an export's link_verdicts.csv"""

from collections.abc import Sequence

from elicitation.errors import InputError
from elicitation.files.answers import Repeats, round_in
from elicitation.files.folder import FolderTable, StudyFolder
from elicitation.files.rounds import frozen_rounds
from elicitation.files.tables import Row
from elicitation.maths.names import Names, name_key
from structure.files.links import link_in
from structure.maths.consensus import (
    SCORES,
    CellConsensus,
    CellStatus,
    Rating,
    RatingRound,
    rating_rounds,
)
from structure.maths.graph import Link
from variables.files.names import names_for
from variables.maths.definitions import Definition

RATINGS = FolderTable("ratings", ("round", "panellist", *Link._fields, "score"), ("round",))
VERDICTS = FolderTable("link_verdicts", ("round", *Link._fields, "status", "kept", "place"))


def read_rating_rounds(folder: StudyFolder, variables: Sequence[Definition]) -> list[RatingRound]:
    ratings, verdicts = read_ratings(folder, variables), _read_verdicts(folder, variables)
    used = {rating.round for rating in ratings} | {number for number, _cell in verdicts}
    if not (frozen := frozen_rounds(folder, "structure", used)):
        if verdicts:
            raise InputError(f"{folder.name}: link_verdicts.csv needs its export's rounds.csv.")
        return rating_rounds(ratings, folder.settings)
    return [
        RatingRound(
            [rating for rating in ratings if rating.round == number],
            round_.settings,
            round_.panel_size,
            relabelled=True,
            verdicts=[cell for of, cell in verdicts if of == number],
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
            status=CellStatus(row.name_in("status", Names(CellStatus, "status"))),
            kept=row.flag_in("kept"),
            hidden=True,
            place=row.whole_in("place", 1, 10**6),
        )

    return table.parse(read)


def read_ratings(folder: StudyFolder, variables: Sequence[Definition]) -> list[Rating]:
    table = RATINGS.read(folder)
    if not (table.rows or folder.has("link_verdicts")):
        raise InputError(f"{table.name}: There are no rows under the header.")
    names = names_for(table, Link._fields, variables)
    repeats = Repeats()

    def read(row: Row) -> Rating:
        who, round_, link = row.filled("panellist"), round_in(row), link_in(row, names)
        score = row.whole_in("score", min(SCORES), max(SCORES))
        if score is not None:
            conflict = f"{who} gives {link.cause} → {link.effect} two scores in round {round_}."
            repeats.check(row, (round_, name_key(who), link), score, conflict)
        return Rating(name_key(who), link, score, round_)

    return table.parse(read)
