"""The questions that a structure needs, and how each is put to a clinician."""

import re
from collections.abc import Iterable, Mapping
from itertools import combinations

from probabilities.maths.answers import Question
from probabilities.maths.values import names_a_scale
from structure.maths.cost import asked_states
from structure.maths.graph import Structure
from variables.maths.definitions import Category, Definition, Kind
from variables.maths.states import counted_state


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


def opening(population: str, *, described: bool) -> str:
    return f"Think of 100 {population.strip().rstrip('.')}" + (", who all:" if described else ".")


def assume(cases: str) -> str:
    """`cases` is the study's word for them, which may be blank."""
    return f"In other ways, they are the usual mix of such {cases or 'patients'}."


def phrase(variable: Definition, state: int) -> str:
    """Completes "patients who …"."""
    if variable.phrases and variable.phrases[state]:
        return variable.phrases[state]
    if {name.casefold() for name in variable.states} == {"no", "yes"}:
        verb = "have" if variable.states[state].casefold() == "yes" else "do not have"
        return f"{verb} “{variable.name}”"
    return f"have “{variable.name}: {variable.states[state]}”"


def ask(variable: Definition, improvement: str) -> str:
    """For an answer in shares."""
    if variable.category is Category.TREATMENT:
        meaning = f" ({improvement.strip().rstrip('.')})" if improvement else ""
        return f"If all were given “{variable.name}”, how many of them would improve{meaning}?"
    if variable.kind is Kind.BINARY:
        return f"How many of them {phrase(variable, counted_state(variable))}?"
    return f"For “{variable.name}”, how many of them are in each group?"


def ask_range(variable: Definition) -> str:
    return (
        f"What is their most likely “{variable.name}”, "
        f"and what range holds 8 in 10 of them? The scale is {scale(variable)}."
    )


def scale(variable: Definition) -> str:
    if cuts := variable.cut_points:
        ends = [f"{end:.12g}" for end in (min(cuts), max(cuts))]
        if not names_a_scale(variable.unit):
            return f"{ends[0]} to {ends[1]} {variable.unit}".strip()
        if {end.lstrip("-") for end in ends} <= set(re.findall(r"\d+(?:\.\d+)?", variable.unit)):
            return variable.unit
        return f"{variable.unit}, and answers go from {ends[0]} to {ends[1]}"
    return f"from 0, {variable.states[0]}, to 100, {variable.states[-1]}"


def label(structure: Structure, question: Question) -> str:
    """Short enough for a list: it names only what is not normal."""
    changed = [
        f"{parent}: {state}"
        for parent, state in question.given
        if structure[parent].states.index(state) != structure[parent].normal
    ]
    if not question.given:
        return question.variable
    return f"{question.variable} ({'; '.join(changed) or 'reference group'})"


def question_text(
    structure: Structure,
    question: Question,
    population: str,
    improvement: str = "",
    cases: str = "",
) -> str:
    """The whole question as plain text, in the page's words."""
    variable = structure[question.variable]
    bullets = [
        f"- {phrase(structure[parent], structure[parent].states.index(state))}"
        for parent, state in question.given
    ]
    return "\n".join(
        [
            opening(population, described=bool(bullets)),
            *([*bullets, assume(cases)] if bullets else []),
            ask_range(variable) if variable.kind is Kind.RANKED else ask(variable, improvement),
        ]
    )
