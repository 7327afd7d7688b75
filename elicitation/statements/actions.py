"""The team's changes to its lists of statements."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.files.statements import MAX_STATEMENTS
from elicitation.maths.names import name_key
from elicitation.models import Item, Statement, StatementList, Study, User
from elicitation.statements.items import STAGE, listed
from elicitation.statements.versions import version_for

MAX_LENGTH = 1000


@transaction.atomic
def save_list(
    *, statement_list: StatementList, fields: Mapping[str, Any], texts: Sequence[str], by: User
) -> StatementList:
    """A statement has the ratings that were given to its words, question and scale."""
    statement_list.study.lock()
    wanted = checked(texts)
    if statement_list.pk:
        statement_list.refresh_from_db()
    for name, value in fields.items():
        setattr(statement_list, name, value)
    items = Item.objects.filter(round__study=statement_list.study, round__stage=STAGE)
    statement_list.version = version_for(statement_list, items)
    statement_list.save()
    _replace_statements(statement_list, wanted)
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


def _replace_statements(statement_list: StatementList, wanted: dict[str, str]) -> None:
    known = {name_key(each.text): each for each in statement_list.statements.all()}
    statement_list.statements.update(position=None)
    for position, (key, text) in enumerate(wanted.items()):
        statement = known.get(key) or Statement(statement_list=statement_list)
        statement.text, statement.position = text, position
        statement.save()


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
