"""A network for each of a panel's groups."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from bnbuild.maths.fitting.checks import answered_rows, missing_questions
from bnbuild.maths.kept import KeptTables
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from elicitation.maths.groups import may_export, shown_groups
from probabilities.maths.answers import RowAnswer
from structure.maths.graph import Structure


@dataclass(frozen=True, eq=False)
class GroupNetwork:
    group: str
    network: Network
    own: tuple[str, ...]  # The variables fitted to its answers. The rest are the whole panel's.


def group_networks(
    structure: Structure,
    whole: Network,
    answers: Sequence[RowAnswer],
    named: Sequence[str],
    rebuild: Callable[[list[RowAnswer], KeptTables], Network],
) -> Iterator[GroupNetwork]:
    """A fitted row can be little more than one answer, which an export holds too. So a round counts
    only if its export could name the groups. `named` lists the study's groups."""
    answers = _in_rounds_that_name_groups(answers, named)
    people: dict[str, dict[str, str]] = defaultdict(dict)
    for answer in answers:
        people[answer.question.variable][answer.panellist] = answer.group
    for group in named:
        theirs = [answer for answer in answers if answer.group == group]
        rows = answered_rows(structure, theirs, ())
        own = tuple(
            name
            for name in structure.order
            if group in shown_groups(people[name].values())
            and not missing_questions(structure, name, rows[name])
        )
        kept = {node.name: node.table for node in whole.nodes if node.name not in own}
        try:
            if own:
                yield GroupNetwork(group, rebuild(theirs, kept), own)
        except InputError:  # The whole panel's tables may not leave room for an exact figure.
            continue


def _in_rounds_that_name_groups(
    answers: Sequence[RowAnswer], named: Sequence[str]
) -> list[RowAnswer]:
    people: dict[int, dict[str, str]] = defaultdict(dict)
    for answer in answers:
        people[answer.round][answer.panellist] = answer.group
    rounds = {number for number, own in people.items() if may_export(own.values(), named)}
    return [answer for answer in answers if answer.round in rounds]
