"""rankings.csv"""

from collections.abc import Sequence

from elicitation.errors import InputError
from elicitation.files.answers import Repeats, round_in
from elicitation.files.folder import FolderTable, StudyFolder
from elicitation.files.tables import Row
from elicitation.maths.names import name_key
from variables.files.definitions import category_in
from variables.files.names import names_for
from variables.maths.definitions import Definition
from variables.maths.lists import Abstention, Placement

RANKINGS = FolderTable(
    "rankings", ("round", "panellist", "variable", "category", "position"), ("round",)
)
OUTSIDE = "outside"  # The category that stands for "outside my expertise".


def read_rankings(
    folder: StudyFolder, variables: Sequence[Definition]
) -> list[Placement | Abstention]:
    table = RANKINGS.read(folder)
    if not table.rows:
        raise InputError(f"{table.name}: There are no rows under the header.")
    names = names_for(table, ["variable"], variables)
    by_variable, by_position = Repeats(), Repeats()

    def read(row: Row) -> Placement | Abstention:
        who, round_, variable = (
            row.filled("panellist"),
            round_in(row),
            row.name_in("variable", names),
        )
        ballot = round_, name_key(who)
        conflict = f"{who} gives “{variable}” two places in round {round_}."
        if name_key(row.text("category")) in (OUTSIDE, "outside my expertise"):
            by_variable.check(row, (ballot, variable), OUTSIDE, conflict)
            return Abstention(name_key(who), variable, round_)
        category = category_in(row)
        if (position := row.whole_in("position", 1, 100_000)) is None:
            raise row.error("“position” is blank.")
        place = category, position
        by_variable.check(row, (ballot, variable), place, conflict)
        conflict = f"{who} has two variables at position {position} of the {category} list."
        by_position.check(row, (ballot, place), variable, conflict)
        return Placement(name_key(who), variable, category, position, round_)

    return list(dict.fromkeys(table.parse(read)))
