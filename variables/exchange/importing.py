"""Variables and rankings that were settled away from this study."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from elicitation.exchange.transfer.base import Store
from elicitation.exchange.transfer.people import TypedPanel
from elicitation.exchange.transfer.rounds import typed_round
from elicitation.files.folder import StudyFolder
from elicitation.maths.summaries import by_round, largest_turnout
from elicitation.models import Item, Study, User
from variables.actions.definitions import add_variables
from variables.files.definitions import StartingVariable, read_starting_variables, variables_table
from variables.files.rankings import listed_variables, read_rankings
from variables.maths.consensus import Abstention, Placement
from variables.maths.definitions import Category, Definition
from variables.queries.answers import order_key
from variables.queries.results import STAGE
from variables.stored import VariablePayload, VariablesContext
from variables.wording import LISTS


def typed_variables(folder: StudyFolder) -> Store | None:
    if not (folder.has("variables") or folder.has("rankings")):
        return None
    placements = read_rankings(folder, listed_variables(folder)) if folder.has("rankings") else []
    if folder.has("variables"):
        variables = read_starting_variables(variables_table(folder))
    else:
        names = sorted({placed.variable for placed in placements})
        variables = tuple(StartingVariable(Definition(n, Category.RISK), None) for n in names)

    def store(study: Study, by: User) -> None:
        add_variables(study=study, variables=variables, by=by)
        _store_rankings(study, by_round(placements))

    return store


def _store_rankings(study: Study, rounds: Sequence[Sequence[Placement | Abstention]]) -> None:
    rows, typed = {row.name: row for row in study.variables.order_by("pk")}, TypedPanel()
    for placements in rounds:
        answers: dict[str, dict[str, Any]] = defaultdict(dict)
        for placed in sorted(placements, key=lambda placed: getattr(placed, "position", 0)):
            own, key = answers[placed.panellist], rows[placed.variable].key
            if isinstance(placed, Abstention):
                own[key] = None
                continue
            own[key] = placed.category.value
            own.setdefault(order_key(placed.category), []).append(key)
        # A table has no row for leaving out, so only what somebody placed is known to be asked.
        named = {placed.variable for placed in placements}
        items = [
            Item(key=v.key, label=name, payload=VariablePayload(v.question, v.unit, None).as_json())
            for name, v in rows.items()
            if name in named
        ]
        items += (Item(key=order_key(each), label=str(w.title)) for each, w in LISTS.items())
        typed_round(
            study,
            STAGE,
            items=items,
            context=VariablesContext(takes_suggestions=False, fixed_by_merge=[]).as_json(),
            people=typed.people(answers),
            panel_size=largest_turnout(rounds),
        )
