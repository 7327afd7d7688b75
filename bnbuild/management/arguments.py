"""The arguments that several commands share: a network, a case and a panel."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bnbuild.files.formats import READERS
from bnbuild.files.opening import open_network, open_with_draws
from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.prevalence import Prevalences, localise, shifted_draws
from bnbuild.maths.states import find_state, unknown_state
from elicitation.errors import InputError
from elicitation.maths.names import Names

# No shell can pass this character, so it cannot be part of a name.
_SHIELD = "\0"
VALUE_COUNTS = {"--given": 2, "--prevalence": 3}


def add_network_argument(parser: ArgumentParser) -> None:
    words = f"a study folder or its zip, which is built first, or a file: {', '.join(READERS)}"
    parser.add_argument("network", metavar="NETWORK", help=words)


def add_targets_argument(parser: ArgumentParser, words: str, *, required: bool = False) -> None:
    parser.add_argument(
        "--target",
        nargs="+",
        action="extend",
        default=[],
        required=required,
        type=typed_name,
        metavar="VARIABLE",
        help=words,
    )


def add_intervals_argument(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--intervals",
        action="store_true",
        help="add low and high, the ends of a 90%% interval, which shows how far the panel's "
        "answers pin the number down; NETWORK must be a study folder or its zip",
    )


def read_network_argument(options: Mapping[str, Any]) -> tuple[Network, dict[str, FloatArray]]:
    """The network and, with `--intervals`, draws of its tables."""
    if options.get("intervals"):
        return open_with_draws(options["network"])
    return open_network(options["network"]), {}


def shielded(argv: Sequence[str], counts: Mapping[str, int]) -> list[str]:
    """Mark the values that follow these options, or argparse would take “-ve” for an option."""
    marked, owed = [], 0
    for argument in argv:
        if argument in counts:
            marked.append(argument)
            owed = counts[argument]
        else:
            marked.append(_SHIELD + argument if owed > 0 else argument)
            owed -= 1
    return marked


def typed_name(argument: str) -> str:
    """An argument as typed. Under an ASCII locale, Python leaves its UTF-8 undecoded."""
    text = argument.removeprefix(_SHIELD)
    return text.encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def within(kind: type[float], low: float, high: float) -> Callable[[str], float]:
    def number(text: str) -> float:
        if not low <= (value := kind(text)) <= high:
            raise ArgumentTypeError(f"must be from {low} to {high}, not {text}")
        return value

    return number


def add_panel_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--panel", required=True, type=within(int, 1, 500), metavar="N", help="how many people"
    )
    parser.add_argument(
        "--per-person",
        required=True,
        type=within(int, 1, 10_000),
        metavar="Q",
        help="the most questions that one person is asked, in all",
    )
    parser.add_argument(
        "--seed", default=0, type=within(int, 0, 2**63), metavar="S", help="by default, 0"
    )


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
    add_prevalence_argument(parser)


def add_prevalence_argument(parser: ArgumentParser) -> None:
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
    network, shifts = localise(network, read_prevalences(network, options["prevalence"]))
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


def read_prevalences(network: Network, stated: list[list[str]]) -> Prevalences:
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
