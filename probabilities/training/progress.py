"""Who has done how many of the exercises."""

from uuid import UUID

from django.db import transaction

from elicitation.models import Panellist
from elicitation.rounds.sheet import Sheet
from probabilities.models import Training
from probabilities.training.exercises import EXERCISES


def exercises_done(person: UUID) -> int:
    theirs = Training.objects.filter(panellist__pseudonym=person)
    return theirs.values_list("done", flat=True).first() or 0


def exercises_owed(sheet: Sheet) -> int:
    """Nobody is kept from answers that they have already given."""
    return 0 if sheet.own or sheet.hidden else len(EXERCISES) - exercises_done(sheet.person)


@transaction.atomic
def finish_exercise(*, panellist: Panellist, number: int) -> None:
    """Those before it count too, since a page that was offline reports only its latest."""
    Training.objects.get_or_create(panellist=panellist)
    Training.objects.filter(panellist=panellist, done__lt=number).update(done=number)
