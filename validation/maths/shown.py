"""What the explorer and the calculator show of a network, on which they must agree."""

from bnbuild.maths.network import Network, Node
from validation.maths.explanation import SLIGHT
from validation.maths.targets import target_of
from variables.maths.definitions import Category
from variables.maths.states import NEGATIVE, is_affirmative

# In log₁₀: likelihood ratios of about 1.25, 3 and 10.
LEVELS = (SLIGHT, 0.5, 1.0)
WORTH_A_CAUTION = 0.05


def in_category(network: Network, category: Category) -> list[str]:
    return [node.name for node in network.nodes if node.category == category]


def condition_name(network: Network, variable: str, state: str) -> str:
    is_plain = len(network[variable].states) == 2 and is_affirmative(state)
    return variable if is_plain else f"{variable} ({state})"


def shown_states(node: Node, *, alone: bool) -> list[tuple[int, str, bool]]:
    target = target_of(node)
    if len(target.states) == 1 and is_affirmative(target.states[0]):
        return [(node.states.index(target.states[0]), node.name, True)]
    # With no category the normal state is only a suggestion, so every state is shown.
    shown = target.states if node.category else node.states
    # A lone variable's states are competing diagnoses, unless they are grades with "absent".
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
