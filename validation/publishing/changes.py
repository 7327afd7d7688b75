"""What changed from one publication to a later one."""

from typing import Any

from validation.maths.changes import changes
from validation.models import Publication
from validation.publishing.stored import Contents
from validation.scenarios.queries.findings import counterparts

FIGURES_SHOWN = 10


def changes_between(before: Publication, after: Publication) -> dict[str, Any]:
    """The context of `publishing/changes.html`. A variable that was only renamed is no change."""
    old, new = before.version.network, after.version.network
    earlier_name = counterparts(after.version, before.version)
    later_name = {was: name for name, was in earlier_name.items()}
    found = changes(old, new, earlier_name)
    old_links, new_links = set(old.links), set(new.links)
    since = after.study.publications.filter(number__gt=before.number, number__lte=after.number)
    rules = [(Contents.of(each).score, set(Contents.of(each).flags)) for each in (before, after)]
    return {
        "before": before,
        "after": after,
        "notes": [each.note for each in since if each.note],
        "added": found.added,
        "removed": found.removed,
        "links_added": [
            link for link in new.links if tuple(map(earlier_name.get, link)) not in old_links
        ],
        "links_removed": [
            link for link in old.links if tuple(map(later_name.get, link)) not in new_links
        ],
        "figures": found.tables[:FIGURES_SHOWN],
        "rule_changed": rules[0] != rules[1],
    }
