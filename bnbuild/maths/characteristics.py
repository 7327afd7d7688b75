"""Prevalences, sensitivities, specificities and predictive values, as a network implies them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bnbuild.maths.inference import Engine, encode
from bnbuild.maths.network import Network
from probabilities.maths.answers import Question
from structure.maths.graph import Structure
from variables.maths.definitions import Category, Definition


class Quantity(NamedTuple):
    """The probability of one state of the question's variable."""

    question: Question
    state: int


class Characteristic(NamedTuple):
    name: str
    quantity: Quantity
    finding: str = ""


def characteristics(structure: Structure, name: str) -> Iterator[Characteristic]:
    """A target's prevalence, then how well each finding that it causes tells of it.

    Any state but the normal one counts as positive, each in its turn.
    """
    target = structure[name]
    for state in abnormal_states(target):
        yield Characteristic("Prevalence", Quantity(Question(name), state))
    for finding in structure.variables:
        if finding.category is not Category.SIGN or name not in structure.parents(finding.name):
            continue
        positives = [(t, f) for t in abnormal_states(target) for f in abnormal_states(finding)]
        quantities = [
            *(("Sensitivity", _given(finding, f, target, t)) for t, f in positives),
            ("Specificity", _given(finding, finding.normal, target, target.normal)),
            *(("Positive predictive value", _given(target, t, finding, f)) for t, f in positives),
            ("Negative predictive value", _given(target, target.normal, finding, finding.normal)),
        ]
        yield from (Characteristic(*each, finding.name) for each in quantities)


def abnormal_states(variable: Definition) -> list[int]:
    return [state for state in range(len(variable.states)) if state != variable.normal]


def _given(variable: Definition, state: int, other: Definition, its_state: int) -> Quantity:
    return Quantity(Question(variable.name, ((other.name, other.states[its_state]),)), state)


def implied(network: Network, questions: Iterable[Question]) -> dict[Question, list[float]]:
    """A percentage for each state. A question about cases that cannot occur is left out."""
    if not (asked := list(dict.fromkeys(questions))):
        return {}
    cases = {given: row for row, given in enumerate(dict.fromkeys(q.given for q in asked))}
    findings = encode(network, [dict(given) for given in cases])
    found = Engine(network).posteriors(findings, dict.fromkeys(q.variable for q in asked))
    return {
        question: (100 * found.marginals[question.variable][cases[question.given]]).tolist()
        for question in asked
        if found.possible[cases[question.given]]
    }
