"""The arguments that several commands share."""

from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from bnbuild.files.formats import READERS
from bnbuild.files.opening import open_network, open_with_draws
from bnbuild.maths.network import FloatArray, Network

# No shell can pass this character, so it cannot be part of a name.
_SHIELD = "\0"


def add_network_argument(parser: ArgumentParser) -> None:
    words = f"a study folder or its zip, which is built first, or a file: {', '.join(READERS)}"
    parser.add_argument("network", metavar="NETWORK", help=words)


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
