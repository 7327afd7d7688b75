"""Fitting the model to a study's inputs, for a network or for a round's results."""

from collections.abc import Callable

from bnbuild.maths.build import Build, Impossible, PublishedFigure, build_network
from bnbuild.maths.kept import NONE_KEPT, KeptTables
from bnbuild.queries.amendments import of_kind
from bnbuild.queries.inputs import Inputs
from probabilities.maths.answers import RowAnswer


def build_from(
    inputs: Inputs,
    answers: list[RowAnswer],
    progress: Callable[[int, int], object] | None = None,
    allow_gaps: bool = False,
    kept: KeptTables = NONE_KEPT,
    tables_only: bool = False,
) -> Build:
    return build_network(
        inputs.chosen.structure,
        answers,
        inputs.settings,
        figures=of_kind(PublishedFigure, inputs.amendments.values()),
        impossible=of_kind(Impossible, inputs.amendments.values()),
        progress=progress,
        allow_gaps=allow_gaps,
        kept={**kept, **inputs.sources.tables},
        tables_only=tables_only,
    )
