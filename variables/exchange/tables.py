"""Stage 1 as the tables of a study folder."""

from collections import defaultdict
from typing import Any

from elicitation.exchange.transfer.people import labelled
from elicitation.models import Study
from variables.files.definitions import write_variables
from variables.files.rankings import OUTSIDE, RANKINGS
from variables.files.rounds import ASKED, CANDIDATES, VOTES
from variables.maths.definitions import Category
from variables.queries.outcome import chosen_variables, names_by_key
from variables.queries.results import Standing, summarised_rounds, tidying_of
from variables.queries.tally import ranking_round


def stage_tables(study: Study) -> dict[str, str]:
    names, chosen = names_by_key(study), chosen_variables(study)
    if not names:
        return {}
    tallies = {round_.number: ranking_round(round_) for round_ in summarised_rounds(study)}
    tidying = tidying_of(study.variables.in_bulk(), list(tallies.values()))
    decided = dict.fromkeys(tidying.accepted, "accepted") | dict.fromkeys(
        tidying.declined, "declined"
    )
    forward = (
        {chosen.rows[d.name].key: d.category.value for d in chosen.definitions} if chosen else {}
    )
    candidates = (
        [name, forward.get(key), decided.get(key), names.get(tidying.merges.get(key, ""))]
        for key, name in names.items()
    )
    listed = study.variables.filter(standing=Standing.LISTED).order_by("pk")
    files = CANDIDATES.write(candidates) | (
        write_variables(chosen.definitions)
        if chosen
        else write_variables(
            (v.definition(Category.RISK) for v in listed), (v.guess for v in listed)
        )
    )
    rankings: list[list[Any]] = []
    asked: list[list[Any]] = []
    for number, tally in tallies.items():
        people: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        for placed in tally.placements:
            if placed.variable in names:
                row = (names[placed.variable], placed.category.value, placed.position)
                people[placed.panellist].append(row)
        for each in tally.abstentions:
            if each.variable in names:
                people[each.panellist].append((names[each.variable], OUTSIDE, None))
        rankings += labelled(number, people.values())
        votes, blank = tally.votes or {}, [None] * len(VOTES)
        asked += (
            [number, names[key], *votes.get(key, blank), tally.verdicts.get(key)]
            for key in names
            if key in tally.asked
        )
    if tallies:
        files |= RANKINGS.write(rankings) | ASKED.write(asked)
    return files
