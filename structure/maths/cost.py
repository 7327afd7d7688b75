"""What a structure will cost the panel in stage 3, and what would bring that within its time."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass

from structure.maths.graph import Link, Structure
from variables.maths.definitions import Category, Definition, Kind, usual_care_among

SECONDS_PER_QUESTION = 30


@dataclass(frozen=True)
class Cost:
    """Of a structure, or the difference between two."""

    links: int
    lost: int  # Variables left with no link.
    questions: int
    minutes: float  # For each panellist.

    def __sub__(self, other: "Cost") -> "Cost":
        return Cost(
            *(a - b for a, b in zip(vars(self).values(), vars(other).values(), strict=True))
        )


@dataclass(frozen=True)
class Sharing:
    """Each question goes to a quorum of the panel, or to all of a smaller one."""

    panel: int = 1
    quorum: int = 2
    measured: float | None = None  # Seconds for an answer, once the panel has been timed.

    @property
    def seconds(self) -> float:
        return self.measured or SECONDS_PER_QUESTION

    @property
    def askings(self) -> int:
        return min(self.quorum, self.panel)

    def minutes_each(self, questions: int) -> float:
        return questions * self.askings / self.panel * self.seconds / 60

    def questions_in(self, minutes: float) -> int:
        """For one person."""
        return max(int(minutes * 60 / self.seconds), 1)

    def capacity(self, minutes: float) -> int:
        """How many questions the panel can answer and check."""
        return self.panel * self.questions_in(minutes) // self.askings


ALONE = Sharing()


def cost_of(
    variables: Sequence[Definition], links: Collection[Link], sharing: Sharing = ALONE
) -> Cost:
    """A question for each variable, each cause changed alone, and several causes together."""
    by_name, linked = {v.name: v for v in variables}, {name for link in links for name in link}
    treatments = {v.name for v in variables if v.category is Category.TREATMENT}
    usual = treatments & {usual_care_among(variables)}
    compared = treatments - usual if usual else set()  # These follow usual care's several causes.
    causes = Counter(link.effect for link in links)
    kept = len(linked | treatments)
    alone = sum(len(asked_states(by_name[link.cause])) for link in links)
    together = sum(count > 1 and name not in compared for name, count in causes.items())
    questions = kept + alone + together
    return Cost(len(links), len(variables) - kept, questions, sharing.minutes_each(questions))


def link_costs(
    variables: Sequence[Definition], links: Collection[Link], sharing: Sharing = ALONE
) -> Callable[[Link], Cost]:
    """Gives the cost with a link minus the cost without it. Only the links at its ends matter."""
    by_name, usual = {v.name: v for v in variables}, usual_care_among(variables)
    touching = defaultdict[str, list[Link]](list)
    for link in links:
        for end in link:
            touching[end].append(link)

    def cost(link: Link) -> Cost:
        near = {link, *touching[link.cause], *touching[link.effect]}
        own = [by_name[name] for name in {usual}.union(*near) if name]
        return cost_of(own, near, sharing) - cost_of(own, near - {link}, sharing)

    return cost


def asked_states(parent: Definition) -> tuple[str, ...]:
    """Every state but the normal one; of a ranked parent, only the ends."""
    last = len(parent.states) - 1
    indices = (0, last) if parent.kind is Kind.RANKED else range(last + 1)
    return tuple(parent.states[index] for index in indices if index != parent.normal)


@dataclass(frozen=True)
class Gap:
    """A shortfall of time. More panellists, more minutes or fewer links would each cover it."""

    questions: int  # How many do not fit.
    panellists: int  # How many more are needed.
    minutes: int  # The total that each panellist would need.
    links: list[tuple[Link, int]]  # The weakest, with the questions that dropping each saves.
    states: list[tuple[str, int]]  # Variables, with the questions saved by having two states.


def gap_in(
    structure: Structure,
    scores: Mapping[Link, float | None],
    questions: int,
    sharing: Sharing,
    minutes: int,
) -> Gap | None:
    """None where every question can be asked and checked."""
    excess = questions - sharing.capacity(minutes)
    if excess <= 0:
        return None
    needed = math.ceil(questions * sharing.quorum / sharing.questions_in(minutes))
    each = math.ceil(questions * sharing.askings / sharing.panel)
    savings = [
        (v.name, (len(asked_states(v)) - 1) * sum(link.cause == v.name for link in structure.links))
        for v in structure.variables
    ]
    return Gap(
        excess,
        needed - sharing.panel,
        math.ceil(each * sharing.seconds / 60),
        _weakest(structure, scores, excess),
        sorted((saving for saving in savings if saving[1] > 0), key=lambda s: (-s[1], s[0])),
    )


def _weakest(
    structure: Structure, scores: Mapping[Link, float | None], excess: int
) -> list[tuple[Link, int]]:
    """The weakest links whose removal saves `excess` questions, or none if that cannot be done.

    Links that the team added, and those of a serious condition, are never offered.
    """
    free = [k for k in structure.links if not any(structure[name].serious for name in k)]
    kept, dropped = set(structure.links), []
    before = cost_of(structure.variables, kept).questions
    for _, link in sorted((score, k) for k in free if (score := scores.get(k)) is not None):
        kept.remove(link)
        after = cost_of(structure.variables, kept).questions
        dropped.append((link, before - after))
        excess, before = excess - (before - after), after
        if excess <= 0:
            return dropped
    return []
