"""The study's published figures, beside what its current network implies."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from bnbuild.maths.characteristics import Quantity, abnormal_states, characteristics, implied
from bnbuild.maths.fitting.comparison import far_figures
from bnbuild.maths.fitting.known import PublishedFigure
from bnbuild.maths.network import Node
from bnbuild.models import Amendment, NetworkVersion
from bnbuild.queries.amendments import meanings, names_by_key
from bnbuild.stored import AmendmentPayload, with_tables
from elicitation.models import Study
from probabilities.maths.answers import Question
from structure.handover import ChosenStructure
from structure.maths.graph import Link, Structure
from variables.maths.definitions import Category, Definition


@dataclass(frozen=True)
class Reading:
    """One probability, in percentages. Each is None where there is nothing to read it from."""

    quantity: Quantity
    state: str
    before: float | None  # In the network, without published figures.
    after: float | None  # With them.
    published: tuple[float, ...]
    name: str = ""
    finding: str = ""

    @property
    def now(self) -> float | None:
        return self.before if self.after is None else self.after


@dataclass(frozen=True)
class Entry:
    amendment: Amendment
    figure: PublishedFigure
    readings: list[Reading]
    is_used: bool  # By the current network.
    conflict: bool


def figures_of(study: Study, chosen: ChosenStructure) -> dict[Amendment, PublishedFigure]:
    applying = meanings(study.amendments.all(), chosen).items()
    return {each: meaning for each, meaning in applying if isinstance(meaning, PublishedFigure)}


def typed_percents(
    structure: Structure, amendment: Amendment, figure: PublishedFigure
) -> dict[int, float]:
    """By the place of a state: those that were typed, or else any but the normal one."""
    abnormal = abnormal_states(structure[figure.question.variable])
    wanted = AmendmentPayload.read(amendment.payload).typed or (
        figure.stated if None in figure.proportions else abnormal
    )
    return {state: 100 * figure.stated[state] for state in wanted if state in figure.stated}


class Literature:
    """Questions go by the study's names today, which a version may not have had."""

    def __init__(
        self, study: Study, chosen: ChosenStructure | None, version: NetworkVersion | None
    ) -> None:
        self.version = version = version and version.elicited
        self.figures = figures_of(study, chosen) if chosen else {}
        nodes = {node.name: node for node in version.network.nodes} if version else {}
        self.structure = chosen.structure if chosen else _structure_of(list(nodes.values()))
        # A key finds a renamed variable, and a name finds an imported one.
        self.nodes = {
            v.name: nodes[v.name]
            for v in self.structure.variables
            if v.name in nodes and nodes[v.name].states == v.states
        }
        if chosen and version:
            today = names_by_key(chosen)
            keys = version.variable_keys.items()
            self.nodes |= {today[key]: nodes[name] for name, key in keys if key in today}
        frozen = version.amendments if version else []
        self.used = [each for each in frozen if each["kind"] == Amendment.Kind.FIGURE]

    def entries(self) -> list[Entry]:
        """Conflicts first."""
        records = {each: self._record_of(figure) for each, figure in self.figures.items()}
        conflicts = self._conflicts(f for each, f in self.figures.items() if not records[each])
        read = self._reader(figure.question for figure in self.figures.values())
        entries = []
        for each, figure in self.figures.items():
            readings = [
                read(Quantity(figure.question, state), (percent,))
                for state, percent in typed_percents(self.structure, each, figure).items()
            ]
            record = records[each]
            conflict = bool(record.get("conflict")) if record else figure in conflicts
            entries.append(Entry(each, figure, readings, bool(record), conflict))
        return sorted(entries, key=lambda entry: not entry.conflict)

    def by_target(self) -> dict[str, list[Reading]]:
        targets = (v.name for v in self.structure.variables if v.category is Category.JUDGEMENT)
        wanted = {t: [*characteristics(self.structure, t)] for t in sorted(targets, key=str.lower)}
        read = self._reader(each.quantity.question for own in wanted.values() for each in own)
        return {
            target: [
                replace(read(quantity, self._published(quantity)), name=name, finding=finding)
                for name, quantity, finding in own
            ]
            for target, own in wanted.items()
        }

    def _published(self, quantity: Quantity) -> tuple[float, ...]:
        shares = (
            figure.proportions[quantity.state]
            for figure in self.figures.values()
            if figure.question == quantity.question
        )
        return tuple(100 * share for share in shares if share is not None)

    def _reader(
        self, questions: Iterable[Question]
    ) -> Callable[[Quantity, tuple[float, ...]], Reading]:
        then = {question: self._as_it_was(question) for question in questions}
        asked = [question for question in then.values() if question]
        built = implied(self.version.network, asked) if self.version else {}
        before, after = (self._unaided(asked), built) if self.used else (built, {})

        def read(quantity: Quantity, published: tuple[float, ...]) -> Reading:
            question, state = quantity
            key = then[question]
            old, new = (row[key][state] if key in row else None for row in (before, after))
            name = self.structure[question.variable].states[state]
            return Reading(quantity, name, old, new, published)

        return read

    def _unaided(self, questions: Sequence[Question]) -> dict[Question, list[float]]:
        if not (self.version and (tables := self.version.unaided_tables)):
            return {}
        return implied(with_tables(self.version.network, tables), questions)

    def _as_it_was(self, question: Question) -> Question | None:
        """None if the version lacks any of its variables."""
        if not self.nodes.keys() >= {question.variable, *dict(question.given)}:
            return None
        given = (
            (self.nodes[name].name, self.nodes[name].states[self.structure[name].states.index(s)])
            for name, s in question.given
        )
        return Question(self.nodes[question.variable].name, tuple(sorted(given)))

    def _record_of(self, figure: PublishedFigure) -> dict[str, Any] | None:
        """What the version froze of it. An older version has only its place and citation."""
        if (question := self._as_it_was(figure.question)) is None:
            return None
        wanted = {
            "variable": question.variable,
            "given": dict(question.given),
            "note": figure.citation,
            "n": figure.n,
            "same_population": figure.same_population,
            "proportions": list(figure.proportions),
        }
        alike = (
            r for r in self.used if all(r.get(k, value) == value for k, value in wanted.items())
        )
        return next(alike, None)

    def _conflicts(self, unused: Iterable[PublishedFigure]) -> set[PublishedFigure]:
        """Those far from the network as it stands, so that a slip shows before the next build."""
        then = {f: replace(f, question=q) for f in unused if (q := self._as_it_was(f.question))}
        if not (then and self.version):
            return set()
        found = far_figures(list(then.values()), self.version.network, self.version.uncertainty)
        return {figure for figure, is_far in zip(then, found, strict=True) if is_far}


def _structure_of(nodes: Sequence[Node]) -> Structure:
    """A variable whose role nobody has confirmed is neither a target nor a finding."""
    variables = (
        Definition(n.name, Category(n.category or Category.RISK), states=n.states, normal=n.normal)
        for n in nodes
    )
    return Structure(tuple(variables), tuple(Link(p, n.name) for n in nodes for p in n.parents))
