"""The rows that a version's tables were worked out from."""

from dataclasses import replace

import numpy as np

from bnbuild.models import NetworkVersion
from bnbuild.queries.answers import chosen_for, published_rows
from bnbuild.stored import fits_from_json
from elicitation.models import Item
from probabilities.handover import still_applying
from probabilities.maths.answers import Question
from structure.maths.graph import Link, Structure
from structure.stored import StructureOutcome
from variables.maths.definitions import Kind


def asked_rows(version: NetworkVersion) -> tuple[Structure | None, list[Question]]:
    """The structure that was fitted, and its rows that were asked or fixed by a published figure.

    A table that was imported, kept or changed after the fit has none.
    """
    built, network = version.elicited, version.network
    if (outcome := built.structure_outcome) is None or built.network.names != network.names:
        return None, []
    chosen, rounds = chosen_for(built), {round_.pk: round_.number for round_ in built.rounds}
    fitted = {
        fit.variable
        for fit in fits_from_json(built.fits)
        if np.array_equal(built.network[fit.variable].table, network[fit.variable].table)
    }
    items = list(Item.objects.filter(round__in=rounds))
    questions = still_applying(chosen, items)
    asked = {
        question
        for item in items
        if (question := questions.get(item.key)) and question.variable in fitted
        if rounds[item.round_id] > built.sources.get(question.variable, {}).get("after", 0)
    }
    for name in fitted:
        parents = network[name].parents
        rows = (row for row in published_rows(built, name) if row is not None)
        whole = (row for row in rows if row.keys() == set(parents))
        asked.update(Question(name, tuple((p, row[p]) for p in parents)) for row in whole)
    # The network also has the links that each treatment inherits, which give it no effect.
    own = {(link.cause, link.effect) for link in StructureOutcome.of(outcome).links}
    links = (
        Link(cause, effect)
        for cause, effect in built.network.links
        if (chosen.rows[cause].pk, chosen.rows[effect].pk) in own
        or not chosen.structure.baseline_of(effect)
    )
    variables = (
        replace(each, kind=Kind(chosen.rows[each.name].kind), normal=network[each.name].normal)
        for each in chosen.structure.variables
    )
    structure = Structure(tuple(variables), tuple(links))
    return structure, sorted(
        q for q in asked if structure.parents(q.variable) == network[q.variable].parents
    )
