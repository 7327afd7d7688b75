"""A study folder's rankings.csv, with what an export adds: asked.csv and candidates.csv."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from elicitation.errors import InputError
from elicitation.files.folder import FolderTable, StudyFolder, frozen_rounds
from elicitation.files.rows import Repeats, round_in
from elicitation.files.tables import InputTable, Row
from elicitation.maths.categories import Categories
from elicitation.maths.names import Names, name_key
from variables.files.definitions import category_in, read_starting_variables, variables_table
from variables.maths.consensus import (
    Abstention,
    Placement,
    RankingRound,
    TeamDecisions,
    merged_into,
    ranking_round_of,
    ranking_rounds,
    verdicts_among,
)
from variables.maths.definitions import Definition

RANKINGS = FolderTable(
    "rankings", ("round", "panellist", "variable", "category", "position"), ("round",)
)
OUTSIDE = "outside"  # The category that stands for "outside my expertise".
CANDIDATES = FolderTable("candidates", ("variable", "category", "suggestion", "merged_into"))


def vote_columns(categories: Categories) -> list[str]:
    return [*(each.code for each in categories), "out"]


def asked_table(categories: Categories) -> FolderTable:
    columns = ("round", "variable", *vote_columns(categories), "verdict")
    return FolderTable("asked", columns, ("verdict",))


def listed_variables(folder: StudyFolder) -> tuple[Definition, ...]:
    """An export's candidates, or else those in variables.csv. Empty with neither."""
    if folder.has("candidates"):
        table = variables_table(folder, name="candidates")
    elif folder.has("variables"):
        table = variables_table(folder)
    else:
        return ()
    return tuple(each.definition for each in read_starting_variables(table))


def names_for(table: InputTable, columns: Sequence[str], variables: Sequence[Definition]) -> Names:
    """The listed variables; with none listed, whatever the table names."""
    if variables:
        return Names(variable.name for variable in variables)
    typed = {row.text(column) for row in table.rows for column in columns}
    return Names({name_key(name): name for name in sorted(typed, reverse=True)}.values())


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
        category = category_in(row, folder.categories).code
        if (position := row.whole_in("position", 1, 100_000)) is None:
            raise row.error("“position” is blank.")
        place = category, position
        by_variable.check(row, (ballot, variable), place, conflict)
        conflict = f"{who} has two variables at position {position} of the {category} list."
        by_position.check(row, (ballot, place), variable, conflict)
        return Placement(name_key(who), variable, category, position, round_)

    return list(dict.fromkeys(table.parse(read)))


def read_ranking_rounds(folder: StudyFolder, variables: Sequence[Definition]) -> list[RankingRound]:
    """Their categories are named by `StudyCategory.code`."""
    rows, codes = read_rankings(folder, variables), [each.code for each in folder.categories]
    if not (frozen := frozen_rounds(folder, "variables", {row.round for row in rows})):
        return [replace(each, categories=codes) for each in ranking_rounds(rows, folder.settings)]
    names = Names(variable.name for variable in variables)
    votes: dict[int, dict[str, list[int]]] = defaultdict(dict)
    verdicts: dict[int, dict[str, str]] = defaultdict(dict)

    def add(row: Row) -> None:
        number, name = round_in(row), row.name_in("variable", names)
        if row.text("verdict"):
            verdicts[number][name] = row.name_in("verdict", Names(verdicts_among(codes), "verdict"))
        else:
            columns = vote_columns(folder.categories)
            votes[number][name] = [row.whole_in(column, 0, 10**6) or 0 for column in columns]

    asked_table(folder.categories).read(folder).parse(add)
    return [
        replace(
            ranking_round_of([r for r in rows if r.round == n], round_.settings, round_.panel_size),
            submitted=round_.submitted,
            asked={*votes[n], *verdicts[n]},
            votes=votes[n] if round_.submitted is None else None,
            verdicts=verdicts[n],
            categories=codes,
        )
        for n, round_ in frozen.items()
    ]


def read_team_decisions(folder: StudyFolder, variables: Sequence[Definition]) -> TeamDecisions:
    if not folder.has("candidates"):
        return TeamDecisions()
    names, merges = Names(variable.name for variable in variables), dict[str, str]()
    decided: dict[str, set[str]] = defaultdict(set)

    def add(row: Row) -> None:
        name = row.name_in("variable", names)
        decided[row.text("suggestion")].add(name)
        if row.text("merged_into"):
            if merged_into(into := row.name_in("merged_into", names), merges) == name:
                raise row.error(f"The merges of “{name}” run in a circle.")
            merges[name] = into

    CANDIDATES.read(folder).parse(add)
    return TeamDecisions(merges, decided["accepted"], decided["declined"])
