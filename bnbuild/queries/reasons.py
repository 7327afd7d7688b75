"""Why a version's variables, links and probabilities are as they are."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from bnbuild.files.dictionary import Reasons
from bnbuild.maths.inference.intervals import ENDS
from bnbuild.models import Amendment, NetworkVersion
from bnbuild.queries.answers import chosen_for
from elicitation.models import Item
from elicitation.rounds.queries.responses import comments_by_key
from probabilities.handover import still_applying
from probabilities.maths.feedback import FittedShare
from probabilities.stored import ProbabilitiesSnapshot, QuestionResult, about_variable
from structure.handover import LinkReasons, link_grounds, reasons_for_links, round_title
from structure.maths.graph import Link
from variables.handover import Variable


def variables_of(version: NetworkVersion) -> dict[str, Variable]:
    """The study's variables, by the names that they had in it. An imported one goes by name."""
    rows = version.study.variables.in_bulk()
    by_name, found = {row.name: row for row in rows.values()}, {}
    for name in version.network.names:
        pk, is_the_studys, _rest = version.variable_keys.get(name, "").partition(".")
        if row := rows.get(int(pk)) if is_the_studys else by_name.get(name):
            found[name] = row
    return found


def reasons_of(version: NetworkVersion) -> Reasons:
    """Today's rationales and references, which are no part of a version and need no rebuild."""
    rows, links = variables_of(version), link_grounds(version.study)
    then = {row.name: name for name, row in rows.items()}
    named = {Link(then.get(a, ""), then.get(b, "")): why for (a, b), why in links.items()}
    return Reasons(
        {name: row.grounds for name, row in rows.items() if row.grounds.texts},
        {link: why for link, why in named.items() if link in version.network.links},
    )


def links_of(version: NetworkVersion) -> dict[Link, LinkReasons]:
    links = [Link(*pair) for pair in version.network.links]
    return reasons_for_links(version.study, variables_of(version), links)


def row_figures(version: NetworkVersion, name: str, row: int) -> list[FittedShare]:
    """For each state. Rows are numbered as `Network.rows` gives them."""
    node, draws = version.network[name], version.table_draws()
    shares = 100 * node.table.reshape(-1, len(node.states))[row]
    ends: Any = ()
    if draws:
        own = draws[name].reshape(-1, len(node.states), draws[name].shape[-1])[row]
        ends = 100 * np.quantile(own, ENDS, axis=-1)
    figures = np.column_stack([shares, *ends]).tolist()
    return [FittedShare(state, *each) for state, each in zip(node.states, figures, strict=True)]


@dataclass(frozen=True)
class Asked:
    """What the panel said, from the rounds' frozen results. Each entry has its round's title."""

    rounds: list[tuple[str, QuestionResult]]
    comments: list[tuple[str, str]]


def asked_in_rounds(version: NetworkVersion, name: str, given: Mapping[str, str] | None) -> Asked:
    """About one row or, with None, about every row."""
    built, asked = version.elicited, Asked([], [])
    if not built.rounds or name not in built.network.names:
        return asked
    chosen = chosen_for(built)
    items = Item.objects.filter(about_variable(chosen.rows[name].pk), round__in=built.round_ids)
    questions = still_applying(chosen, items).items()
    keys = {key for key, question in questions if given in (None, dict(question.given))}
    rounds = built.study.rounds.filter(pk__in=built.round_ids, snapshot__isnull=False)
    for round_ in rounds.order_by("number"):
        title, comments = round_title(round_), comments_by_key(round_)
        for result in ProbabilitiesSnapshot.of(round_).questions:
            if result.key in keys:
                asked.rounds.append((title, result))
                asked.comments.extend((title, text) for text in comments.get(result.key, ()))
    return asked


def figures_about(version: NetworkVersion, name: str) -> list[dict[str, Any]]:
    """The published figures in it that name the variable, on either side."""
    return [
        each
        for each in version.elicited.amendments
        if each["kind"] == Amendment.Kind.FIGURE
        and name in (each["variable"], *(each.get("given") or ()))
    ]
