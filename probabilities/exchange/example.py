"""How the example's simulated panel answers probability questions."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import logit

from elicitation.exchange.example.simulation import OUTSIDE_EXPERTISE, Simulation, candidates
from elicitation.maths.groups import SMALLEST_GROUP
from elicitation.models import Item, Round
from probabilities.actions.assigning import replan
from probabilities.actions.lists import list_for
from probabilities.maths.respondents import PanelProfile, Respondents, TrueRow
from probabilities.queries.items import STAGE
from probabilities.queries.planner import Planner
from probabilities.stored import ProbabilitiesContext, QuestionPayload, Workload
from variables.maths.definitions import TARGETS, USUAL_CARE

OUTSIDE_RATE = 0.02
LOG_ODDS_PER_SD = 1.7  # Moving a normal curve by one SD moves its log-odds by about this much.
SDS_IN_A_RANGE = 2.56  # Of a normal curve, in the range that holds 8 in 10.
EVEN = np.array([0.5, 0.5])

Causes = tuple[tuple[str, str], ...]  # Each parent that is not normal, with its state.
Answering = Callable[
    [TrueRow], NDArray[np.float64]
]  # One person, who gives a share for each state.


def respond_in_example(
    round_: Round, person: int, chance: Random, planner: Planner | None
) -> Iterator[tuple[str, Any]]:
    """People answer in turn. No worker runs while the example loads, so it plans for itself."""
    if planner and person % SMALLEST_GROUP == 0 and Workload.of(round_).planned:
        replan(round_, planner)
    panellist = round_.study.panellists.order_by("pk")[person]
    # Seeded by the person alone, who therefore has the same traits in every round.
    answer = partial(Respondents(PanelProfile(), np.random.default_rng(person)).shares, person)
    for item in list_for(round_, panellist.pseudonym_id):
        is_outside = chance.random() < OUTSIDE_RATE
        yield item.key, OUTSIDE_EXPERTISE if is_outside else _value(*_asked(round_, item), answer)


def _asked(round_: Round, item: Item) -> tuple[str, Causes]:
    payload, defined = QuestionPayload.of(item), partial(ProbabilitiesContext.definition, round_)
    parents = ((defined(pk), state) for pk, state in payload.given)
    causes = tuple((p.name, p.states[i]) for p, i in parents if i != p.normal)
    return defined(payload.variable).name, causes


def _value(name: str, causes: Causes, answer: Answering) -> dict[str, Any]:
    entry = candidates()[name]
    if isinstance(entry["baseline"], dict):
        return {"range": _range(name, causes, answer)}
    believed, baseline = _believed_shares(name, causes), _shares(entry["baseline"])
    is_target = entry["category"] in TARGETS
    shares = answer(TrueRow(name, causes, believed, baseline, entry.get("normal", 0), is_target))
    return {"shares": (100 * shares).round(10).tolist()}


def _range(name: str, causes: Causes, answer: Answering) -> list[float]:
    """Of several causes, the worst sets the range. It moves by as much as the person misjudges
    the half of patients who lie above its middle, and keeps inside the scale."""
    beliefs = _alone(name, causes) or [candidates()[name]["baseline"]]
    belief = max(beliefs, key=lambda each: each["most_likely"])
    cuts = candidates()[name].get("cut_points", [0, 100])
    error = (
        logit(answer(TrueRow(name, causes, EVEN, EVEN, 0, is_target=False))[1]) / LOG_ODDS_PER_SD
    )
    figures = np.array([belief[part] for part in ("most_likely", "low", "high")], dtype=float)
    shift = error * (belief["high"] - belief["low"]) / SDS_IN_A_RANGE
    shift = np.clip(shift, cuts[0] - belief["most_likely"], cuts[-1] - belief["most_likely"])
    return [float(f"{figure:.2g}") for figure in np.clip(figures + shift, cuts[0], cuts[-1])]


@cache
def _believed_shares(name: str, causes: Causes) -> NDArray[np.float64]:
    """Causes act apart on a yes-or-no sign (noisy-OR), and elsewhere multiply the odds."""
    baseline = _shares(candidates()[name]["baseline"])
    ratios = np.prod([_ratios(name, cause) for cause in causes], axis=0)
    shares = baseline * ratios
    if candidates()[name]["category"] == "sign" and len(shares) == 2:
        return np.array([shares[0], 1 - shares[0]])
    return shares / shares.sum()


def _ratios(name: str, cause: tuple[str, str]) -> NDArray[np.float64]:
    """A treatment inherits usual care's effects, unless it has a link of its own."""
    source = name if cause[0] in candidates()[name]["causes"] else USUAL_CARE
    [alone] = _alone(source, (cause,))
    return _shares(alone) / _shares(candidates()[source]["baseline"])


def _alone(name: str, causes: Causes) -> list[Any]:
    return [_belief(name, cause, state) for cause, state in causes]


def _belief(name: str, cause: str, state: str) -> Any:
    """A ranked cause's middle states lie between its ends, by equal ratios."""
    gives, states = candidates()[name]["causes"][cause]["gives"], candidates()[cause].get("states")
    if not states:
        return gives
    if state in gives:
        return gives[state]
    low, high = (gives.get(end, candidates()[name]["baseline"]) for end in (states[0], states[-1]))
    way = states.index(state) / (len(states) - 1)
    if isinstance(low, dict):
        return {part: low[part] + way * (high[part] - low[part]) for part in low}
    shares = _shares(low) ** (1 - way) * _shares(high) ** way
    return (100 * shares / shares.sum()).tolist()


def _shares(belief: float | list[float]) -> NDArray[np.float64]:
    return np.array(belief if isinstance(belief, list) else [100 - belief, belief]) / 100


def complete_example(simulation: Simulation, planner: Planner) -> None:
    """Planning is slow, so the small study keeps the lists that its round opened with."""
    respond = partial(respond_in_example, planner=None if simulation.is_under_way else planner)
    simulation.hold_round(STAGE, respond)
