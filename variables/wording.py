"""A study's lists, in the words that the panel sees."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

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

    @property
    def one_in_a_sentence(self) -> str:
        return self._in_a_sentence(self.one)

    @property
    def title_in_a_sentence(self) -> str:
        return self._in_a_sentence(self.title)

    def _in_a_sentence(self, name: "StrOrPromise") -> str:
        """A team's own name keeps its capitals."""
        return name.lower() if self.category in PROTOCOL else f"“{name}”"


Lists = dict[str, ListWording]  # By the category's key, in the study's order.

USUAL_CARE_NAME = _("Usual care")
USUAL_CARE_QUESTION = _("Does the patient improve with usual care alone?")

LISTS: Lists = {
    "risk": ListWording(
        PROTOCOL[0],
        _("Risk factor"),
        _("Risk factors"),
        _("Was there beforehand, and makes a problem more or less likely. For example, age."),
    ),
    "judgement": ListWording(
        PROTOCOL[1],
        _("Judgement factor"),
        _("Judgement factors"),
        _("What you decide is going on, but cannot see directly. For example, an infection."),
    ),
    "sign": ListWording(
        PROTOCOL[2],
        _("Sign or symptom"),
        _("Signs and symptoms"),
        _("What the problem causes, and you can ask about or find. For example, a fever."),
    ),
    "treatment": ListWording(
        PROTOCOL[3],
        _("Treatment"),
        _("Treatments"),
        _("Something you could do or offer. For example, a medicine or a referral."),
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
    return ListWording(category, category.name, category.name, meaning)


def choices_of(study: Study) -> list[tuple[str, "StrOrPromise"]]:
    return [(key, words.one) for key, words in lists_of(study).items()]
