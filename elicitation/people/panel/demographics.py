"""The panel's professions and years of practice, in groups too large to point at anyone."""

from collections.abc import Iterator, Sequence

from elicitation.maths.groups import SMALLEST_GROUP
from elicitation.maths.summaries import pooled_counts
from elicitation.models import Panellist, Study
from elicitation.models.panellist import named_people

YEARS = ((5, "Under 5"), (10, "5 to 9"), (20, "10 to 19"))
NOT_GIVEN = "Not given"


def described(study: Study) -> list[Sequence[str | int]]:
    """Rows of role, characteristic, group and how many, for those who consented."""
    if study.sealed_at:
        return study.sealed_panel
    joined = list(named_people(study).exclude(joined_at=None))
    return [
        (str(role.label), *row)
        for role in Panellist.Role
        for row in _characteristics([person for person in joined if person.role == role])
    ]


def _characteristics(joined: Sequence[Panellist]) -> Iterator[tuple[str, str, int]]:
    spelling = {p.profession.casefold(): p.profession or NOT_GIVEN for p in joined}
    for name, labels in (
        ("Profession", [spelling[p.profession.casefold()] for p in joined]),
        ("Years of practice", [_band(p.years_of_practice) for p in joined]),
    ):
        yield from ((name, *group) for group in pooled_counts(labels, SMALLEST_GROUP))


def _band(years: int | None) -> str:
    if years is None:
        return NOT_GIVEN
    return next((label for under, label in YEARS if years < under), "20 or more")
