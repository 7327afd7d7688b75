"""Small structures and simulated answers for the stage 3 tests."""

from probabilities.maths.answers import RowAnswer, Shares
from probabilities.maths.questions import question_with
from structure.maths.graph import Link, Structure
from variables.maths.definitions import Category, Definition, Kind


def variable(name, states=2, category=Category.JUDGEMENT, **options):
    if states == 2:
        return Definition(name, category, **options)
    labels = tuple(f"s{index}" for index in range(states))
    return Definition(name, category, states=labels, **{"kind": Kind.LABELLED} | options)


def family(child, *parents):
    return Structure((*parents, child), tuple(Link(p.name, child.name) for p in parents))


def treatment_study():
    return Structure(
        (
            variable("Distress"),
            variable("Herniation"),
            variable("Usual care", category=Category.TREATMENT),
            variable("Surgery", category=Category.TREATMENT),
        ),
        (Link("Distress", "Usual care"), Link("Herniation", "Surgery")),
    )


def said(structure, name, changed, *values):
    """One answer a panellist. A number is the proportion with "yes"."""
    question = question_with(structure, name, changed)
    return [
        RowAnswer(f"P{index}", question, Shares((1 - v, v)) if isinstance(v, int | float) else v)
        for index, v in enumerate(values)
    ]


def priors(structure):
    """Flat answers for every variable with no parents."""
    roots = (v for v in structure.variables if not structure.parents(v.name))
    flat = {v.name: Shares((1 / len(v.states),) * len(v.states)) for v in roots}
    return [a for name, shares in flat.items() for a in said(structure, name, {}, shares, shares)]
