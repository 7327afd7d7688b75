"""A study folder as a new study: an export, or tables that a team typed."""

import json
from pathlib import PurePath

import msgspec
from django.db import transaction

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.exchange.transfer.archive import FILE, load_study
from elicitation.exchange.transfer.base import Record, transfers
from elicitation.exchange.transfer.export import digest, tables_of
from elicitation.exchange.transfer.records import problems_at, row_from
from elicitation.files.folder import FORMAT, StudyFolder
from elicitation.files.sources import Source, decode
from elicitation.models import Study, User
from elicitation.people.studies.actions import create_study
from elicitation.registry import parts

MOST_PROBLEMS = 100
AS_EXPORTED = (
    "Import the export as it was, or put the tables that you want in a folder "
    f"with no {FILE} or rounds.csv."
)


@transaction.atomic
def import_study(*, source: Source, by: User) -> Study:
    """Stores all of it or none."""
    folder = StudyFolder(source)
    exported = folder.file(FILE)
    return _exported(folder, decode(*exported), by) if exported else _typed(folder, by)


def _exported(folder: StudyFolder, text: str, by: User) -> Study:
    problems: list[str] = []
    with problems_at(FILE, problems):
        try:
            # `int` refuses NaN and Infinity.
            archive = msgspec.convert(json.loads(text, parse_constant=int), Record)
        except RecursionError:
            raise InputError("It is nested too deeply.") from None
        if archive["format"] != FORMAT:
            raise InputError(f"This version of Delphinet reads only format {FORMAT}.")
        _refuse_changed_tables(folder, archive)
        study = load_study(archive, by)
        # Reading it all back finds records that are each well formed, but do not fit together.
        tables_of(study)
        for part in parts():
            part.status(study)
        return study
    raise InputError(*problems[:MOST_PROBLEMS])


def _refuse_changed_tables(folder: StudyFolder, archive: Record) -> None:
    """The study comes from the records, so an edit to a table would be lost without a word."""
    written = msgspec.convert(archive["files"], dict[str, str])
    typed = {
        f"{name}.csv" for t in transfers().values() for name in t.typed_tables if folder.has(name)
    }
    changed = [
        name
        for name in sorted(typed | set(written))
        if not (file := folder.file(name)) or digest(file[1]) != written.get(name)
    ]
    if changed:
        raise InputError(
            f"Added, changed or lost since the export: {', '.join(changed)}. {AS_EXPORTED}"
        )


def _typed(folder: StudyFolder, by: User) -> Study:
    if folder.has("rounds"):
        raise InputError(f"{folder.name}: It is an export that has lost its {FILE}. {AS_EXPORTED}")
    problems: list[str] = []
    stores = []
    for read in (read for transfer in transfers().values() for read in transfer.read(folder)):
        try:
            stores.append(read())
        except InputError as error:
            problems += error.problems
    words = {
        "title": folder.title or PurePath(folder.name).stem[:200] or "Imported study",
        "population": folder.population or "patients",
        "improvement": folder.improvement,
    }
    with problems_at("study.toml", problems):
        row_from(Study, " ".join(words), words)
    if problems:
        raise InputError(*dict.fromkeys(problems))
    if not (any(stores) or folder.title):
        raise InputError(f"{folder.name}: It holds no study.toml, and none of a study's tables.")
    study = create_study(**words, method=folder.settings, by=by, is_example=False)
    for store in filter(None, stores):
        store(study, by)
    record(study, by, "Imported the study from a folder of tables")
    return study
