"""The probabilities on the page: each target's states, and the treatments."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.utils.translation import gettext as _

from bnbuild.maths.inference import encode
from bnbuild.maths.inference.intervals import ENDS
from bnbuild.maths.network import FloatArray, Node
from validation.explorer import wording
from validation.explorer.queries.prepared import Prepared
from validation.maths.targets import target_of
from validation.maths.treatments import chances_of_being, patients_meant
from variables.maths.definitions import USUAL_CARE
from variables.maths.states import AFFIRMATIVE, NEGATIVE

NO_SPREAD = 1e-12
WORTH_A_CAUTION = 0.05


@dataclass(frozen=True)
class Chance:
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
    chance: Chance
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


def chances_of(prepared: Prepared, findings: dict[str, str], names: list[str]) -> list[Chance]:
    """A variable's states stay together, and the likeliest condition is first."""
    network, engine = prepared.network, prepared.engine
    case = encode(network, [findings])
    now = engine.posteriors(case, names).marginals
    before = engine.posteriors(encode(network, [{}]), names).marginals
    drawn = engine.posteriors(case, names, draws=prepared.draws)
    groups = [
        [
            Chance(
                variable=name,
                place=network.names.index(name),
                state=state,
                label=label,
                present=present,
                now=float(now[name][0, state]),
                before=float(before[name][0, state]),
                draws=drawn.marginals[name][drawn.possible, state],
            )
            for state, label, present in _shown_states(network[name], alone=len(names) == 1)
        ]
        for name in names
    ]
    groups.sort(key=lambda group: -sum(chance.now for chance in group if chance.present))
    return [chance for group in groups for chance in group]


def treatments_of(
    prepared: Prepared, findings: dict[str, str], names: list[str]
) -> list[Treatment]:
    """The best chance of improving is first, and what is not advised is last."""
    chances = [chance for chance in chances_of(prepared, findings, names) if chance.present]
    usual = next((c for c in chances if c.variable.casefold() == USUAL_CARE.casefold()), None)
    rows = [
        Treatment(chance, *_benefit(chance, usual), *_advice(prepared, findings, chance.variable))
        for chance in chances
    ]
    return sorted(rows, key=lambda row: row.not_advised)


def _shown_states(node: Node, *, alone: bool) -> list[tuple[int, str, bool]]:
    target = target_of(node)
    if len(target.states) == 1 and target.states[0].casefold() in AFFIRMATIVE:
        return [(node.states.index(target.states[0]), node.name, True)]
    # With no category the normal state is only a suggestion, so every state is shown.
    shown = target.states if node.category else node.states
    # A lone variable's states are rival diagnoses, unless they are grades that include "absent".
    is_graded = any(state.isalpha() and NEGATIVE.fullmatch(state) for state in shown)
    are_rivals = alone and len(shown) > 2 and not is_graded
    return [
        (
            node.states.index(state),
            state if are_rivals else f"{node.name}: {state}",
            are_rivals or state in target.present,
        )
        for state in shown
    ]


def _benefit(chance: Chance, usual: Chance | None) -> tuple[str, str]:
    if usual is None or chance is usual:
        return "", ""
    # Within a draw, so that what is unsure about the patient's outlook cancels.
    ends = interval_of(chance.draws - usual.draws)
    text = wording.benefit_text(chance.now - usual.now)
    return text, wording.benefit_interval_text(*ends) if ends else ""


def _advice(prepared: Prepared, findings: dict[str, str], name: str) -> tuple[str, bool]:
    groups = [patients_meant(prepared.network, q) for q in prepared.not_advised.get(name, ())]
    chances = chances_of_being(prepared.engine, findings, groups)
    if not chances or (chance := max(chances)) < WORTH_A_CAUTION:
        return "", False
    if not (group := groups[chances.index(chance)]):
        return _("Most of the panel would never offer this."), True
    text = _("Most of the panel would never offer this with %(group)s. In this patient: %(p)s.")
    who = wording.listed([f"“{variable}: {state}”" for variable, state in group.items()])
    return text % {"group": who, "p": wording.chance_text(chance)}, chance >= 0.5
