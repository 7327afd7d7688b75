"""Each target's and treatment's probabilities, from a cached network that holds no findings."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache

import numpy as np
from django.utils.translation import gettext as _

from bnbuild.handover import NetworkVersion
from bnbuild.maths.inference import Engine, encode
from bnbuild.maths.inference.intervals import ENDS
from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.prevalence import localise, shifted_draws
from bnbuild.stored import fits_from_json
from probabilities.maths.answers import Question
from validation import wording
from validation.maths.advice import treatment_order
from validation.maths.decision import DecisionPolicy, chances_of_being, patients_meant
from validation.maths.shown import WORTH_A_CAUTION, shown_states
from variables.maths.definitions import USUAL_CARE

KEPT = 4
NO_SPREAD = 1e-12


@dataclass(frozen=True)
class CompiledNetwork:
    network: Network  # At the study's local prevalences, as are the engine and the draws.
    engine: Engine
    draws: dict[str, FloatArray]
    not_advised: dict[str, tuple[Question, ...]]
    too_large_to_draw: bool  # It carries uncertainty, yet has no draws and so no intervals.


def compile_network(version: NetworkVersion, rule: DecisionPolicy) -> CompiledNetwork:
    # A restored database can give the same id to another network.
    return _compile(version, version.created_at, tuple(rule.prevalences.items()))


@lru_cache(maxsize=KEPT)
def _compile(
    version: NetworkVersion, _made: datetime, prevalences: tuple[tuple[tuple[str, str], float], ...]
) -> CompiledNetwork:
    network, shifts = localise(version.network, dict(prevalences))
    not_advised = {fit.variable: fit.not_advised for fit in fits_from_json(version.elicited.fits)}
    draws = shifted_draws(version.table_draws(), shifts)
    too_large = bool(version.uncertainty) and not draws
    return CompiledNetwork(network, Engine(network), draws, not_advised, too_large)


@dataclass(frozen=True)
class StateProbability:
    variable: str
    place: int
    state: int
    label: str
    present: bool  # Whether this state means that the patient has the condition.
    now: float
    before: float
    draws: FloatArray

    @cached_property
    def interval(self) -> tuple[float, float] | None:
        return interval_of(self.draws)

    @property
    def interval_text(self) -> str:
        return wording.interval_text(*self.interval) if self.interval else ""

    @property
    def gauge(self) -> list[str]:
        """Where the drawing puts the figure now, the figure before, and the interval's ends."""
        return [f"{p:.2%}" for p in (self.now, self.before, *(self.interval or ()))]

    @property
    def text(self) -> str:
        return wording.chance_text(self.now)

    @property
    def before_text(self) -> str:
        return wording.chance_text(self.before)


@dataclass(frozen=True)
class Treatment:
    chance: StateProbability
    benefit: str
    benefit_interval: str
    advice: str
    not_advised: bool


def interval_of(draws: FloatArray) -> tuple[float, float] | None:
    """None for a network that carries no uncertainty, whose draws are all alike."""
    if len(draws) == 0 or np.ptp(draws) <= NO_SPREAD * np.abs(draws).max():
        return None
    low, high = np.quantile(draws, ENDS)
    return float(low), float(high)


def chances_of(
    prepared: CompiledNetwork, findings: dict[str, str], names: list[str]
) -> list[StateProbability]:
    """A variable's states stay together, and the likeliest condition is first."""
    network, engine = prepared.network, prepared.engine
    case = encode(network, [findings])
    now = engine.posteriors(case, names).marginals
    before = engine.posteriors(encode(network, [{}]), names).marginals
    drawn = engine.posteriors(case, names, draws=prepared.draws)
    groups = [
        [
            StateProbability(
                variable=name,
                place=network.names.index(name),
                state=state,
                label=label,
                present=present,
                now=float(now[name][0, state]),
                before=float(before[name][0, state]),
                draws=drawn.marginals[name][drawn.possible, state],
            )
            for state, label, present in shown_states(network[name], alone=len(names) == 1)
        ]
        for name in names
    ]
    groups.sort(key=lambda group: -sum(chance.now for chance in group if chance.present))
    return [chance for group in groups for chance in group]


def treatments_of(
    prepared: CompiledNetwork, findings: dict[str, str], names: list[str], *, ranked: bool
) -> list[Treatment]:
    chances = [chance for chance in chances_of(prepared, findings, names) if chance.present]
    named = next((node.name for node in prepared.network.nodes if node.is_usual_care), USUAL_CARE)
    usual = next((c for c in chances if c.variable.casefold() == named.casefold()), None)
    rows = [
        Treatment(chance, *_benefit(chance, usual), *_advice(prepared, findings, chance.variable))
        for chance in chances
    ]
    improves = {name: sum(c.now for c in chances if c.variable == name) for name in names}
    against = {row.chance.variable for row in rows if row.not_advised}
    order = treatment_order(improves, against, ranked=ranked)
    return sorted(rows, key=lambda row: order.index(row.chance.variable))


def _benefit(chance: StateProbability, usual: StateProbability | None) -> tuple[str, str]:
    if usual is None or chance is usual:
        return "", ""
    # Subtract within each draw, so that shared uncertainty cancels.
    ends = interval_of(chance.draws - usual.draws)
    text = wording.benefit_text(chance.now - usual.now)
    return text, wording.benefit_interval_text(*ends) if ends else ""


def _advice(prepared: CompiledNetwork, findings: dict[str, str], name: str) -> tuple[str, bool]:
    groups = [patients_meant(prepared.network, q) for q in prepared.not_advised.get(name, ())]
    chances = chances_of_being(prepared.engine, findings, groups)
    if not chances or (chance := max(chances)) < WORTH_A_CAUTION:
        return "", False
    if not (group := groups[chances.index(chance)]):
        return _("Most of the panel would never offer this."), True
    text = _("Most of the panel would never offer this with %(group)s. In this case: %(p)s.")
    who = wording.listed([f"“{variable}: {state}”" for variable, state in group.items()])
    return text % {"group": who, "p": wording.chance_text(chance)}, chance >= 0.5
