"""A folder's rounds of stage 1, with what an export adds: asked.csv and candidates.csv."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from elicitation.files.answers import round_in
from elicitation.files.folder import FolderTable, StudyFolder
from elicitation.files.rounds import frozen_rounds
from elicitation.files.rows import Row
from elicitation.maths.names import Names
from variables.files.rankings import read_rankings
from variables.maths.consensus import (
    VERDICTS,
    RankingRound,
    Tidying,
    ranking_round_of,
    ranking_rounds,
)
from variables.maths.definitions import Category, Definition
from variables.maths.lists import merged_into

VOTES = (*(category.value for category in Category), "out")
ASKED = FolderTable("asked", ("round", "variable", *VOTES, "verdict"), ("verdict",))
CANDIDATES = FolderTable("candidates", ("variable", "category", "suggestion", "merged_into"))


def read_ranking_rounds(folder: StudyFolder, variables: Sequence[Definition]) -> list[RankingRound]:
    rows = read_rankings(folder, variables)
    if not (frozen := frozen_rounds(folder, "variables", {row.round for row in rows})):
        return ranking_rounds(rows, folder.settings)
    names = Names(variable.name for variable in variables)
    votes: dict[int, dict[str, list[int]]] = defaultdict(dict)
    verdicts: dict[int, dict[str, str]] = defaultdict(dict)

    def add(row: Row) -> None:
        number, name = round_in(row), row.name_in("variable", names)
        if row.text("verdict"):
            verdicts[number][name] = row.name_in("verdict", Names(VERDICTS, "verdict"))
        else:
            votes[number][name] = [row.whole_in(column, 0, 10**6) or 0 for column in VOTES]

    ASKED.read(folder).parse(add)
    return [
        replace(
            ranking_round_of([r for r in rows if r.round == n], round_.settings, round_.panel_size),
            submitted=round_.submitted,
            asked={*votes[n], *verdicts[n]},
            votes=votes[n] if round_.submitted is None else None,
            verdicts=verdicts[n],
        )
        for n, round_ in frozen.items()
    ]


def read_tidying(folder: StudyFolder, variables: Sequence[Definition]) -> Tidying:
    if not folder.has("candidates"):
        return Tidying()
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
    return Tidying(merges, decided["accepted"], decided["declined"])
