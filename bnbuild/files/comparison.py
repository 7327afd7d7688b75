"""comparison.csv: each published figure beside what the network implies, before and after."""

from bnbuild.maths.build import Build
from elicitation.files.output import csv_text
from probabilities.files.answers import given_text
from probabilities.maths.questions import describe

COLUMNS = (
    *("variable", "given", "state", "published", "n", "citation"),
    *("before", "after", "conflict"),
)


def comparison_csv_text(build: Build) -> str:
    rows = []
    for each in build.comparisons:
        figure, question = each.figure, each.figure.question
        states = build.network[question.variable].states
        rows += [
            (
                *(question.variable, given_text(question.given), states[index]),
                *(share, figure.n, figure.citation),
                *(each.before[index].probability, each.after[index].probability),
                bool(each.conflict),
            )
            for index, share in figure.stated.items()
        ]
    return csv_text(COLUMNS, rows)


def conflicts_in_words(build: Build) -> list[str]:
    return [
        f"The figure for {describe(each.figure.question)} ({each.figure.citation}) conflicts with "
        "the panel, a kept table or another figure: see comparison.csv."
        for each in build.comparisons
        if each.conflict
    ]
