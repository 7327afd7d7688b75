"""The example's starting variables, and how its simulated panel sorts and ranks them."""

from collections.abc import Iterator
from dataclasses import fields
from random import Random
from typing import Any

from elicitation.exchange.example.simulation import Simulation, candidates, content
from elicitation.models import Round
from variables.actions.decisions import (
    confirm_variables,
    decide_suggestion,
    merge_variables,
    overrule_variable,
)
from variables.actions.definitions import add_variables
from variables.files.definitions import StartingVariable
from variables.maths.definitions import Category, Definition, Kind
from variables.maths.grounds import Grounds
from variables.queries.answers import LEAVE_OUT, is_order, order_key
from variables.queries.results import STAGE
from variables.stored import VariablePayload, VariablesContext

DISSENT_RATE = 0.02
MINORITY = (
    1 / 3
)  # Of the panel, who want a dropped variable, or put a contested one in the other list.
RANK_NOISE = 3  # In places.


def respond(round_: Round, person: int, chance: Random) -> Iterator[tuple[str, Any]]:
    places = {name: place for place, name in enumerate(candidates())}
    lists: dict[str, dict[str, float]] = {category: {} for category in Category}
    for item in round_.items.all():
        if is_order(item.key):
            continue
        choice = VariablePayload.of(item).fixed or _choice(item.label, round_, person, chance)
        yield item.key, choice
        if choice != LEAVE_OUT:
            lists[choice][item.key] = chance.gauss(places.get(item.label, len(places)), RANK_NOISE)
    suggestion = dict(content()["suggestion"])
    names = suggestion.pop("names")
    if VariablesContext.of(round_).takes_suggestions and person < len(names):
        yield "new:1", suggestion | {"name": names[person]}
        lists[suggestion["category"]]["new:1"] = len(places)
    for category, placed in lists.items():
        yield order_key(category), sorted(placed, key=placed.__getitem__)


def _choice(name: str, round_: Round, person: int, chance: Random) -> str:
    entry = candidates().get(name, content()["suggestion"] | {"dropped": True})
    in_minority = person < MINORITY * Simulation.panel_size
    if entry.get("dropped"):
        return entry["category"] if in_minority else LEAVE_OUT
    if "contested_with" in entry:
        persuaded = round_.number > 1 and "reason" in entry
        return entry["contested_with" if in_minority and not persuaded else "category"]
    return LEAVE_OUT if chance.random() < DISSENT_RATE else entry["category"]


def _starting_variable(name: str, entry: dict[str, Any]) -> StartingVariable:
    given = {field.name: entry[field.name] for field in fields(Definition) if field.name in entry}
    values: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in given.items()}
    values |= {"category": Category(entry["category"]), "kind": Kind(entry.get("kind", "binary"))}
    grounds = Grounds(entry.get("rationale", ""))
    return StartingVariable(Definition(name, **values), values["category"], grounds=grounds)


def complete(simulation: Simulation) -> None:
    study, by = simulation.study, simulation.by
    entries = {name: entry for name, entry in candidates().items() if name in simulation.variables}
    starting = [_starting_variable(name, entry) for name, entry in entries.items()]
    add_variables(study=study, variables=starting, by=by)
    simulation.hold_round(STAGE, respond)
    rows = {row.name: row for row in study.variables.all()}
    kept, duplicate = (rows[name] for name in content()["suggestion"]["names"])
    decide_suggestion(variable=kept, accept=True, by=by)
    merge_variables(duplicate=duplicate, into=kept, by=by)
    for name, entry in entries.items():
        if reason := entry.get("reason"):
            overrule_variable(variable=rows[name], decision=entry["category"], reason=reason, by=by)
    confirm_variables(study=study, by=by)
