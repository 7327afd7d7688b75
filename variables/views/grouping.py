from collections.abc import Sequence

from django.utils.translation import gettext as _

from variables.maths.consensus import Status
from variables.queries.results import Result
from variables.wording import LISTS


def by_status(results: Sequence[Result]) -> list[tuple[str, list[Result]]]:
    """Headed groups, with what needs attention first. None is empty."""
    agreed = [result for result in results if result.status is Status.AGREED]
    groups = [
        (_("Contested"), [r for r in results if r.status is Status.CONTESTED]),
        (_("Not yet put to the panel"), [r for r in results if r.status is None]),
        *(
            (
                _("Agreed %(list)s") % {"list": words.title.lower()},
                [result for result in agreed if result.figures.category == category],
            )
            for category, words in LISTS.items()
        ),
        (_("Dropped"), [r for r in results if r.status is Status.DROPPED]),
    ]
    return [group for group in groups if group[1]]
