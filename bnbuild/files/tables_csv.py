"""tables.csv: a network as one line for each probability."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cache, partial

from bnbuild.files.assembly import ROUNDING, States, table_from_rows, unrounded
from bnbuild.maths.network import Network, Node
from elicitation.errors import InputError
from elicitation.files.output import csv_text
from elicitation.files.sources import MAX_STREAMED_BYTES
from elicitation.files.tables import MAX_PROBLEMS, Row, Source, read_table
from elicitation.maths.names import Names, name_key
from probabilities.files.answers import given_in, given_text
from probabilities.maths.questions import row_name

COLUMNS = ("variable", "given", "state", "probability")
# More than other files may hold, because one table that we build can take a million lines.
MOST_BYTES, MOST_ROWS = MAX_STREAMED_BYTES, 2_500_000


def tables_csv_text(network: Network) -> str:
    return csv_text(
        COLUMNS,
        (
            (node.name, given_text(given), state, value)
            for node in network.nodes
            for given, row in network.rows(node.name)
            for state, value in zip(node.states, row.tolist(), strict=True)
        ),
    )


@dataclass(slots=True)
class _Cell:
    row: Row
    variable: str
    given: tuple[tuple[str, str], ...]
    state: str
    probability: float


def read_tables_csv(source: Source) -> Network:
    """Variables, states and parents take the order and spelling of their first mention."""
    table = read_table(source, required=COLUMNS, most_bytes=MOST_BYTES, most_rows=MOST_ROWS)
    spellings: dict[tuple[str, ...], str] = {}

    givens: dict[str, tuple[tuple[str, str], ...]] = {}
    pairs: dict[tuple[str, str], tuple[str, str]] = {}

    def given(row: Row) -> tuple[tuple[str, str], ...]:
        """Equal values share their memory."""
        if (text := row.text("given")) not in givens:
            givens[text] = (*[pairs.setdefault(pair, pair) for pair in given_in(row)],)
        return givens[text]

    @cache
    def spelled(*names: str) -> str:
        return spellings.setdefault(tuple(map(name_key, names)), names[-1])

    def cell(row: Row) -> _Cell:
        name = spelled(row.filled("variable"))
        return _Cell(row, name, given(row), spelled(name, row.filled("state")), probability_in(row))

    cells = defaultdict(list)
    for one in table.parse(cell):
        cells[one.variable].append(one)
    states = {name: tuple(dict.fromkeys(c.state for c in own)) for name, own in cells.items()}
    variables, nodes, problems = Names(states), [], list[str]()
    for own in cells.values():
        try:
            nodes.append(_node(own, variables, states))
        except InputError as error:
            problems.extend(error.problems)
    if problems:
        raise InputError(*problems[:MAX_PROBLEMS])
    return Network(tuple(nodes))


def probability_in(row: Row) -> float:
    if not 0 <= (value := row.parse_number("probability", row.filled("probability"))) <= 1:
        raise row.error(f"A probability lies between 0 and 1, and this is {value:g}.")
    return value


def _node(cells: list[_Cell], variables: Names, states: States) -> Node:
    name, first = cells[0].variable, cells[0].row
    if unknown := [typed for typed, _ in cells[0].given if typed not in variables]:
        raise first.error(*map(variables.unknown, unknown))
    parents = {
        p: Names(states[p], f"state of “{p}”") for p in (variables[t] for t, _ in cells[0].given)
    }
    rows: dict[tuple[str, ...], dict[str, _Cell]] = defaultdict(dict)

    def key_of(cell: _Cell) -> tuple[str, ...]:
        given = {variables.get(typed): state for typed, state in cell.given}
        if given.keys() != parents.keys() or len(given) != len(cell.given):
            raise cell.row.error(f"“given” must name the same parents as in {first.place}.")
        key = [state for p, own in parents.items() if (state := own.get(given[p])) is not None]
        if len(key) < len(parents):
            unknown = [own.unknown(given[p]) for p, own in parents.items() if given[p] not in own]
            raise cell.row.error(*unknown)
        return tuple(key)

    keys: dict[tuple[tuple[str, str], ...], tuple[str, ...]] = {}
    for cell in cells:
        key = keys.get(cell.given) or keys.setdefault(cell.given, key_of(cell))
        if (earlier := rows[key].setdefault(cell.state, cell)).probability != cell.probability:
            raise cell.row.error(
                f"{earlier.row.place.capitalize()} gives this another probability."
            )
    values = {key: _values(row, states[name]) for key, row in rows.items()}
    table = table_from_rows(name, tuple(parents), states, values)
    return Node(name, states[name], tuple(parents), unrounded(table))


def _values(cells: dict[str, _Cell], states: tuple[str, ...]) -> list[float]:
    first = next(iter(cells.values()))
    place = partial(row_name, first.variable, first.given)
    if missing := [state for state in states if state not in cells]:
        raise first.row.error(f"{place()} has no probability for “{missing[0]}”.")
    values = [cells[state].probability for state in states]
    if abs(sum(values) - 1) > ROUNDING:
        raise first.row.error(f"The probabilities of {place()} total {sum(values):.10g}, not 1.")
    return values
