"""A study's lists, in the words that the panel sees."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from elicitation.languages import in_language
from elicitation.maths.categories import PROTOCOL, StudyCategory
from elicitation.models import Study

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class ListWording:
    category: StudyCategory
    one: "StrOrPromise"
    title: "StrOrPromise"
    meaning: "StrOrPromise"
    one_in_a_sentence: "StrOrPromise"
    title_in_a_sentence: "StrOrPromise"


Lists = dict[str, ListWording]  # By the category's key, in the study's order.

USUAL_CARE_NAME = _("Usual care")
USUAL_CARE_QUESTION = _("Does the patient improve with usual care alone?")

LISTS: Lists = {
    "risk": ListWording(
        PROTOCOL[0],
        _("Risk factor"),
        _("Risk factors"),
        _("Was there beforehand, and makes a problem more or less likely. For example, age."),
        _("risk factor"),
        _("risk factors"),
    ),
    "judgement": ListWording(
        PROTOCOL[1],
        _("Judgement factor"),
        _("Judgement factors"),
        _("What you decide is going on, but cannot see directly. For example, an infection."),
        _("judgement factor"),
        _("judgement factors"),
    ),
    "sign": ListWording(
        PROTOCOL[2],
        _("Sign or symptom"),
        _("Signs and symptoms"),
        _("What the problem causes, and you can ask about or find. For example, a fever."),
        _("sign or symptom"),
        _("signs and symptoms"),
    ),
    "treatment": ListWording(
        PROTOCOL[3],
        _("Treatment"),
        _("Treatments"),
        _("Something you could do or offer. For example, a medicine or a referral."),
        _("treatment"),
        _("treatments"),
    ),
}


def lists_of(study: Study) -> Lists:
    return {
        each.key: LISTS[each.key] if each in PROTOCOL else _own(each)
        for each in study.category_list
    }


def _own(category: StudyCategory) -> ListWording:
    example = gettext("For example, %(example)s.") % {"example": category.example.rstrip(".")}
    definition = category.definition
    if definition[-1:].isalnum():
        definition += "."
    meaning = f"{definition} {example}".strip() if category.example else definition
    quoted = f"“{category.name}”"
    return ListWording(category, category.name, category.name, meaning, quoted, quoted)


def choices_of(study: Study) -> list[tuple[str, "StrOrPromise"]]:
    return [(key, words.one) for key, words in lists_of(study).items()]


def phrase_guide(study: Study) -> dict[str, str]:
    """What a state's phrase must complete in the study's language, and one that does."""
    with in_language(study.language):
        # Translators: Tells a researcher how to write the phrases in the probability questions:
        # "%(cases)s die …", "%(cases)s que …".
        stem = gettext("%(cases)s which …") if study.cases else gettext("%(cases)s who …")
        # Translators: Completes "patients who …": "een hoge score hebben" (verb last), "tienen
        # una puntuación alta" (verb first).
        example = gettext("have a high score")
        return {"stem": stem % study.nouns, "example": example}
