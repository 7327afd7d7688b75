"""The sizes of study that are compared, and what is measured at each."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Size:
    copies: int = 1  # Of the example's variables.
    panellists: int = 12
    patients: int = 5_000  # Referral letters are a tenth as many.


SIZES = {
    "usual": Size(),
    "variables": Size(copies=10),
    "panellists": Size(panellists=120),
    "patients": Size(patients=50_000),
}
EXAMPLE = "example"  # The studies of `serve --demo`, as they are.


@dataclass(frozen=True)
class Cost:
    kind: str  # "page", "document", "action" or "command".
    milliseconds: float  # Of processor time.
    megabytes: float
    first: float = 0  # The first request's milliseconds, with nothing of the study's cached.
