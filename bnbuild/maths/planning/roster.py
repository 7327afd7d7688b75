"""Who can be asked what, and who is given each question."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from elicitation.maths.groups import NO_GROUP
from probabilities.maths.answers import Question, RowAnswer

USUAL_RUN = 3  # Questions on a variable: a change of topic takes time, and one person may err.


@dataclass(frozen=True)
class Respondent:
    """Answered and held questions use up the budget. Declined ones do not."""

    id: str  # As in `Answer.panellist`.
    budget: int  # Questions in all.
    outside: Collection[str] = ()  # Variables outside their expertise.
    held: Collection[Question] = ()  # Assigned and not yet answered.
    declined: Collection[Question] = ()
    group: str = NO_GROUP


class Roster:
    """Hands out questions, one at a time, within each person's `room`.

    Its arrays have an entry for each person, or else for each group.
    """

    def __init__(self, people: Sequence[Respondent], answers: Iterable[RowAnswer]) -> None:
        self.people, count = list(people), len(people)
        self.given: dict[str, list[Question]] = {person.id: [] for person in people}
        self.pending: Counter[Question] = Counter()
        self.askings: Counter[Question] = Counter()  # Answered, held or given.
        self.asked_about: defaultdict[str, set[str]] = defaultdict(set)  # People, by variable.
        self._places = {person.id: place for place, person in enumerate(people)}
        _, self._groups, self._sizes = np.unique(
            [person.group for person in people], return_inverse=True, return_counts=True
        )
        # By question or by variable.
        self._is_closed: defaultdict[Question | str, np.ndarray]
        self._is_closed = defaultdict(partial(np.zeros, count, bool))
        self._in_group: defaultdict[Question | str, np.ndarray]
        self._in_group = defaultdict(partial(np.zeros, len(self._sizes)))
        # By variable.
        self._is_new: defaultdict[str, np.ndarray] = defaultdict(partial(np.ones, count, bool))
        self._runs: defaultdict[str, np.ndarray] = defaultdict(partial(np.zeros, count, int))
        seen = defaultdict(set)
        for answer in answers:
            seen[answer.panellist].add(answer.question)
            self._count(answer.panellist, answer.question)
        self.room = np.zeros(count, int)
        for place, person in enumerate(people):
            held = set(person.held) - seen[person.id] - set(person.declined)
            self.pending.update(held)
            for question in held:
                self._count(person.id, question)
            self.room[place] = max(person.budget - len(seen[person.id]) - len(held), 0)
            for closed in list[Question | str]([*person.declined, *person.outside]):
                self._is_closed[closed][place] = True

    def limit(self, most: Mapping[str, int]) -> None:
        self.room = np.minimum(self.room, [max(most[person.id], 0) for person in self.people])

    def can_give(self, question: Question) -> bool:
        return bool(self._is_free(question).any())

    def give(self, question: Question, *, to_newcomer: bool = False) -> bool:
        """Within the group that has had least of it: to someone with a short run on that
        variable, or else to whoever has had least of the variable."""
        variable, is_free = question.variable, self._is_free(question)
        runs, is_new = self._runs[variable], self._is_new[variable]
        if to_newcomer:
            is_free &= is_new
        same, related = (
            (self._in_group[asked] / self._sizes)[self._groups] for asked in (question, variable)
        )
        is_short = (runs > 0) & (runs < USUAL_RUN)
        least_first = ~is_free, same, ~is_short, related, runs, ~is_new, -self.room
        place = np.lexsort(least_first[::-1])[0]
        if not is_free[place]:
            return False
        name = self.people[place].id
        self.given[name].append(question)
        self.room[place] -= 1
        runs[place] += 1
        self._count(name, question)
        return True

    def _is_free(self, question: Question) -> np.ndarray:
        return (self.room > 0) & ~(self._is_closed[question] | self._is_closed[question.variable])

    def _count(self, name: str, question: Question) -> None:
        self.askings[question] += 1
        self.asked_about[question.variable].add(name)
        if (place := self._places.get(name)) is not None:
            self._is_closed[question][place], self._is_new[question.variable][place] = True, False
            self._in_group[question][self._groups[place]] += 1
            self._in_group[question.variable][self._groups[place]] += 1
