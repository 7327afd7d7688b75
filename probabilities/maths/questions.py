"""The questions that a structure needs."""

from collections.abc import Iterable, Mapping
from itertools import combinations

from probabilities.maths.answers import Question
from structure.maths.cost import asked_states
from structure.maths.graph import Structure
from variables.maths.definitions import Category, Definition


def core_questions(structure: Structure) -> tuple[Question, ...]:
    """A variable's questions stay together. Usual care comes before the other treatments."""

    def place(variable: Definition) -> tuple[int, bool, str]:
        category = list(Category).index(variable.category)
        return category, variable.name != structure.usual_care, variable.name

    return tuple(
        question
        for variable in sorted(structure.variables, key=place)
        for question in (
            *determining_questions(structure, variable.name),
            *several_cause_questions(structure, variable.name),
        )
    )


def determining_questions(structure: Structure, name: str) -> tuple[Question, ...]:
    """The reference row, then each of the variable's own parents changed alone."""
    changes = [
        {parent: state}
        for parent in structure.own_parents(name)
        for state in asked_states(structure[parent])
    ]
    rows = [_presentation(structure, name), *changes]
    return tuple(question_with(structure, name, row) for row in rows)


def several_cause_questions(structure: Structure, name: str) -> tuple[Question, ...]:
    """One row with the two causes likeliest to be seen together, where there are two."""
    if structure.baseline_of(name) or len(structure.parents(name)) < 2:
        return ()

    def implausibility(pair: tuple[str, str]) -> tuple[int, int, bool]:
        first, second = ({parent, *structure.parents(parent)} for parent in pair)
        return (
            sum(structure[parent].serious for parent in pair),
            sum(structure[parent].category is Category.JUDGEMENT for parent in pair),
            first.isdisjoint(second),
        )

    pair = min(combinations(structure.parents(name), 2), key=implausibility)
    changed = {parent: asked_states(structure[parent])[-1] for parent in pair}
    return (question_with(structure, name, changed),)


def question_with(structure: Structure, name: str, changed: Mapping[str, str]) -> Question:
    """The question whose parents are all normal, but for those in `changed`."""
    parents = (structure[parent] for parent in structure.parents(name))
    return Question(name, tuple((p.name, changed.get(p.name, p.states[p.normal])) for p in parents))


def usual_care_question(structure: Structure, question: Question) -> Question | None:
    """Usual care for the same patients, to show beside a question on another treatment."""
    baseline = structure.baseline_of(question.variable)
    return question_with(structure, baseline, dict(question.given)) if baseline else None


def describe(question: Question) -> str:
    """A question as messages name it."""
    return row_name(question.variable, question.given)


def row_name(variable: str, given: Iterable[tuple[str, str]]) -> str:
    """A row of a variable's table as messages name it."""
    condition = ", ".join(f"{parent} = {state}" for parent, state in given)
    return f"“{variable}” given {condition}" if condition else f"“{variable}”"


def _presentation(structure: Structure, name: str) -> dict[str, str]:
    """Nobody treats a patient with nothing wrong, so a treatment is asked with one condition.

    A serious condition has its own pathway, and would draw "I would never offer this".
    """
    for parent in map(structure.__getitem__, structure.parents(name)):
        inherited = parent.name not in structure.own_parents(name)
        if inherited and parent.category is Category.JUDGEMENT and not parent.serious:
            return {parent.name: asked_states(parent)[-1]}
    return {}
