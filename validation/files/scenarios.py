"""scenarios.csv and judgements.csv"""

import math
from collections import defaultdict
from dataclasses import dataclass, field

from elicitation.files.folder import FolderTable, StudyFolder
from elicitation.files.rows import Repeats, round_in
from elicitation.files.tables import Row, parse_rows
from elicitation.maths.names import Names, name_key
from probabilities.files.answers import states_of
from structure.maths.graph import Structure

SCENARIOS = FolderTable("scenarios", ("scenario", "variable", "state", "vignette"), ("vignette",))
JUDGEMENTS = FolderTable(
    "judgements", ("round", "panellist", "scenario", "variable", "state", "percent"), ("round",)
)

Judged = tuple[int, str, str, str]  # The round, panellist, scenario and variable.


@dataclass
class TypedScenario:
    vignette: str = ""
    findings: dict[str, str] = field(default_factory=dict)


def read_scenarios(folder: StudyFolder, structure: Structure) -> dict[str, TypedScenario]:
    """The scenarios in the file, by title."""
    names, repeats = Names(structure.order), Repeats()
    titles: dict[str, str] = {}
    found: dict[str, TypedScenario] = defaultdict(TypedScenario)

    def add(row: Row) -> None:
        title = titles.setdefault(name_key(row.filled("scenario")), row.text("scenario"))
        variable = row.name_in("variable", names)
        state = row.name_in("state", states_of(structure, variable))
        repeats.check(row, (title, variable), state, f"“{title}” gives “{variable}” two states.")
        found[title].findings[variable] = state
        found[title].vignette = found[title].vignette or row.text("vignette")

    SCENARIOS.read(folder).parse(add)
    return dict(found)


def read_judgements(
    folder: StudyFolder, structure: Structure, titles: Names
) -> dict[Judged, dict[str, float]]:
    """A percentage for every state. One row is enough for a variable with two."""
    names, repeats = Names(structure.order), Repeats()
    found: dict[Judged, dict[str, float]] = defaultdict(dict)
    rows: dict[int, tuple[Row, Judged]] = {}

    def add(row: Row) -> None:
        who, variable = row.filled("panellist"), row.name_in("variable", names)
        key = round_in(row), name_key(who), row.name_in("scenario", titles), variable
        if (percent := row.number_in("percent", percent=True)) is None:
            return
        if not 0 <= percent <= 100:
            raise row.error(f"“percent” must be from 0 to 100, not {row.text('percent')}.")
        state = row.name_in("state", states_of(structure, variable))
        repeats.check(row, (key, state), percent, f"{who} judges “{variable}” twice, differently.")
        if key not in found:
            rows[row.number] = row, key
        found[key][state] = percent

    def complete(row: Row) -> None:
        key = rows[row.number][1]
        percents, states = found[key], structure[key[3]].states
        if len(states) == 2:
            rest = 100 - next(iter(percents.values()))
            percents |= {state: rest for state in states if state not in percents}
        total = round(math.fsum(percents.values()), 9)
        if len(percents) < len(states) or not 99 <= total <= 101:
            raise row.error(f"“{key[3]}” needs a percentage for each state, totalling 100.")

    JUDGEMENTS.read(folder).parse(add)
    list(parse_rows((row for row, _ in rows.values()), complete))
    return dict(found)
