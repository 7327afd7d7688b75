"""The rows of a build's tables, each with its 90% interval."""

from collections.abc import Iterable

import numpy as np

from bnbuild.maths.build import Build
from bnbuild.maths.fitting.design import row_of
from bnbuild.maths.inference.intervals import ENDS
from bnbuild.maths.network import FloatArray
from bnbuild.maths.uncertainty import table_draws
from probabilities.maths.answers import Question
from structure.maths.graph import Structure


def row_intervals(
    structure: Structure, build: Build, questions: Iterable[Question]
) -> dict[Question, FloatArray]:
    """By state: the probability and, if the build has an uncertainty, its low and high ends."""
    draws, found = table_draws(build.network, build.uncertainty), {}
    for question in questions:
        name, row = question.variable, row_of(structure, question)
        ends = np.quantile(draws[name][row], ENDS, axis=-1) if draws else ()
        found[question] = np.column_stack([build.network[name].table[row], *ends])
    return found
