"""A study as an anonymised zip: its tables, and the study.json that rebuilds it on another site."""

import hashlib
import io
import json
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict

import msgspec
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.exchange.transfer.base import (
    Record,
    Rows,
    Transfer,
    dump_rows,
    record_of,
    transfers,
)
from elicitation.exchange.transfer.people import label
from elicitation.exchange.transfer.rounds import dump_round, final_rounds, settled_people
from elicitation.files.folder import FORMAT, ROUNDS, write_study_toml
from elicitation.files.groups import GROUPS
from elicitation.maths.memo import memoising
from elicitation.models import ConsentText, Outcome, Override, Round, Study, User
from elicitation.models.ids import Ids
from elicitation.models.round import FINISHED
from elicitation.people.panel.counts import panel_counts
from elicitation.rounds.queries.responses import counted_people
from elicitation.rounds.queries.turnout import turnout

FILE = "study.json"
STUDY = "title population improvement language cases experts usual_care settings reminder_days"


def _transfer_of(row: Record) -> Transfer:
    return transfers()[msgspec.convert(row["stage"], str)]


def _outcome(outcome: Record, ids: Ids) -> None:
    _transfer_of(outcome).translate_outcome(outcome["data"], ids)


def _override(override: Record, ids: Ids) -> None:
    override["key"] = _transfer_of(override).key(msgspec.convert(override["key"], str), ids)


def sections(*, after_rounds: bool = False) -> list[Rows]:
    of_a_stage = Q(stage__in=list(transfers()))  # Leaves out the report's cached outcomes.
    every = [
        Rows(ConsentText, "version information eligibility statement"),
        *(rows for transfer in transfers().values() for rows in transfer.rows),
        Rows(Outcome, "stage data based_on at", translate=_outcome, in_export=of_a_stage),
        Rows(Override, "stage key decision reason at", translate=_override),
    ]
    return [rows for rows in every if rows.after_rounds == after_rounds]


def dump_study(study: Study) -> Record:
    ids = Ids(exporting=True)
    archive: Record = {"study": record_of(study, STUDY) | {"settings": asdict(study.method)}}
    archive |= {rows.name: dump_rows(rows, study, ids, rows.in_export) for rows in sections()}
    archive["categories"], archive["groups"] = study.categories, study.groups
    rounds = [round_ for stage in transfers() for round_ in final_rounds(study, stage)]
    for number, round_ in enumerate(rounds, 1):
        ids.add(Round, round_.pk, number)
    workshops = [(r.stage, r.number, *turnout(r)) for r in rounds if r.is_workshop]
    archive["panel"] = panel_counts(study).as_json() | {"workshops": workshops}
    archive["round"] = [dump_round(r, ids) | {"id": n} for n, r in enumerate(rounds, 1)]
    archive |= {
        rows.name: dump_rows(rows, study, ids, rows.in_export)
        for rows in sections(after_rounds=True)
    }
    for transfer in transfers().values():
        transfer.exported(study, archive)
    return archive


@transaction.atomic
def export_study(*, study: Study, by: User | None) -> bytes:
    content = export_zip(study)
    record(study, by, "Exported the study folder")
    return content


@transaction.atomic
def export_zip(study: Study) -> bytes:
    """The same study always gives the same bytes."""
    study.lock()
    if study.rounds.filter(state__in=FINISHED, snapshot__isnull=True).exists():
        raise InputError(_("A round's results are still being worked out. Try again shortly."))
    with memoising():
        files = {name: text.encode() for name, text in tables_of(study).items()}
        digests = {name: digest(content) for name, content in files.items()}
        archive = dump_study(study) | {"format": FORMAT, "files": digests}
    files[FILE] = json.dumps(archive, sort_keys=True, ensure_ascii=False).encode()
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zipped:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)  # Dated 1980, whenever it is written.
            member.external_attr = 0o644 << 16
            zipped.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    return content.getvalue()


def tables_of(study: Study) -> dict[str, str]:
    rounds = (
        [
            *(stage, round_.number, round_.panel_size),
            len(counted_people(round_)) if round_.format.is_submitted else None,
            json.dumps(asdict(round_.method)),
        ]
        for stage in transfers()
        for round_ in final_rounds(study, stage)
    )
    files, settings, words = ROUNDS.write(rounds), study.method, study.own_words
    more: Record = {} if study.language == "en" else {"language": study.language}
    if study.is_simulated:
        more["simulated"] = True
    for transfer in transfers().values():
        files |= transfer.tables(study)
        settings = transfer.settings(study) or settings
        words |= transfer.own_words(study)
        more |= transfer.study_keys(study)
    if members := sorted(set(_group_members(study))):
        files |= GROUPS.write(members)
    return files | write_study_toml(
        study.title,
        study.population,
        study.improvement,
        settings,
        study.category_list,
        more=more,
        **words,
    )


def _group_members(study: Study) -> Iterator[tuple[str, str]]:
    for round_ in study.rounds.filter(state__in=FINISHED).exclude(group_of={}):
        sizes = Counter(person.group for person in settled_people(round_) if person.group)
        for group, size in sizes.items():
            yield from ((label(round_, group, place + 1), group) for place in range(size))


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
