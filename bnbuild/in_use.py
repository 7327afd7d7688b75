"""Which of the team's amendments apply."""

from collections.abc import Iterator

from django.utils.translation import ngettext

from bnbuild.models import Amendment
from bnbuild.sources import meanings
from elicitation.models import Study
from elicitation.setting_aside import InUse
from structure.handover import chosen_structure


def _amendments(study: Study) -> set[Amendment]:
    chosen = chosen_structure(study)
    return set(meanings(study.amendments.all(), chosen)) if chosen else set()


def _warnings(study: Study, lapsed: set[Amendment]) -> Iterator[str]:
    yield ngettext(
        "Network: this sets aside %(count)s published figure or other amendment.",
        "Network: this sets aside %(count)s published figures or other amendments.",
        len(lapsed),
    ) % {"count": len(lapsed)}


IN_USE = [InUse(_amendments, _warnings)]
