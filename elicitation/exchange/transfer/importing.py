"""A new study from an export, from tables that a team typed, or as a copy of another study."""

import json
from collections.abc import Collection
from dataclasses import asdict
from pathlib import PurePath

import msgspec
from django.db import transaction

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.exchange.transfer.base import (
    Record,
    check_shape,
    dump_rows,
    each,
    load_rows,
    problems_at,
    row_from,
    transfers,
)
from elicitation.exchange.transfer.export import FILE, STUDY, digest, sections, tables_of
from elicitation.exchange.transfer.rounds import load_round
from elicitation.files.folder import StudyFolder, check_format
from elicitation.files.groups import GROUPS, note_unlisted, read_groups
from elicitation.files.sources import Source, decode
from elicitation.languages import in_language
from elicitation.maths.categories import categories_json, check_categories, stored_categories
from elicitation.maths.groups import group_names
from elicitation.models import Membership, Round, Study, User
from elicitation.models.ids import Ids
from elicitation.people.panel.counts import PanelCounts
from elicitation.people.panel.groups import name_groups
from elicitation.people.studies.actions import create_study
from elicitation.registry import parts

MOST_PROBLEMS = 100
AS_EXPORTED = (
    "Import the export as it was, or put the tables that you want in a folder "
    f"with no {FILE} or rounds.csv."
)


@transaction.atomic
def copy_study(*, source: Study, title: str, options: Collection[str], by: User) -> Study:
    """`options` are any of "structure", "scenarios" and "statements". No person or answer moves."""
    source.lock()
    study = create_study(
        title=title,
        population=source.population,
        improvement=source.improvement,
        language=source.language,
        cases=source.cases,
        experts=source.experts,
        usual_care=source.usual_care,
        method=source.method,
        categories=source.category_list,
        by=by,
    )
    consent = source.consent_texts.values("information", "eligibility", "statement").latest()
    study.consent_texts.update(**consent)
    study.groups = source.groups
    study.save(update_fields=["groups"])
    out, back = Ids(exporting=True), Ids(exporting=False)
    for rows in sections():
        if rows.template in ("", *options):
            load_rows(rows, dump_rows(rows, source, out, rows.in_template), study, by, back)
    for transfer in transfers().values():
        transfer.copy(source, study, options, by)
    record(study, by, f"Copied the set-up of “{source.title}”")
    return study


@transaction.atomic
def import_study(*, source: Source, by: User) -> Study:
    """Stores all of it or none."""
    folder = StudyFolder(source)
    exported = folder.file(FILE)
    study = _exported(folder, decode(*exported), by) if exported else _typed(folder, by)
    study.imported_as_simulated = folder.is_simulated
    study.save(update_fields=["imported_as_simulated"])
    return study


def _exported(folder: StudyFolder, text: str, by: User) -> Study:
    problems: list[str] = []
    with problems_at(FILE, problems):
        try:
            # `int` refuses NaN and Infinity.
            archive = msgspec.convert(json.loads(text, parse_constant=int), Record)
        except RecursionError:
            raise InputError("It is nested too deeply.") from None
        check_format(archive["format"])
        _refuse_changed_tables(folder, archive)
        study = load_study(archive, by)
        # Reading it all back finds records that are each well formed, but do not fit together.
        tables_of(study)
        for part in parts():
            part.status(study)
        return study
    raise InputError(*problems[:MOST_PROBLEMS])


def load_study(archive: Record, by: User) -> Study:
    """Call it in a transaction. Later sections name earlier ones, so a faulty one ends it."""
    every = sections() + sections(after_rounds=True)
    archive = {rows.name: [] for rows in every if rows.optional} | archive
    lists = ["round", *(rows.name for rows in every)]
    check_shape(archive, study=Record, **dict.fromkeys(lists, list[Record]))
    ids = Ids(exporting=False)
    unstated = Study().own_words | {"language": "en"}
    study: Study = row_from(Study, STUDY, unstated | archive["study"])
    categories = stored_categories(archive.get("categories", []))
    check_categories(categories)
    study.categories = categories_json(categories)
    study.groups = group_names(msgspec.convert(archive.get("groups", []), list[str]))
    study.imported_panel = msgspec.convert(archive.get("panel", {}), PanelCounts).as_json()
    study.settings = asdict(study.method)
    study.save()
    Membership.objects.create(study=study, user=by, role=Membership.Role.OWNER)
    for rows in sections():
        load_rows(rows, archive[rows.name], study, by, ids)
    if not study.consent_texts.exists():
        raise InputError("It has no consent text.")
    each("round", archive["round"], lambda r: ids.add(Round, r["id"], load_round(r, study, ids).pk))
    for rows in sections(after_rounds=True):
        load_rows(rows, archive[rows.name], study, by, ids)
    for transfer in transfers().values():
        transfer.imported(study)
    record(study, by, "Imported the study, with its decisions, from an export")
    return study


def _refuse_changed_tables(folder: StudyFolder, archive: Record) -> None:
    """The study comes from the records, so an edit to a table would be lost without a word."""
    written = msgspec.convert(archive["files"], dict[str, str])
    tables = [GROUPS.name, *(name for t in transfers().values() for name in t.typed_tables)]
    typed = {f"{name}.csv" for name in tables if folder.has(name)}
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
    with in_language(folder.language):
        cases = Study(**folder.own_words).nouns["cases"]
    words = {
        "title": folder.title or PurePath(folder.name).stem[:200] or "Imported study",
        "population": folder.population or cases,
        "language": folder.language,
        "improvement": folder.improvement,
        **folder.own_words,
    }
    with problems_at("study.toml", problems):
        row_from(Study, " ".join(words), words)
    if problems:
        raise InputError(*dict.fromkeys(problems))
    if not (any(stores) or folder.title):
        raise InputError(f"{folder.name}: It holds no study.toml, and none of a study's tables.")
    study = create_study(
        **words, method=folder.settings, categories=folder.categories, by=by, is_example=False
    )
    name_groups(study=study, names=sorted(set(read_groups(folder).values())), by=by)
    for store in filter(None, stores):
        store(study, by)
    note_unlisted(folder)
    record(study, by, "Imported the study from a folder of tables")
    return study
