"""The words that a general causal model starts with, in its panel's language."""

from dataclasses import replace

from django.utils.translation import gettext

from elicitation.languages import in_language
from elicitation.maths.categories import GENERAL, StudyCategory


def general_nouns(language: str) -> dict[str, str]:
    with in_language(language):
        return {"cases": gettext("cases"), "experts": gettext("experts")}


def general_categories(language: str) -> tuple[StudyCategory, ...]:
    with in_language(language):
        return tuple(
            replace(
                each,
                name=gettext(each.name),
                definition=gettext(each.definition),
                example=gettext(each.example),
            )
            for each in GENERAL
        )
