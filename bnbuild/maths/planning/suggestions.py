"""The rows for which a published figure would help most."""

from collections.abc import Iterable, Sequence

import numpy as np

from bnbuild.maths.fitting.known import Figure
from bnbuild.maths.fitting.model import fit
from bnbuild.maths.planning.batch import PASSES
from bnbuild.maths.planning.gain import weigh
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import Answer, Question
from structure.maths.graph import Structure

TARGETS_SHARE = 0.4  # Panels overrate conditions apart from findings, so both kinds are needed.


def suggest_figures(
    structure: Structure,
    answers: Iterable[Answer],
    settings: MethodSettings,
    figures: Sequence[Figure],
    count: int = 10,
) -> list[Question]:
    """One row a variable, with at most one cause, as papers report them. The best comes first."""
    model = fit(structure, answers, settings, figures, PASSES)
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
