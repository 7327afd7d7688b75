"""variables.csv"""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder
from elicitation.files.output import csv_text
from elicitation.files.rows import column_key
from elicitation.files.tables import InputTable, Row, Source, read_table
from elicitation.maths.categories import PROTOCOL, Categories, StudyCategory
from elicitation.maths.names import Names, name_key
from variables.maths.checks import MAX_VARIABLES, MODELS, name_taken, problems
from variables.maths.definitions import USUAL_CARE, Category, Definition, Kind
from variables.maths.grounds import NO_GROUNDS, Grounds
from variables.maths.states import counting_yes

REQUIRED = ("variable",)
OPTIONAL = (
    *("category", "kind", "states", "normal", "question", "unit", "model"),
    *("serious", "cut_points", "phrases", "counted"),
    *Grounds._fields,
)

# The lists' titles on screen are what people copy onto paper.
_SPELLINGS = {
    spelling + plural: category
    for category, spellings in {
        Category.RISK: ("risk", "risk factor"),
        Category.JUDGEMENT: ("judgement", "judgement factor", "judgment", "judgment factor"),
        Category.SIGN: ("sign", "symptom", "sign or symptom", "signs and symptom"),
        Category.TREATMENT: ("treatment",),
    }.items()
    for spelling in spellings
    for plural in ("", "s")
}
_KINDS = {kind.value: kind for kind in Kind} | {"labeled": Kind.LABELLED}
_MODELS = {column_key(model): model for model in MODELS}


@dataclass(frozen=True)
class StartingVariable:
    """A variable that the panel may have yet to sort."""

    definition: Definition  # Its category means nothing while `category` is None.
    category: Category | None
    names_normal: bool = True  # False where its states were given without the normal one.
    grounds: Grounds = NO_GROUNDS


def starting_variable(
    definition: Definition, category: StudyCategory | None, names_normal: bool = True
) -> StartingVariable:
    if category is None:
        return StartingVariable(definition, None, names_normal)
    placed = definition.placed_in(category)
    return StartingVariable(placed, placed.category, names_normal)


@dataclass(frozen=True)
class VariablesTable(InputTable):
    categories: Categories  # Those that its rows may name.
    is_export: bool = False


def variables_table(
    source: StudyFolder | Source, categories: Categories = PROTOCOL, name: str = "variables"
) -> VariablesTable:
    """A folder has categories of its own, and `name` is its table's."""
    if isinstance(source, StudyFolder):
        table = source.table(name, required=REQUIRED, optional=OPTIONAL)
        categories = source.categories
    else:
        table = read_table(source, required=REQUIRED, optional=OPTIONAL)
    is_export = isinstance(source, StudyFolder) and source.has("rounds")
    return VariablesTable(table.name, table.columns, table.rows, categories, is_export)


def read_definitions(table: VariablesTable, usual_care: str = "") -> tuple[Definition, ...]:
    """Variables ready for a network, each with its category. `usual_care` is from study.toml."""
    if "category" not in table.columns:
        raise InputError(f"{table.name}: The header has no column “category”.")
    table.parse(lambda row: category_in(row, table.categories))
    definitions = tuple(variable.definition for variable in read_starting_variables(table))
    treatments = [name_key(d.name) for d in definitions if d.category is Category.TREATMENT]
    if not treatments or (key := name_key(usual_care)) in ("", name_key(USUAL_CARE)):
        return definitions
    if key not in treatments:
        raise InputError(
            f"study.toml: usual_care is “{usual_care}”, but {table.name} has no such treatment."
        )
    return tuple(replace(d, is_usual_care=name_key(d.name) == key) for d in definitions)


def read_starting_variables(
    table: VariablesTable, taken: Collection[str] = ()
) -> tuple[StartingVariable, ...]:
    """Only the name is needed. `taken` holds the `name_key` of each name already in use."""
    if not 1 <= len(table.rows) <= MAX_VARIABLES:
        raise InputError(
            f"{table.name}: A study has 1 to {MAX_VARIABLES:,} variables, not {len(table.rows):,}."
        )
    first_rows: dict[str, Row] = {}

    def read(row: Row) -> StartingVariable:
        name = row.filled("variable")
        if (first := first_rows.setdefault(name_key(name), row)) is not row:
            raise row.error(f"“{name}” is already in {first.place}.")
        if name_key(name) in taken:
            raise row.error(name_taken(name))
        category = category_in(row, table.categories) if row.text("category") else None
        names_normal = bool(row.text("normal")) or not row.text("states")
        definition = _definition(row, Category.RISK)
        if not table.is_export:  # An export's blank goes with the answers that it holds.
            definition = counting_yes(definition)
        variable = starting_variable(definition, category, names_normal)
        if faults := problems(variable.definition):
            raise row.error(*faults)
        return replace(variable, grounds=grounds_in(row))

    return tuple(table.parse(read))


def grounds_in(row: Row) -> Grounds:
    grounds = Grounds(*map(row.text, Grounds._fields))
    if grounds.problems:
        raise row.error(*grounds.problems)
    return grounds


def category_named(typed: str, categories: Categories) -> StudyCategory | None:
    """A category that keeps one of the protocol's names keeps its other spellings too."""
    key = column_key(typed)
    named = (each for each in categories if column_key(each.name) == key)
    meant = [column_key(each.name) for each in PROTOCOL if each.key == _SPELLINGS.get(key)]
    spelt = (each for each in categories if column_key(each.name) in meant)
    return next(named, None) or next(spelt, None)


def category_in(row: Row, categories: Categories) -> StudyCategory:
    typed = row.filled("category")
    if (category := category_named(typed, categories)) is None:
        codes = ", ".join(each.code for each in categories)
        raise row.error(f"“category” must be one of {codes}, not “{typed}”.")
    return category


def _definition(row: Row, category: Category) -> Definition:
    states = _parts(row, "states") or Definition.states
    normal = row.name_in("normal", Names(states, "state")) if row.text("normal") else states[0]
    counted = row.name_in("counted", Names(states, "state")) if row.text("counted") else None
    return Definition(
        name=" ".join(row.text("variable").split()),
        category=category,
        kind=_kind(row, len(states)),
        states=states,
        normal=states.index(normal),
        question=row.text("question"),
        unit=row.text("unit"),
        model=_MODELS.get(column_key(row.text("model")), row.text("model")),
        serious=row.flag_in("serious"),
        cut_points=tuple(row.parse_number("cut_points", p) for p in _parts(row, "cut_points")),
        phrases=_parts(row, "phrases"),
        counted=None if counted is None else states.index(counted),
    )


def _kind(row: Row, states: int) -> Kind:
    typed = row.text("kind")
    if not typed:
        unordered = Kind.BINARY if states == 2 else Kind.LABELLED
        return Kind.RANKED if row.text("cut_points") else unordered
    if (kind := _KINDS.get(typed.lower())) is None:
        raise row.error(f"“kind” must be one of {', '.join(Kind)}, not “{typed}”.")
    if kind is not Kind.BINARY and not row.text("states"):
        raise row.error(f"A {kind} variable needs its states, separated by “|”.")
    return kind


def _parts(row: Row, column: str) -> tuple[str, ...]:
    text = row.text(column)
    return tuple(" ".join(part.split()) for part in text.split("|")) if text else ()


def write_variables(
    definitions: Iterable[Definition],
    categories: Iterable[str] = (),
    grounds: Mapping[str, Grounds] | None = None,
) -> dict[str, str]:
    """`categories` replaces the definitions' own. `grounds` is by name."""
    rows = [
        [
            *(d.name, d.category_code, d.kind.value, "|".join(d.states), d.states[d.normal]),
            *(d.question, d.unit, d.model, d.serious),
            *("|".join(map(repr, d.cut_points)), "|".join(d.phrases)),
            "" if d.counted is None else d.states[d.counted],
            *(grounds or {}).get(d.name, NO_GROUNDS),
        ]
        for d in definitions
    ]
    for row, category in zip(rows, categories, strict=False):
        row[1] = category
    return {"variables.csv": csv_text([*REQUIRED, *OPTIONAL], rows)}


def usual_care_key(definitions: Iterable[Definition]) -> dict[str, str]:
    """What study.toml must say for these to be read back as they are."""
    treatments = [d for d in definitions if d.category is Category.TREATMENT]
    name = next((d.name for d in treatments if d.is_usual_care), "")
    return {"usual_care": name} if treatments else {}
