"""The team's changes to its lists of statements."""

from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.maths.names import name_key
from elicitation.models import Item, Study, User
from elicitation.statements.files.surveys import MAX_STATEMENTS
from elicitation.statements.models import Statement, StatementList
from elicitation.statements.queries.applying import version_for
from elicitation.statements.queries.items import STAGE, listed
from elicitation.statements.stored import (
    StatementPayload,
)

MAX_LENGTH = 1000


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
