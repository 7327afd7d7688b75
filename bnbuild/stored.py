"""The JSON that network versions and amendments keep."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, Literal, Self

import msgspec
import numpy as np

from bnbuild.maths.fitting.bias import Bias
from bnbuild.maths.fitting.report import Fit
from bnbuild.maths.network import Network
from elicitation.models.ids import Ids
from elicitation.stored import Stored
from variables.stored import Variable


class AmendmentPayload(Stored, frozen=True):
    """A question, as a round's item holds it. A choice of model has only the variable."""

    variable: int
    given: list[tuple[int, int]] | None = None
    usual: str | None = None
    reference: str | None = None
    # A question's key is a hash of ids, so an export needs what it was made from.
    identity: tuple[str, bool, dict[str, int]] | None = None
    n: int | None = None  # A figure's sample size.
    typed: tuple[int, ...] = ()  # The places of the states that a figure was entered by.

    def remapped(self, ids: Ids) -> Self:
        given = self.given and [(ids.mention(Variable, pk), place) for pk, place in self.given]
        new = type(self)(ids.mention(Variable, self.variable), given, n=self.n, typed=self.typed)
        if self.identity is None:
            return new
        own, is_treatment, parents = self.identity
        parents = {ids.key(Variable, key): place for key, place in parents.items()}
        return new.replace(identity=(ids.key(Variable, own), is_treatment, parents))


class NodeShape(Stored, frozen=True):
    name: str
    states: list[str]
    parents: list[str]
    table: list[Any]
    category: str
    normal: int
    serious: bool
    improves: int | None = None
    counted: Literal[0, 1] | None = None
    is_usual_care: bool = False

    def __post_init__(self) -> None:
        msgspec.convert(np.array(self.table, dtype=object).ravel().tolist(), list[float])


class NetworkShape(Stored, frozen=True):
    """What `Network.from_json` needs."""

    nodes: list[NodeShape]


class SpreadShape(Stored, frozen=True):
    bases: list[list[list[float]]]
    departure: float
    hazards: list[Any] | None
    rows: list[list[int]]
    variances: list[float]
    rival: list[list[float]] | None
    flat: float | None


class UncertaintyShape(Stored, frozen=True):
    """What `upgraded` reads of a table's uncertainty from release 0.1.0, and its pinned states."""

    spread: SpreadShape | msgspec.UnsetType = msgspec.UNSET
    baseline: str | None = None
    pinned: list[int] = []


class SourceShape(Stored, frozen=True):
    """What a version records of one table's source."""

    kind: str
    words: str = ""
    patients: dict[str, bool] = {}
    after: int = 0


class LeftOutOutcome(Stored, frozen=True):
    """The ranges of `leave_one_out`, and the hash of the inputs that they were found from."""

    inputs: str
    people: int
    rebuilt: int
    rows: list[tuple[str, str, float, float | None, float | None]]


def with_tables(network: Network, tables: dict[str, Any]) -> Network:
    """The network with a version's `unaided_tables` in place of its own."""
    return network.with_tables({name: np.array(tables[name], float) for name in network.names})


def fits_to_json(fits: Iterable[Fit]) -> list[dict[str, Any]]:
    return [asdict(fit) for fit in fits]


def fits_from_json(stored: list[Any]) -> list[Fit]:
    return msgspec.convert(stored, list[Fit])


def bias_from_json(stored: dict[str, Any] | None) -> Bias | None:
    return msgspec.convert(stored, Bias) if stored else None
