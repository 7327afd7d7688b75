"""Storing a survey tool's export as finished rounds, and undoing that."""

import hashlib
from collections import defaultdict

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.exchange.transfer.people import Typed, store_people
from elicitation.exchange.transfer.rounds import add_final_round
from elicitation.maths.agreement import by_round
from elicitation.maths.names import name_key
from elicitation.models import Item, Round, Study, User
from elicitation.models.round import UNFINISHED, State
from elicitation.statements.actions.editing import checked, save_list
from elicitation.statements.files.surveys import Survey
from elicitation.statements.forms import SCALES, WordingForm
from elicitation.statements.maths.consensus import RAND, Rating, Scale
from elicitation.statements.models import StatementList
from elicitation.statements.queries.items import STAGE, item_for, listed
from elicitation.statements.queries.results import take_snapshot
from elicitation.statements.stored import (
    StatementPayload,
    StatementsContext,
)

MAX_RATINGS = 50_000
MAX_ROUNDS = 10


def check_import(study: Study, survey: Survey) -> None:
    checked(survey.items)
    if str(survey.scale) not in SCALES:
        raise InputError(_("A list cannot be rated %(scale)s.") % {"scale": survey.scale})
    if len(survey.ratings) > MAX_RATINGS or len(by_round(survey.ratings)) > MAX_ROUNDS:
        limits = {"ratings": f"{MAX_RATINGS:,}", "rounds": MAX_ROUNDS}
        raise InputError(_("A file may hold %(ratings)s ratings and %(rounds)s rounds.") % limits)
    rounds = study.rounds.filter(stage=STAGE)
    if rounds.filter(state__in=UNFINISHED).exists():
        raise InputError(_("A statement round is under way. Finish or discard it first."))
    if same := _imported_from(study, _digest(survey)):
        raise InputError(
            _("These ratings are already round %(number)s.") % {"number": same[0].number}
        )


def wording_for(scale: Scale, labels: dict[int, str]) -> dict[str, str]:
    """A new list's question, and what each end of its scale means."""
    if scale == RAND and not labels:
        fields = WordingForm.base_fields
        return {name: str(field.initial) for name, field in fields.items() if field.initial}
    return {
        "question": _("How do you rate this?"),
        "low_label": labels.get(scale.low, _("Lowest"))[:60],
        "high_label": labels.get(scale.high, _("Highest"))[:60],
    }


@transaction.atomic
def import_survey(*, survey: Survey, statement_list: StatementList, by: User) -> Round:
    """Adds to the list any statements that it lacks. Returns the last round that it made."""
    study = statement_list.study
    study.lock()
    check_import(study, survey)
    held = listed(study).filter(statement_list=statement_list.pk)
    texts = list(held.values_list("text", flat=True))
    added = sorted(set(map(name_key, survey.items)) - set(map(name_key, texts)))
    save_list(statement_list=statement_list, fields={}, texts=[*texts, *survey.items], by=by)
    context = StatementsContext(_digest(survey), added).as_json()
    for ratings in by_round(survey.ratings):
        round_ = add_final_round(study, STAGE, context, len({r.panellist for r in ratings}))
        rated = {name_key(rating.item) for rating in ratings}
        statements = listed(study).filter(statement_list=statement_list)
        items = {key: item_for(s) for s in statements if (key := name_key(s.text)) in rated}
        for item in items.values():
            item.round = round_
        Item.objects.bulk_create(items.values())
        _store_answers(round_, ratings, items)
        round_.snapshot = take_snapshot(round_)
        round_.save()
        record(study, by, f"Imported round {round_.number} of the {STAGE} stage")
    return round_


def rounds_imported_with(round_: Round) -> list[Round]:
    """Every round that came from its file, if the import can still be undone."""
    if not (digest := StatementsContext.of(round_).imported):
        raise InputError(_("Round %(number)s was not imported.") % {"number": round_.number})
    rounds = round_.study.rounds.filter(stage=STAGE)
    together = _imported_from(round_.study, digest)
    later = rounds.filter(number__gt=together[-1].number).last()
    if later and later.state == State.DRAFT:
        raise InputError(_("A statement round is under way. Finish or discard it first."))
    if later:
        problem = (
            _("Round %(number)s was imported later. Undo that import first.")
            if StatementsContext.of(later).imported
            else _("The panel was asked round %(number)s after this import, so it must stay.")
        )
        raise InputError(problem % {"number": later.number})
    return together


@transaction.atomic
def undo_import(*, round_: Round, by: User) -> None:
    """Deletes the file's rounds, and takes the statements that it added off the list."""
    study = round_.study
    study.lock_active()
    for each in rounds_imported_with(round_):
        lists = {StatementPayload.of(item).list.id for item in each.items.all()}
        held = listed(study).filter(statement_list__in=lists)
        added = set(StatementsContext.of(each).added or ())
        held.filter(pk__in=[s.pk for s in held if name_key(s.text) in added]).update(position=None)
        # An import's pseudonyms belong to nobody, and take their answers with them.
        study.pseudonyms.filter(submissions__ballot__round=each).delete()
        record(study, by, f"Undid the import of round {each.number} of the {STAGE} stage")
        each.delete()


def _imported_from(study: Study, digest: str) -> list[Round]:
    rounds = study.rounds.filter(stage=STAGE)
    return [each for each in rounds if StatementsContext.of(each).imported == digest]


def _digest(survey: Survey) -> str:
    given = sorted(f"{r.round} {r.item} {r.score}" for r in survey.ratings)
    return hashlib.sha256(repr((survey.scale, given)).encode()).hexdigest()


def _store_answers(round_: Round, ratings: list[Rating], items: dict[str, Item]) -> None:
    said: dict[str, dict[str, int | None]] = defaultdict(dict)
    for rating in ratings:
        said[rating.panellist][items[name_key(rating.item)].key] = rating.score
    store_people(round_, Typed().people(said), {})
