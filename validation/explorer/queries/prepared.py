"""A version of a network, ready to answer. What is kept between requests holds no findings."""

from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

from bnbuild.handover import NetworkVersion
from bnbuild.maths.inference import Engine
from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.prevalence import localise, shifted_draws
from bnbuild.stored import fits_from_json
from probabilities.maths.answers import Question
from validation.maths.decision import Rule

KEPT = 4


@dataclass(frozen=True)
class Prepared:
    network: Network  # At the study's local prevalences, as are the engine and the draws.
    engine: Engine
    draws: dict[str, FloatArray]
    not_advised: dict[str, tuple[Question, ...]]
    too_large_to_draw: bool  # It carries uncertainty, yet has no draws and so no intervals.


def prepare(version: NetworkVersion, rule: Rule) -> Prepared:
    # A restored database can give the same id to another network.
    return _prepare(version, version.created_at, tuple(rule.prevalences.items()))


@lru_cache(maxsize=KEPT)
def _prepare(
    version: NetworkVersion, _made: datetime, prevalences: tuple[tuple[tuple[str, str], float], ...]
) -> Prepared:
    network, shifts = localise(version.network, dict(prevalences))
    not_advised = {fit.variable: fit.not_advised for fit in fits_from_json(version.elicited.fits)}
    draws = shifted_draws(version.table_draws(), shifts)
    too_large = bool(version.uncertainty) and not draws
    return Prepared(network, Engine(network), draws, not_advised, too_large)
