"""Choosing the next questions for the panel, and the published figures worth looking up."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence

import numpy as np

from bnbuild.maths.fitting.checks import answered_rows, missing_questions, untold_parents
from bnbuild.maths.fitting.design import Row, question_of, row_of
from bnbuild.maths.fitting.known import PublishedFigure, exact_rows, whole_rows
from bnbuild.maths.fitting.model import fit
from bnbuild.maths.kept import NONE_KEPT, KeptTables
from bnbuild.maths.planning.gain import Worth, weigh
from bnbuild.maths.planning.roster import Respondent, Roster
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import Question, RowAnswer
from structure.maths.graph import Structure

FIRST_BATCH, LATER_BATCH = 0.22, 0.26  # Of a budget, so that four batches spend it.
BLIND_ROWS, BLIND_ANSWERS = 10, 3
PASSES = 4  # A rough fit is enough to choose by.
MOST_IN_A_ROW = 8
TARGETS_SHARE = 0.4  # Panels overrate conditions apart from findings, so both kinds are needed.


def plan_batch(
    structure: Structure,
    answers: Iterable[RowAnswer],
    people: Sequence[Respondent],
    settings: MethodSettings,
    *,
    seed: int,
    final: bool = False,
    targets: Sequence[str] | None = None,
    observed: Collection[str] | None = None,
    figures: Sequence[PublishedFigure] = (),
    kept: KeptTables = NONE_KEPT,
) -> dict[str, list[Question]]:
    """Each person's further questions, by id, in the order to ask them. Held ones are not repeated.

    Every batch first asks what a build still needs. It then spends a part of each budget or, if
    `final`, all that is left. `targets` are by default the judgement factors and treatments, and
    `observed` all the rest. A `kept` table is not asked, but says which patients exist.
    """
    answers = list(answers)
    roster = Roster(sorted(people, key=lambda person: person.id), answers)
    if not roster.room.any() or set(structure.order) <= set(kept):
        return roster.given
    pending = defaultdict(list)
    for question in sorted(roster.pending.elements()):
        pending[question.variable].append(row_of(structure, question))
    model = fit(structure, answers, settings, figures, PASSES, kept)
    worths = weigh(structure, model, pending, np.random.default_rng(seed), targets, observed)
    known = answered_rows(structure, answers, exact_rows(structure, figures))
    batch = _Batch(structure, roster, worths, {n: {*known[n], *pending[n]} for n in worths})
    batch.cover(settings.probability_quorum)
    if final and len(answers) >= roster.room.sum():  # No later plan may follow.
        batch.insure(known)
    blind = sorted(
        {
            f.question
            for f in whole_rows(structure, figures)
            if f.same_population and f.question.variable in worths
        }
    )
    for question in blind[:: math.ceil(len(blind) / BLIND_ROWS) or 1]:
        for _ in range(BLIND_ANSWERS - roster.askings[question]):
            roster.give(question)
    if not final:
        share = LATER_BATCH if answers else FIRST_BATCH
        roster.limit({p.id: math.ceil(share * p.budget) - len(roster.given[p.id]) for p in people})
    batch.spend()
    return {name: _in_order(structure, own) for name, own in roster.given.items()}


class _Batch:
    def __init__(
        self,
        structure: Structure,
        roster: Roster,
        worths: dict[str, Worth],
        rows: dict[str, set[Row]],
    ) -> None:
        """`rows` are those that have, or will have, an answer."""
        self.structure, self.roster, self.worths, self.rows = structure, roster, worths, rows

    def cover(self, quorum: int) -> None:
        """An answer for every link, then enough people for every variable to check one another."""
        experts = {n: sum(n not in p.outside for p in self.roster.people) for n in self.worths}
        # Variables that few can answer go first, before those few are full.
        names = sorted(self.worths, key=lambda n: (experts[n], -self.worths[n].gains().max(), n))
        for name in names:
            while missing := missing_questions(self.structure, name, sorted(self.rows[name])):
                _, best = self._best(name, self._mending(name))
                if not any(self._give(question) for question in [*filter(None, [best]), *missing]):
                    break
        for count in range(2, quorum + 1):
            for name in names:
                if 0 < len(self.roster.asked_about[name]) < count:
                    _, best = self._best(name, self.worths[name].is_askable)
                    if best:
                        self._give(best, to_newcomer=True)

    def insure(self, answered: Mapping[str, Collection[Row]]) -> None:
        """A second person for each question without which a table could not be built."""
        for name, rows in self.rows.items():
            for row in sorted(rows.difference(answered[name])):
                question = question_of(self.structure, name, row)
                is_needed = missing_questions(self.structure, name, sorted(rows - {row}))
                if is_needed and self.roster.askings[question] < 2:
                    self._give(question)

    def spend(self) -> None:
        offers = {name: self._best(name, worth.is_askable) for name, worth in self.worths.items()}
        while self.roster.room.any():
            name = max(offers, key=lambda name: offers[name][0])
            if (question := offers[name][1]) is None:
                break
            self._give(question)
            offers[name] = self._best(name, self.worths[name].is_askable)

    def _mending(self, name: str) -> np.ndarray:
        """The rows that would bring the table nearer to being built."""
        worth, rows = self.worths[name], self.rows[name]
        if self.structure[name].model == "table":
            return np.array([row not in rows for row in worth.rows])
        if not rows:
            return worth.is_askable
        axes = untold_parents(self.structure, name, rows)
        differs = worth.table.design.array(worth.rows)[:, axes] != np.array(min(rows), int)[axes]
        return worth.is_askable & differs.any(axis=1)

    def _best(self, name: str, allowed: np.ndarray) -> tuple[float, Question | None]:
        worth = self.worths[name]
        gains, order = worth.gains(), np.flatnonzero(allowed)
        for place in order[np.argsort(-gains[order], kind="stable")].tolist():
            if self.roster.can_give(question := worth.question(place)):
                return float(gains[place]), question
        return -math.inf, None

    def _give(self, question: Question, *, to_newcomer: bool = False) -> bool:
        if is_given := self.roster.give(question, to_newcomer=to_newcomer):
            row = row_of(self.structure, question)
            self.worths[question.variable].expect(row)
            self.rows[question.variable].add(row)
        return is_given


def _in_order(structure: Structure, questions: Sequence[Question]) -> list[Question]:
    """A variable's questions stay together, simplest first. A long run goes on after the rest."""

    def causes(question: Question) -> int:
        return sum(state != structure[p].states[structure[p].normal] for p, state in question.given)

    by_variable = defaultdict(list)
    for question in questions:
        by_variable[question.variable].append(question)
    places = {
        question: (number // MOST_IN_A_ROW, place, number)
        for place, own in enumerate(by_variable.values())
        for number, question in enumerate(sorted(own, key=lambda q: (causes(q), q)))
    }
    return sorted(questions, key=places.__getitem__)


def suggest_figures(
    structure: Structure,
    answers: Iterable[RowAnswer],
    settings: MethodSettings,
    figures: Sequence[PublishedFigure],
    count: int = 10,
    kept: KeptTables = NONE_KEPT,
) -> list[Question]:
    """One row a variable, with at most one cause, as papers report them. The best comes first."""
    model = fit(structure, answers, settings, figures, PASSES, kept)
    offers: dict[bool, list[tuple[float, Question]]] = {True: [], False: []}
    for worth in weigh(structure, model, {}, np.random.default_rng(0)).values():
        table, gains = worth.table, worth.gains()
        allowed = worth.is_askable & (table.causes(table.design.array(worth.rows)) < 2)
        if allowed.any() and not table.published:
            place = int(np.where(allowed, gains, -np.inf).argmax())
            offers[table.is_target].append((-gains[place], worth.question(place)))
    most = max(round(TARGETS_SHARE * count), count - len(offers[False]))
    chosen = sorted(offers[True])[:most]
    chosen += sorted(offers[False])[: count - len(chosen)]
    return [question for _, question in sorted(chosen)]
