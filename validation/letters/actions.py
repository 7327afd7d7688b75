"""Saving a study's lexicon, and reading letters with it into batches of labels."""

import re
import zipfile
from collections.abc import Iterable, Sequence
from io import BytesIO
from itertools import zip_longest
from pathlib import PurePath
from typing import Any

from django.core import signing
from django.db import transaction
from django.http import QueryDict
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from bnbuild.handover import current_network
from elicitation.audit import record
from elicitation.documents.blocks import count_of
from elicitation.errors import InputError
from elicitation.files.notes import notes_to
from elicitation.files.output import csv_text
from elicitation.files.sources import MAX_BYTES, Source
from elicitation.files.tables import MAX_PROBLEMS
from elicitation.jobs import Progress, enqueue
from elicitation.models import Job, Study, User
from validation.files.letter_names import id_only
from validation.files.letters import is_text_table, read_letters
from validation.files.lexicon import COLUMNS, lexicon_csv, read_lexicon
from validation.maths.letters.extraction import ABSENT, extract, findings_of
from validation.maths.letters.lexicon import KINDS, Lexicon
from validation.models import LetterBatch, StudyLexicon
from validation.patients import spool

COLLECTIONS = (".zip", ".csv", ".tsv", ".xlsx")
PROGRESS_EVERY = 200
_FILE = re.compile(r"^[^:]*?\.\w+(?=:|, line )")


def lexicon_of(study: Study) -> Lexicon | None:
    row = StudyLexicon.objects.filter(study=study).first()
    return read_lexicon(("lexicon.csv", row.text.encode())) if row else None


def require_lexicon(study: Study) -> Lexicon:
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


def start_reading(*, study: Study, files: Sequence[Any], by: User) -> Job:
    file_id = spool.put(study.pk, *_as_one_file(files))
    return enqueue(study, "read_letter_batch", study_id=study.pk, user_id=by.pk, file_id=file_id)


def _as_one_file(files: Sequence[Any]) -> tuple[str, bytes]:
    if sum(file.size for file in files) > MAX_BYTES:
        raise InputError(_("The files are over the limit of %(n)s MB.") % {"n": MAX_BYTES // 10**6})
    if any(PurePath(file.name).suffix.lower() in COLLECTIONS for file in files):
        if len(files) > 1:
            raise InputError(_("Upload a zip or a table on its own."))
        return files[0].name, files[0].read()
    contents = [(file.name, file.read()) for file in files]
    if len(contents) == 1 and is_text_table(*contents[0]):
        return "letters.tsv", contents[0][1]
    packed = BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in contents:
            archive.writestr(name, content)
    return "letters.zip", packed.getvalue()


def store_batch(
    *, study: Study, source: Source, by: User | None, progress: Progress, name: str = ""
) -> LetterBatch:
    lexicon = require_lexicon(study)
    remarks: list[str] = []
    try:
        with notes_to(remarks.append):
            letters = read_letters(source)
    except InputError as error:
        raise InputError(*_ids_only([*error.problems, *remarks[:MAX_PROBLEMS]])) from None
    labels, features = list(lexicon.labels), {}
    for done, letter in enumerate(letters.first):
        if done % PROGRESS_EVERY == 0:
            progress(done, len(letters.first))
        found = findings_of(extract(lexicon, letter.text))
        features[letter.patient] = dict.fromkeys(labels, ABSENT) | found
    notes = _ids_only([*letters.unread, *remarks])
    if letters.later:
        notes.insert(0, _("Later letters of the same patients: %(n)s.") % {"n": letters.later})
    when = date_format(timezone.localtime(), "j F Y, H:i")
    with transaction.atomic():
        study.lock()
        record(study, by, f"Read the letters of {count_of(len(features), 'patient')}")
        return LetterBatch.objects.create(
            study=study,
            name=name or _("Letters read on %(when)s") % {"when": when},
            size=len(features),
            labels=labels,
            patients=LetterBatch.packed(labels, features),
            notes=notes,
        )


def _ids_only(problems: Iterable[str]) -> list[str]:
    """A file's folder and date could identify someone. The rest of its name is the patient's id."""
    return [_FILE.sub(lambda path: id_only(path[0]), problem) for problem in problems]


@transaction.atomic
def settle_mentions(*, batch: LetterBatch, answers: dict[tuple[int, int], str], by: User) -> None:
    batch.study.lock()
    batch.refresh_from_db(fields=["patients"])
    for (patient, label), found in answers.items():
        batch.settle(patient, label, found)
    batch.save(update_fields=["patients"])
    record(batch.study, by, f"Settled {count_of(len(answers), 'mention')} in “{batch.name}”")


@transaction.atomic
def delete_batch(*, batch: LetterBatch, by: User | None) -> None:
    batch.study.lock()
    batch.study.jobs.filter(result_url=batch.get_absolute_url()).delete()
    record(batch.study, by, f"Deleted the batch “{batch.name}”")
    batch.delete()
