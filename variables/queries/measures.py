"""What is compared between groups: who chose a variable's commonest list, and their ranks."""

from collections import Counter
from collections.abc import Iterator
from uuid import UUID

from elicitation.models import Round
from elicitation.rounds.queries.groups import Measure, answers_by_key
from elicitation.rounds.queries.responses import counted_people
from variables.maths.consensus import merged_into, ranks_by_variable
from variables.models import Variable
from variables.queries.answers import LEAVE_OUT
from variables.queries.results import team_decisions
from variables.queries.tally import ranking_round
from variables.wording import lists_of


def measures(round_: Round) -> Iterator[Measure]:
    tally, rows = ranking_round(round_), round_.study.variables.in_bulk()
    decisions, lists = team_decisions(rows, []), lists_of(round_.study)
    merges, people = decisions.merges, counted_people(round_)
    ranks, named = ranks_by_variable(tally, merges, decisions.declined), {str(p): p for p in people}
    abstained = {(UUID(a.panellist), merged_into(a.variable, merges)) for a in tally.abstentions}
    votes = answers_by_key(round_) if round_.format.has_votes else None
    for row in sorted(rows.values(), key=lambda row: row.name.casefold()):
        key = row.key
        if row.standing != Variable.Standing.LISTED or key not in tally.asked:
            continue
        placed = {named[who]: c for c, given in ranks.get(key, {}).items() for who in given}
        if votes is None:
            chosen = {who: LEAVE_OUT for who in people if (who, key) not in abstained} | placed
        else:
            chosen = votes[key]
        counts = Counter(chosen.values() or placed.values())
        commonest = max(lists, key=lambda category: counts[category])
        words = lists[commonest].title_in_a_sentence
        if chosen and counts[commonest]:
            shares = {who: 100.0 * (choice == commonest) for who, choice in chosen.items()}
            yield Measure(key, row.name, f"% who put it among the {words}", shares, is_mean=True)
        if places := {named[w]: float(r) for w, r in ranks.get(key, {}).get(commonest, {}).items()}:
            yield Measure(key, row.name, f"Median rank among the {words} (1 is top)", places)
