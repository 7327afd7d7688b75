"""The four lists, in the words that the panel sees."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.utils.translation import gettext_lazy as _

from variables.maths.definitions import Category

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class ListWording:
    one: "StrOrPromise"
    title: "StrOrPromise"
    meaning: "StrOrPromise"


LISTS: dict[str, ListWording] = {
    Category.RISK.value: ListWording(
        _("Risk factor"),
        _("Risk factors"),
        _("Was there beforehand, and makes a problem more or less likely. For example, age."),
    ),
    Category.JUDGEMENT.value: ListWording(
        _("Judgement factor"),
        _("Judgement factors"),
        _("What you decide is going on, but cannot see directly. For example, an infection."),
    ),
    Category.SIGN.value: ListWording(
        _("Sign or symptom"),
        _("Signs and symptoms"),
        _("What the problem causes, and you can ask about or find. For example, a fever."),
    ),
    Category.TREATMENT.value: ListWording(
        _("Treatment"),
        _("Treatments"),
        _("Something you could do or offer. For example, a medicine or a referral."),
    ),
}
CHOICES = [(category, wording.one) for category, wording in LISTS.items()]
