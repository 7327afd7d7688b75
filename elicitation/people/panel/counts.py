"""The panel's numbers as a report gives them. They name nobody, so an export holds them too."""

from collections.abc import Sequence
from typing import Annotated, Any

import msgspec

from elicitation.models import Panellist, Study
from elicitation.people.panel.demographics import described

Count = Annotated[int, msgspec.Meta(ge=0, le=1_000_000)]
Standing = Panellist.Standing
GONE = (Standing.INELIGIBLE, Standing.STOPPED, Standing.ERASED)


class PanelCounts(msgspec.Struct, frozen=True):
    # A role, then how many were invited, consented, and had each standing in `GONE`.
    recruited: list[tuple[str, Count, Count, Count, Count, Count]] = []
    described: list[tuple[str, str, str, Count]] = []
    # Each final workshop's stage and number, then how many came and how many answered.
    workshops: list[tuple[str, Count, Count, Count]] = []

    def as_json(self) -> Any:
        return msgspec.to_builtins(self)


def imported_counts(study: Study) -> PanelCounts:
    return msgspec.convert(study.imported_panel, PanelCounts)


def panel_counts(study: Study) -> PanelCounts:
    """No workshops. Those invited since an import stay apart, as they may be the same."""
    earlier, people = imported_counts(study), list(study.panellists.all())
    since = ", since the import" * bool(earlier.recruited)
    roles = {f"{r.label}{since}": [p for p in people if p.role == r] for r in Panellist.Role}
    recruited = [(role, *_recruitment(own)) for role, own in roles.items() if own]
    groups = [(f"{role}{since}", *rest) for role, *rest in described(study)]
    rows = {
        "recruited": [*earlier.recruited, *recruited],
        "described": [*earlier.described, *groups],
    }
    return msgspec.convert(rows, PanelCounts)


def _recruitment(people: Sequence[Panellist]) -> list[int]:
    standings = [person.standing for person in people]
    return [len(people), sum(bool(p.joined_at) for p in people), *map(standings.count, GONE)]
