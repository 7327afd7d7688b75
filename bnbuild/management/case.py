"""The options that describe one case: a network, its local prevalences, and some findings."""

from argparse import ArgumentParser
from collections.abc import Mapping
from typing import Any

from bnbuild.management.arguments import add_network_argument, read_network_argument, typed_name
from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.prevalence import Prevalences, localise, shifted_draws
from bnbuild.maths.states import find_state, unknown_state
from elicitation.errors import InputError
from elicitation.maths.names import Names

VALUE_COUNTS = {"--given": 2, "--prevalence": 3}


def add_case_arguments(parser: ArgumentParser) -> None:
    add_network_argument(parser)
    parser.add_argument(
        "--given",
        nargs=2,
        action="append",
        default=[],
        type=typed_name,
        metavar=("VARIABLE", "STATE"),
        help="a finding; repeat it for more",
    )
    parser.add_argument(
        "--prevalence",
        nargs=3,
        action="append",
        default=[],
        type=typed_name,
        metavar=("VARIABLE", "STATE", "P"),
        help="a state's local prevalence, from 0 to 1; repeat it for more",
    )


def read_case(options: Mapping[str, Any]) -> tuple[Network, dict[str, FloatArray], dict[str, str]]:
    """The network and any draws of its tables, at the local prevalences, and the findings."""
    network, draws = read_network_argument(options)
    network, shifts = localise(network, _prevalences(network, options["prevalence"]))
    return network, shifted_draws(draws, shifts), read_evidence(network, options["given"])


def read_evidence(network: Network, given: list[list[str]]) -> dict[str, str]:
    variables = Names(network.names)
    evidence: dict[str, str] = {}
    for variable, typed in given:
        node = network[variables[variable]]
        if (index := find_state(node, typed)) is None:
            raise InputError(unknown_state(node, typed))
        state = node.states[index]
        if (earlier := evidence.setdefault(node.name, state)) != state:
            raise InputError(f"“{node.name}” is given as both “{earlier}” and “{state}”.")
    return evidence


def _prevalences(network: Network, stated: list[list[str]]) -> Prevalences:
    prevalences: dict[tuple[str, str], float] = {}
    for variable, typed, number in stated:
        [(name, state)] = read_evidence(network, [[variable, typed]]).items()
        try:
            share = float(number)
        except ValueError:
            raise InputError(
                f"The prevalence of “{name}” is “{number}”. Give a proportion, such as 0.05."
            ) from None
        if prevalences.setdefault((name, state), share) is not share:
            raise InputError(f"“{name}” is given two prevalences for “{state}”.")
    return prevalences
