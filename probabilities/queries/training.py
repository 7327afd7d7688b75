"""Five traps in judging how common things are, and who has worked through them."""

from dataclasses import dataclass
from typing import TYPE_CHECKING
from uuid import UUID

from django.db import transaction
from django.utils.translation import gettext_lazy as _

from elicitation.models import Panellist
from elicitation.rounds.queries.sheet import AnswerSheet
from probabilities.models import Training

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

SECONDS_EACH = 45


@dataclass(frozen=True)
class Exercise:
    story: "StrOrPromise"
    question: "StrOrPromise"
    choices: tuple["StrOrPromise", ...]
    right: int
    trap: "StrOrPromise"
    explanation: "StrOrPromise"
    advice: "StrOrPromise"


EXERCISES = (
    Exercise(
        # Translators: Adapt this puzzle to a novel in your language. The first kind of word must
        # be part of the second: Dutch "ing" and "n", or Spanish "ando" and "d". Its explanation
        # needs three common words of the second kind that are not of the first.
        _("You open an English novel and count two kinds of word. Go with your first feeling."),
        _("Which kind is more common?"),
        (_("Words that end in “ing”"), _("Words whose last letter but one is “n”")),
        1,
        _("Recall bias: what comes to mind feels common"),
        _(
            "Every word that ends in “ing” has “n” as its last letter but one. So do “and”, "
            "“went” and “think”. The first kind is only easier to call to mind."
        ),
        _("Striking examples stay in the memory. Picture all that you meet in an ordinary month."),
    ),
    Exercise(
        _(
            "A town has 20 professional basketball players, and 18 of them are very tall. "
            "In all, 1,800 very tall people live there."
        ),
        _("Of 100 very tall people in the town, how many play professionally?"),
        (_("About 1"), _("About 18"), _("About 90")),
        0,
        _("Inverse probability: turning the question round"),
        _(
            "Of the players, 90 in 100 are very tall. But of the very tall, only 18 in 1,800 "
            "are players, which is 1 in 100."
        ),
        _(
            "How many with a cause show its effect is not how many with the effect have the "
            "cause. Start from the 100 described."
        ),
    ),
    Exercise(
        _(
            "Of 1,000 bags at an airport, 10 hold something banned. The scanner beeps for 9 of "
            "those 10. It also beeps for 1 in 10 of the harmless bags."
        ),
        _("Of 100 bags that beep, how many hold something banned?"),
        (_("About 90"), _("About 50"), _("About 8")),
        2,
        _("Base rates: forgetting how rare it was to begin with"),
        _(
            "The 990 harmless bags give 99 beeps, and the others give 9. "
            "That is 9 in 108, or about 8 in 100."
        ),
        _("Something rare can stay rare after a warning sign. Ask first how common it is."),
    ),
    Exercise(
        _("Give yourself five seconds, and do not work it out."),
        _("Roughly what is 1 × 2 × 3 × 4 × 5 × 6 × 7 × 8?"),
        (_("500"), _("2,000"), _("10,000"), _("40,000")),
        3,
        _("Anchoring: staying close to the first number"),
        _(
            "It is 40,320. Most people multiply the first few numbers, reach 24 or 120, "
            "and then move up far too little."
        ),
        _("Your last answer is an anchor too. Ask how far this change really moves it."),
    ),
    Exercise(
        _("Lake Baikal is in Siberia. Choose the narrowest range that you would bet on."),
        _("How deep is it at its deepest?"),
        (_("200 to 500 metres"), _("500 to 1,200 metres"), _("200 to 2,000 metres")),
        2,
        _("Overconfidence: ranges that are too narrow"),
        _(
            "It is about 1,640 metres deep. A narrow range feels more expert, but people's "
            "ranges miss the truth far more often than they expect."
        ),
        _("Before you give a range, picture examples at both ends. Keep 0 and 100 for certainty."),
    ),
)


def exercises_done(person: UUID) -> int:
    theirs = Training.objects.filter(panellist__pseudonym=person)
    return theirs.values_list("done", flat=True).first() or 0


def exercises_owed(sheet: AnswerSheet) -> int:
    """Nobody is kept from answers that they have already given."""
    return 0 if sheet.own or sheet.hidden else len(EXERCISES) - exercises_done(sheet.person)


@transaction.atomic
def finish_exercise(*, panellist: Panellist, number: int) -> None:
    """Those before it count too, since a page that was offline reports only its latest."""
    Training.objects.get_or_create(panellist=panellist)
    Training.objects.filter(panellist=panellist, done__lt=number).update(done=number)
