"""What differs between an online round and a workshop, for `Round.format`."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext_lazy as _


@dataclass(frozen=True)
class RoundFormat:
    name_suffix: str  # After the round's name in the report.
    is_self_paced: bool  # So it has a deadline, reminders, paper forms and a time spent.
    is_submitted: bool  # A person's answers count as one set, once they have finished.
    has_votes: bool  # Each is revealed and judged while the round is still open.
    counts_abstentions: bool  # Whether a statement's figures include "outside my expertise".
    can_be_reworded: bool  # Whether a definition may be clarified while the round is open.
    entrance: str | None  # The name of a URL that a panellist passes on the way to answering.
    steps: Mapping[str, tuple[object, object]]  # By state, what the team is told, and its button.


ONLINE = RoundFormat(
    name_suffix="",
    is_self_paced=True,
    is_submitted=True,
    has_votes=False,
    counts_abstentions=True,
    can_be_reworded=False,
    entrance=None,
    steps={"draft": (_("Round %(number)s is ready for you to check."), _("Check and open"))},
)
WORKSHOP = RoundFormat(
    name_suffix=" (workshop)",
    is_self_paced=False,
    is_submitted=False,
    has_votes=True,
    counts_abstentions=False,  # The room's verdict rests on scores, and the record must match it.
    can_be_reworded=True,
    entrance="workshop",  # The room marks them present.
    steps={
        "draft": (_("Round %(number)s is a workshop."), _("See the agenda")),
        "open": (_("The workshop, round %(number)s, is open."), _("Go to the workshop")),
    },
)
