"""scenarios.csv and judgements.csv"""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from elicitation.errors import InputError
from elicitation.files.folder import FolderTable, StudyFolder
from elicitation.files.rows import Repeats, round_in
from elicitation.files.tables import Row, parse_rows
from elicitation.maths.names import Names, name_key

SCENARIOS = FolderTable("scenarios", ("scenario", "variable", "state", "vignette"), ("vignette",))
JUDGEMENTS = FolderTable(
    "judgements", ("round", "panellist", "scenario", "variable", "state", "percent"), ("round",)
)

States = Mapping[str, Sequence[str]]  # By variable.
Judged = tuple[int, str, str, str]  # The round, panellist, scenario and variable.


@dataclass
class TypedScenario:
    vignette: str = ""
    findings: dict[str, str] = field(default_factory=dict)


def read_scenarios(folder: StudyFolder, states: States) -> dict[str, TypedScenario]:
    """The scenarios in the file, by title."""
    names, repeats = Names(states), Repeats()
    titles: dict[str, str] = {}
    found: dict[str, TypedScenario] = defaultdict(TypedScenario)

    def add(row: Row) -> None:
        title = titles.setdefault(name_key(row.filled("scenario")), row.text("scenario"))
        variable = row.name_in("variable", names)
        state = _state_in(row, states, variable)
        repeats.check(row, (title, variable), state, f"“{title}” gives “{variable}” two states.")
        found[title].findings[variable] = state
        found[title].vignette = found[title].vignette or row.text("vignette")

    SCENARIOS.read(folder).parse(add)
    return dict(found)


def read_judgements(
    folder: StudyFolder, states: States, titles: Names, only_round: int | None = None
) -> dict[Judged, dict[str, float]]:
    """A percentage for every state. One row is enough for a variable with two."""
    names, repeats = Names(states), Repeats()
    found: dict[Judged, dict[str, float]] = defaultdict(dict)
    rows: dict[int, tuple[Row, Judged]] = {}

    def add(row: Row) -> None:
        if only_round not in (None, round_in(row)):
            return
        who, variable = row.filled("panellist"), row.name_in("variable", names)
        key = round_in(row), name_key(who), row.name_in("scenario", titles), variable
        if (percent := row.number_in("percent", percent=True)) is None:
            return
        if not 0 <= percent <= 100:
            raise row.error(f"“percent” must be from 0 to 100, not {row.text('percent')}.")
        state = _state_in(row, states, variable)
        repeats.check(row, (key, state), percent, f"{who} judges “{variable}” twice, differently.")
        if key not in found:
            rows[row.number] = row, key
        found[key][state] = percent

    def complete(row: Row) -> None:
        key = rows[row.number][1]
        percents, own = found[key], states[key[3]]
        if len(own) == 2:
            rest = 100 - next(iter(percents.values()))
            percents |= {state: rest for state in own if state not in percents}
        total = round(math.fsum(percents.values()), 9)
        if len(percents) < len(own) or not 99 <= total <= 101:
            raise row.error(f"“{key[3]}” needs a percentage for each state, totalling 100.")

    JUDGEMENTS.read(folder).parse(add)
    list(parse_rows((row for row, _ in rows.values()), complete))
    return dict(found)


def not_asked(judged: Iterable[tuple[str, str]]) -> InputError:
    """For these pairs of a scenario and a variable."""
    cause = "is not a judgement factor or treatment that the scenario leaves open"
    return InputError(*(f"judgements, “{title}”: “{name}” {cause}." for title, name in judged))


def _state_in(row: Row, states: States, variable: str) -> str:
    return row.name_in("state", Names(states[variable], f"state of “{variable}”"))
