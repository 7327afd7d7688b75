"""A study's lexicon: reading it, taking it from the page's table, and saving it."""

from itertools import zip_longest

from django.core import signing
from django.db import transaction
from django.http import QueryDict
from django.utils.translation import gettext as _

from bnbuild.handover import current_network
from elicitation.audit import record
from elicitation.documents.blocks import count_of
from elicitation.errors import InputError
from elicitation.files.output import csv_text
from elicitation.models import Study, User
from validation.files.lexicon import COLUMNS, lexicon_csv, read_lexicon
from validation.maths.letters.lexicon import KINDS, Lexicon
from validation.models import StudyLexicon


def lexicon_of(study: Study) -> Lexicon | None:
    row = StudyLexicon.objects.filter(study=study).first()
    return read_lexicon(("lexicon.csv", row.text.encode())) if row else None


def lexicon_needed(study: Study) -> Lexicon:
    if (lexicon := lexicon_of(study)) is None:
        raise InputError(_("Letters are read with the study's lexicon. Save one first."))
    return lexicon


def typed_rows(posted: QueryDict) -> list[list[str]]:
    return [list(row) for row in zip_longest(*map(posted.getlist, COLUMNS), fillvalue="")]


def typed_lexicon(posted: QueryDict) -> Lexicon:
    return read_lexicon((_("Lexicon"), csv_text(COLUMNS, typed_rows(posted)).encode()))


def as_opened(lexicon: Lexicon) -> str:
    """What the page sends back, so that its own changes can be told from other people's."""
    return signing.Signer(salt=__name__).sign_object(lexicon.to_json(), compress=True)


def merged_lexicon(posted: QueryDict, stored: Lexicon) -> Lexicon:
    """The typed rows, with those that others have added or removed since the page was opened."""
    typed = typed_lexicon(posted)
    try:
        rows_opened = signing.Signer(salt=__name__).unsign_object(posted.get("opened", ""))
    except signing.BadSignature:
        return typed
    opened = set(Lexicon.from_json(rows_opened).entries)
    removed, known = opened - set(stored.entries), opened | set(typed.entries)
    rows = [row for row in typed.entries if row not in removed]
    rows += [row for row in stored.entries if row not in known]
    return read_lexicon((_("Lexicon"), lexicon_csv(Lexicon(tuple(rows))).encode()))


def suggested_labels(study: Study) -> list[str]:
    version = current_network(study)
    nodes = version.network.nodes if version else ()
    states = [f"{node.name} = {state}" for node in nodes for state in node.states]
    return [*states, *(f"[{kind}]" for kind in KINDS)]


@transaction.atomic
def save_lexicon(*, study: Study, lexicon: Lexicon, by: User | None) -> None:
    study.lock()
    StudyLexicon.objects.update_or_create(study=study, defaults={"text": lexicon_csv(lexicon)})
    record(study, by, f"Saved the lexicon, with {count_of(len(lexicon.labels), 'label')}")
