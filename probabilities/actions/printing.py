"""Questions for booklets.

An export shows which questions each unnamed person answered. Were a booklet someone's online
list, printing it would name them. So booklets are planned from nothing but other booklets.
"""

from collections import defaultdict
from collections.abc import Sequence

from elicitation.models import Panellist, Round
from elicitation.rounds.stage import ACTIVE, stage_of
from probabilities.actions.assigning import assign_evenly, item_ids, pool
from probabilities.actions.lists import ask_to_replan
from probabilities.maths.answers import Question
from probabilities.models import Printed
from probabilities.queries.items import chosen_in, still_applying
from probabilities.queries.planner import Assignee, Planner, continued, in_order
from probabilities.stored import Workload


def print_lists(round_: Round, people: Sequence[Panellist], planner: Planner) -> None:
    """For those who have none. Call it with the round locked."""
    chosen = chosen_in(round_)
    questions = still_applying(chosen, round_.items.all())
    held: dict[int, set[Question]] = defaultdict(set)
    rows = Printed.objects.filter(item__round=round_)
    for person, key in rows.values_list("panellist", "item__key"):
        held[person].add(questions[key])
    if not (wanted := [person.pk for person in people if person.pk not in held]):
        return
    asked = stage_of(round_).people(round_).filter(ACTIVE).values_list("pk", flat=True)
    assignees = [
        Assignee(
            f"{person:09}",
            0 if held[person] else Workload.of(round_).budget,
            frozenset(),
            frozenset(held[person]),
            frozenset(),
        )
        for person in sorted(asked)
    ]
    if Workload.of(round_).planned and round_.number == 1:
        lists = planner.choose(round_, chosen, [], assignees)
    else:
        assigned = assign_evenly(pool(round_, chosen, planner), [], assignees, shuffled=False)
        lists = {who: in_order(chosen.structure, theirs) for who, theirs in assigned.items()}
    own = {person: continued([], lists.get(f"{person:09}", [])) for person in wanted}
    ids = item_ids(round_, chosen, set().union(*own.values()))
    Printed.objects.bulk_create(
        Printed(panellist_id=person, item_id=ids[question])
        for person in wanted
        for question in own[person]
    )
    if Workload.of(round_).planned:
        ask_to_replan(round_)
