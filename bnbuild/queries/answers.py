"""The panel's answers behind one table of one version, with nothing that says whose they are."""

from collections import defaultdict
from typing import Any

from bnbuild.maths.answer_plots import AnswerPlot, answer_plot
from bnbuild.models import Amendment, NetworkVersion
from bnbuild.stored import fits_from_json
from elicitation.models import Item, Outcome
from elicitation.rounds.queries.responses import hidden_keys, latest_counted
from probabilities.handover import definition_in, still_applying
from probabilities.stored import about_variable
from structure.handover import ChosenStructure
from structure.maths.graph import Link, Structure
from variables.handover import variables_at
from variables.maths.definitions import Category, Definition


def asked_about(version: NetworkVersion, name: str) -> list[AnswerPlot]:
    """In the order of the table's rows. Empty for a table that was not fitted."""
    if not (fits := [fit for fit in fits_from_json(version.fits) if fit.variable == name]):
        return []
    after, chosen = version.sources.get(name, {}).get("after", 0), chosen_for(version)
    rounds = {round_.pk: round_ for round_ in version.rounds if round_.number > after}
    items = list(Item.objects.filter(about_variable(chosen.rows[name].pk), round__in=rounds))
    hidden = {key for round_ in rounds.values() for key in hidden_keys(round_)}
    questions = still_applying(chosen, [item for item in items if item.key not in hidden])
    values: dict[str, list[Any]] = defaultdict(list)
    for _key, response, _round in latest_counted(rounds.values(), {key: key for key in questions}):
        values[response.key].append(response.value)
    items = [item for item in items if item.key in values]
    if not items:
        return []
    variable = definition_in(rounds[items[-1].round_id], items[-1])
    outliers = {frozenset(question.given): count for question, count in fits[0].dropped}
    keys = {frozenset(questions[key].given): key for key in values}
    node, published = version.network[name], published_rows(version, name)
    result = []
    for given, row in version.network.rows(name):
        if key := keys.get(pairs := frozenset(given.items())):
            follows_panel = not version.is_corrected and given not in published
            count = outliers.get(pairs, 0)
            result.append(
                answer_plot(variable, node, given, row, values[key], count, follows_panel)
            )
    return result


def published_rows(version: NetworkVersion, name: str) -> list[dict[str, str] | None]:
    """The rows that an exact figure fixed. A version from 0.1.0 did not record them."""
    return [
        each.get("given")
        for each in version.amendments
        if each["kind"] == Amendment.Kind.FIGURE and each["variable"] == name
        if not each.get("n") and None not in each.get("proportions", ())
    ]


def chosen_for(version: NetworkVersion) -> ChosenStructure:
    """The variables under the names and states that they had in this version."""
    network, rows = version.network, variables_at(version.variable_keys)
    variables = (
        Definition(
            n.name,
            Category(n.category),
            states=n.states,
            counted=n.improves,
            is_usual_care=n.is_usual_care,
        )
        for n in network.nodes
    )
    structure = Structure(tuple(variables), tuple(Link(*link) for link in network.links))
    return ChosenStructure(version.structure_outcome or Outcome(), structure, rows, scores={})
