"""A question in a clinician's words: a count among 100 patients whom they can picture."""

import re

from probabilities.maths.answers import Question
from probabilities.maths.values import counted_state, names_a_scale
from structure.maths.graph import Structure
from variables.maths.definitions import Category, Definition, Kind

ASSUME = "In other ways, they are the usual mix of such patients."


def opening(population: str, *, described: bool) -> str:
    return f"Think of 100 {population.strip().rstrip('.')}" + (", who all:" if described else ".")


def phrase(variable: Definition, state: int) -> str:
    """Completes "patients who …"."""
    if variable.phrases and variable.phrases[state]:
        return variable.phrases[state]
    if {name.casefold() for name in variable.states} == {"no", "yes"}:
        verb = "have" if state == counted_state(variable) else "do not have"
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
    return f"{question.variable} ({'; '.join(changed) or 'reference patients'})"


def question_text(
    structure: Structure, question: Question, population: str, improvement: str = ""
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
            *([*bullets, ASSUME] if bullets else []),
            ask_range(variable) if variable.kind is Kind.RANKED else ask(variable, improvement),
        ]
    )
