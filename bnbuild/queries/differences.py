"""What changed from one version of the network to the next, in the report's words."""

from collections.abc import Iterator

import numpy as np

from bnbuild.models import NetworkVersion
from elicitation.documents.common import LABELS


def differences(before: NetworkVersion, after: NetworkVersion) -> Iterator[str]:
    old, new = before.network, after.network
    keys, later_keys = before.elicited.variable_keys, after.elicited.variable_keys
    by_id = {key.partition(".")[0]: name for name, key in later_keys.items()}
    now = {n: by_id.get(keys.get(n, "").partition(".")[0], n) for n in old.names}
    kept = {was: name for was, name in now.items() if name in new.names}
    had = {*now.values(), *(f"{now[cause]} → {now[effect]}" for cause, effect in old.links)}
    has = {*new.names, *map(" → ".join, new.links)}
    amended, amends = ({a["wording"] for a in v.elicited.amendments} for v in (before, after))
    settings, later = before.elicited.settings, after.elicited.settings
    found = {
        "Added": has - had,
        "Removed": had - has,
        "Renamed": {f"“{was}” as “{name}”" for was, name in kept.items() if was != name},
        "New meaning or states": {
            name
            for was, name in kept.items()
            if old[was].states != new[name].states
            or (was in keys and later_keys.get(name, keys[was]) != keys[was])
        },
        "Amendments made": amends - amended,
        "Amendments withdrawn": amended - amends,
        "Settings": {
            f"{label}, from {settings[name]} to {later[name]}"
            for name, label in LABELS.items()
            if name in settings and later.get(name, settings[name]) != settings[name]
        },
        "Tables that changed": {
            name
            for was, name in kept.items()
            if not np.array_equal(old[was].table, new[name].table)
        },
    }
    return (f"{words}: {'; '.join(sorted(own))}" for words, own in found.items() if own)
