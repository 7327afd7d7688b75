"""The JSON that network versions and amendments keep."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any, Self

import msgspec

from bnbuild.maths.fitting.bias import Bias
from bnbuild.maths.fitting.report import Fit
from elicitation.stored import Stored
from elicitation.transfer.ids import Ids
from variables.models import Variable


class AmendmentPayload(Stored, frozen=True):
    """A question, as a round's item holds it. A choice of model has only the variable."""

    variable: int
    given: list[tuple[int, int]] | None = None
    usual: str | None = None
    reference: str | None = None
    # A question's key is a hash of ids, so an export needs what it was made from.
    identity: tuple[str, bool, dict[str, int]] | None = None

    def remapped(self, ids: Ids) -> Self:
        given = self.given and [(ids.mention(Variable, pk), place) for pk, place in self.given]
        new = type(self)(ids.mention(Variable, self.variable), given)
        if self.identity is None:
            return new
        own, is_treatment, parents = self.identity
        parents = {ids.key(Variable, key): place for key, place in parents.items()}
        return new.replace(identity=(ids.key(Variable, own), is_treatment, parents))


def fits_to_json(fits: Iterable[Fit]) -> list[dict[str, Any]]:
    return [asdict(fit) for fit in fits]


def fits_from_json(stored: list[Any]) -> list[Fit]:
    return msgspec.convert(stored, list[Fit])


def bias_from_json(stored: dict[str, Any] | None) -> Bias | None:
    return msgspec.convert(stored, Bias) if stored else None
