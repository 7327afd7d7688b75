"""How far a network's headline probabilities move when any one panellist is left out."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from bnbuild.maths.inference import Engine, query
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from probabilities.maths.answers import RowAnswer
from variables.maths.definitions import TARGETS


@dataclass(frozen=True)
class Ranges:
    people: int
    rebuilt: int  # Without some people, a table has too few answers to be built.
    rows: list[tuple[str, str, float, float | None, float | None]]  # In percent: all, least, most.


def headlines(network: Network) -> dict[tuple[str, str], float]:
    """Before any finding: each judgement factor and treatment, or else every variable."""
    wanted = [n for n in network.nodes if n.category in TARGETS]
    nodes = wanted or network.nodes
    chances = query(Engine(network), {}, [node.name for node in nodes])
    return {
        (node.name, state): 100 * chances[node.name][state]
        for node in nodes
        for place, state in enumerate(node.states)
        if place != node.normal
    }


def ranges(
    network: Network,
    answers: Sequence[RowAnswer],
    rebuild: Callable[[list[RowAnswer]], Network],
    smallest_group: int,
    progress: Callable[[int, int], None],
) -> Ranges:
    """A range is withheld where its ends would rest on too few people to hide one."""
    people, others = sorted({answer.panellist for answer in answers}), []
    for done, person in enumerate(people if len(people) > smallest_group else []):
        progress(done, len(people))
        try:
            others.append(headlines(rebuild([a for a in answers if a.panellist != person])))
        except InputError:
            continue
    rows = []
    for (name, state), whole in headlines(network).items():
        answered = {a.panellist for a in answers if a.question.variable == name}
        figures = [other[name, state] for other in others if len(answered) > smallest_group]
        rows.append((name, state, whole, min(figures, default=None), max(figures, default=None)))
    return Ranges(len(people), len(others), rows)
