"""The team's changes to its lists of statements, and importing a survey as finished rounds."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.exchange.transfer.people import TypedPanel, store_people
from elicitation.exchange.transfer.rounds import add_final_round
from elicitation.maths.names import name_key
from elicitation.maths.summaries import by_round
from elicitation.models import Item, Round, Study, User
from elicitation.models.round import UNFINISHED, State
from elicitation.statements.files.surveys import MAX_STATEMENTS, Survey
from elicitation.statements.forms import SCALES, WordingForm
from elicitation.statements.maths import RAND, Rating, Scale
from elicitation.statements.models import Statement, StatementList
from elicitation.statements.queries import STAGE, item_for, listed, take_snapshot, version_for
from elicitation.statements.stored import StatementPayload, StatementsContext

MAX_LENGTH = 1000
MAX_RATINGS = 50_000
MAX_ROUNDS = 10


@transaction.atomic
def save_list(
    *,
    statement_list: StatementList,
    fields: Mapping[str, Any],
    texts: Sequence[str],
    by: User,
    reworded: bool = False,
) -> StatementList:
    """A statement has the ratings that were given to its words, question and scale.

    With `reworded`, each of `retyped` is the same statement in new words.
    """
    statement_list.study.lock()
    wanted = checked(texts)
    if statement_list.pk:
        statement_list.refresh_from_db()
    for name, value in fields.items():
        setattr(statement_list, name, value)
    items = Item.objects.filter(round__study=statement_list.study, round__stage=STAGE)
    statement_list.version = version_for(statement_list, items)
    statement_list.save()
    known = _known(statement_list)
    for old, new in retyped(statement_list, texts) if reworded else ():
        known[name_key(new)] = known[name_key(old)]
        record(statement_list.study, by, f"Reworded the statement “{old}” as “{new}”")
    _replace_statements(statement_list, wanted, known)
    record(statement_list.study, by, f"Saved the list of statements “{statement_list.title}”")
    return statement_list


def checked(texts: Sequence[str]) -> dict[str, str]:
    """By `name_key`, each on one line. A repeat counts once."""
    wanted: dict[str, str] = {}
    # PostgreSQL cannot store the NULs that fixed-width exports leave.
    if any("\0" in text for text in texts):
        raise InputError(_("A statement holds a NUL character. Save the file again as CSV UTF-8."))
    for text in filter(str.strip, texts):
        wanted.setdefault(name_key(text), " ".join(text.split()))
    if not 0 < len(wanted) <= MAX_STATEMENTS:
        raise InputError(
            _("A list needs from 1 to %(most)s statements.") % {"most": MAX_STATEMENTS}
        )
    if long := [text for text in wanted.values() if len(text) > MAX_LENGTH]:
        problem = _("“%(start)s…” is over %(most)s characters long.")
        raise InputError(*(problem % {"start": text[:40], "most": MAX_LENGTH} for text in long))
    return wanted


def retyped(statement_list: StatementList, texts: Sequence[str]) -> list[tuple[str, str]]:
    """Each statement that has gone, with the new one that stands where it stood."""
    if not statement_list.pk:
        return []
    held = statement_list.statements.filter(position__isnull=False)
    old, new = {name_key(each.text): each.text for each in held}, checked(texts)
    before, after, known = list(old), list(new), _known(statement_list)
    return [
        (old[was], new[now])
        for change, i, j, m, n in SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
        if change == "replace" and j - i == n - m
        for was, now in zip(before[i:j], after[m:n], strict=True)
        if was not in new and now not in known
    ]


def _known(statement_list: StatementList) -> dict[str, Statement]:
    """By the `name_key` of its words, and of any that a round asked it in."""
    rows = statement_list.statements.in_bulk()
    items = Item.objects.filter(round__study=statement_list.study, round__stage=STAGE)
    asked = ((item.label, StatementPayload.of(item).statement) for item in items.order_by("pk"))
    known = {name_key(label): rows[pk] for label, pk in asked if pk in rows}
    return known | {name_key(each.text): each for each in rows.values()}


def _replace_statements(
    statement_list: StatementList, wanted: dict[str, str], known: dict[str, Statement]
) -> None:
    statement_list.statements.update(position=None)
    taken = {each.pk for key, each in known.items() if key == name_key(each.text) and key in wanted}
    for position, (key, text) in enumerate(wanted.items()):
        statement = known.get(key)
        # Two wordings of one statement may both be listed, and only one can have its ratings.
        if statement is None or (statement.pk in taken and key != name_key(statement.text)):
            statement = Statement(statement_list=statement_list)
        statement.text, statement.position = text, position
        statement.save()
        taken.add(statement.pk)


@transaction.atomic
def clarify_statement(*, study: Study, statement_id: int, note: str, by: User) -> None:
    study.lock()
    if (statement := listed(study).filter(pk=statement_id).first()) is None:
        raise InputError(_("That statement is no longer on a list."))
    if len(note) > MAX_LENGTH:
        raise InputError(_("A note may have %(most)s characters at most.") % {"most": MAX_LENGTH})
    statement.note = note.strip()
    statement.save()
    record(study, by, f"Clarified the statement “{statement.text}”: {statement.note}")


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
def import_survey(
    *,
    survey: Survey,
    statement_list: StatementList,
    by: User,
    group_of: dict[str, str] | None = None,
) -> Round:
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
        _store_answers(round_, ratings, items, TypedPanel(group_of))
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


def _store_answers(
    round_: Round, ratings: list[Rating], items: dict[str, Item], typed: TypedPanel
) -> None:
    said: dict[str, dict[str, int | None]] = defaultdict(dict)
    for rating in ratings:
        said[rating.panellist][items[name_key(rating.item)].key] = rating.score
    store_people(round_, typed.people(said), {})
