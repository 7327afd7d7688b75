"""Who can be asked what, and who is given each question."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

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
    """Hands out questions, one at a time, within each person's `room`."""

    def __init__(self, people: Sequence[Respondent], answers: Iterable[RowAnswer]) -> None:
        self.people = list(people)
        self.given: dict[str, list[Question]] = {person.id: [] for person in people}
        self.pending: Counter[Question] = Counter()
        self.askings: Counter[Question] = Counter()  # Answered, held or given.
        self.asked_about: defaultdict[str, set[str]] = defaultdict(set)  # People, by variable.
        self.room: dict[str, int] = {}
        self._seen: defaultdict[str, set[Question]] = defaultdict(set)
        self._runs: Counter[tuple[str, str]] = Counter()
        self._groups = {person.id: person.group for person in people}
        self._sizes = Counter(self._groups.values())
        # By group, and then by question or by variable.
        self._in_group: Counter[tuple[str | None, Question | str]] = Counter()
        for answer in answers:
            self._count(answer.panellist, answer.question)
        for person in people:
            seen = self._seen[person.id]
            for question in set(person.held) - seen - set(person.declined):
                self.pending[question] += 1
                self._count(person.id, question)
            self.room[person.id] = max(person.budget - len(seen), 0)
            seen.update(person.declined)

    def limit(self, most: Mapping[str, int]) -> None:
        self.room = {name: max(min(room, most[name]), 0) for name, room in self.room.items()}

    def free_for(self, question: Question) -> list[str]:
        return [
            person.id
            for person in self.people
            if self.room[person.id]
            and question.variable not in person.outside
            and question not in self._seen[person.id]
        ]

    def give(self, question: Question, *, to_newcomer: bool = False) -> bool:
        """Within the group that has had least of it: to someone with a short run on that
        variable, or else to whoever has had least of the variable."""
        variable, free = question.variable, self.free_for(question)
        if to_newcomer:
            free = [name for name in free if name not in self.asked_about[variable]]
        if not free:
            return False

        def preference(name: str) -> tuple[float, bool, float, int, bool, int]:
            run, is_new = self._runs[name, variable], name not in self.asked_about[variable]
            same, related = self._per_member(name, question), self._per_member(name, variable)
            return -same, 0 < run < USUAL_RUN, -related, -run, is_new, self.room[name]

        name = max(free, key=preference)
        self.given[name].append(question)
        self.room[name] -= 1
        self._runs[name, variable] += 1
        self._count(name, question)
        return True

    def _per_member(self, name: str, asked: Question | str) -> float:
        """How often this person's group has been asked a question, or about a variable."""
        group = self._groups[name]
        return self._in_group[group, asked] / self._sizes[group]

    def _count(self, name: str, question: Question) -> None:
        self._seen[name].add(question)
        self.askings[question] += 1
        group = self._groups.get(name)
        self._in_group.update([(group, question), (group, question.variable)])
        self.asked_about[question.variable].add(name)
