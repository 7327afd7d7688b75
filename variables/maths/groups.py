"""One group's view of the variables, from a study folder's rankings."""

from collections.abc import Iterable
from dataclasses import replace

from elicitation.maths.groups import Group
from variables.maths.consensus import (
    RankingRound,
    TeamDecisions,
    VariableConsensus,
    merged_into,
    summarise_variables,
)


def summarise_group(
    rounds: Iterable[RankingRound], decisions: TeamDecisions, group: Group
) -> dict[str, VariableConsensus]:
    """Without workshops, whose votes are totals, or any variable that too few could judge."""
    own, withheld = [], set()
    for round_ in rounds:
        placed = {
            (p.panellist, merged_into(p.variable, decisions.merges)) for p in round_.placements
        }
        outside = {
            (a.panellist, merged_into(a.variable, decisions.merges)) for a in round_.abstentions
        } - placed
        people = {who for who, _variable in placed | outside}
        if round_.votes is not None or not group.is_shown(people):
            continue
        withheld |= {
            variable
            for _who, variable in outside
            if not group.is_shown(who for who in people if (who, variable) not in outside)
        }
        placements = [each for each in round_.placements if group.has(each.panellist)]
        abstentions = [each for each in round_.abstentions if group.has(each.panellist)]
        own.append(replace(round_, placements=placements, abstentions=abstentions, submitted=None))
    results = summarise_variables(own, decisions)
    return {variable: found for variable, found in results.items() if variable not in withheld}
