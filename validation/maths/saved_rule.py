"""The decision rule as the site and an export hold it, put into one network's words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bnbuild.maths.network import Network
from validation.maths.decision import DecisionPolicy, Flag, Score, default_flags


@dataclass(frozen=True)
class SavedRule:
    """The fields of a `DecisionRule`."""

    variables: Mapping[str, Mapping[str, Any]]
    actions: Sequence[str]
    cutoffs: Sequence[float]


def policy_from(
    saved: SavedRule,
    network: Network,
    keys: Mapping[str, str],
    began_with_roles: Callable[[], bool],
) -> DecisionPolicy:
    """`keys` is by name. A serious condition with nothing saved gets the default flag."""
    nodes = {keys[node.name]: node for node in network.nodes if node.name in keys}
    kept = {nodes[key]: stored for key, stored in saved.variables.items() if key in nodes}

    def numbers(kind: str) -> dict[tuple[str, str], float]:
        return {
            (node.name, state): number
            for node, stored in kept.items()
            for state, number in zip(node.states, stored[kind], strict=True)
            if number is not None
        }

    score = None
    if values := numbers("values"):
        by_state = {state: value for (_, state), value in values.items()}
        score = Score(next(iter(values))[0], by_state, tuple(saved.actions), tuple(saved.cutoffs))
    actions = {
        (node.name, state): action
        for node, stored in kept.items()
        for state, action in zip(node.states, stored.get("flag_actions", ()), strict=False)
    }
    flags = [
        Flag(*place, threshold, actions.get(place, ""))
        for place, threshold in numbers("thresholds").items()
    ]
    settled = {
        n.name
        for n, stored in kept.items()
        if n.serious and _settles_flags(stored, began_with_roles)
    }
    flags += [flag for flag in default_flags(network) if flag.variable not in settled]
    lost = tuple(stored["name"] for key, stored in saved.variables.items() if key not in nodes)
    return DecisionPolicy(score, tuple(flags), numbers("prevalences"), lost)


def _settles_flags(stored: Mapping[str, Any], began_with_roles: Callable[[], bool]) -> bool:
    """Empty thresholds mean "no flag" only if the condition was serious when they were saved."""
    if any(threshold is not None for threshold in stored["thresholds"]):
        return True
    if "serious" in stored:
        return bool(stored["serious"])
    # Older settings do not say, but nothing could be serious in a network with no roles.
    return began_with_roles()
