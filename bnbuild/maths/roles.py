"""Suggesting what each variable is for, where a network's file does not say."""

import re
from collections.abc import Collection

from bnbuild.maths.network import Network
from variables.maths.definitions import Category

# The links cannot tell a diagnosis with no findings of its own from a finding, but its name may.
DIAGNOSIS_WORDS = re.compile(
    r"[a-z]{3}(itis|oma)\b|cancer|tumou?r|disease|disorder|syndrome|diagnosis|infection|failure"
)
HISTORY_WORDS = re.compile(r"history|\b(previous|prior|past|family)\b")
SHARE_OF_MOST_EFFECTS = 1 / 3


def suggested_categories(
    network: Network, roles: Collection[Category] = tuple(Category)
) -> dict[str, Category]:
    """A category for every variable, from its name and links. Treatments are never suggested.

    A judgement factor is named like a diagnosis, or has many effects. One that has many effects,
    has no cause and leads to another judgement factor is a risk factor instead. Of the rest,
    those with no cause or that lead to a judgement factor are risk factors, and the others signs.
    Where `roles` lacks one of these two, the other stands in for it, or else the judgement factor.
    """
    effects: dict[str, list[str]] = {name: [] for name in network.names}
    for cause, effect in network.links:
        effects[cause].append(effect)
    many = max(1, SHARE_OF_MOST_EFFECTS * max(map(len, effects.values())))
    categories: dict[str, Category] = {}
    for name in reversed(network.order):
        has_cause = bool(network[name].parents)
        leads_on = any(categories[effect] is not Category.SIGN for effect in effects[name])
        explains = len(effects[name]) >= many and (has_cause or not leads_on)
        if explains or _is_named_as_diagnosis(name):
            categories[name] = Category.JUDGEMENT
        else:
            categories[name] = Category.SIGN if has_cause and not leads_on else Category.RISK
    spare = next(
        (each for each in (Category.RISK, Category.SIGN) if each in roles), Category.JUDGEMENT
    )
    return {name: each if each in roles else spare for name, each in categories.items()}


def _is_named_as_diagnosis(name: str) -> bool:
    words = name.casefold().replace("_", " ")
    return bool(DIAGNOSIS_WORDS.search(words)) and not HISTORY_WORDS.search(words)
