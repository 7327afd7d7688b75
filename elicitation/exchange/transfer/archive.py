"""study.json: everything that rebuilds a study on another site."""

from dataclasses import asdict

import msgspec
from django.db.models import Q

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.exchange.transfer.base import Record, Rows, Transfer, transfers
from elicitation.exchange.transfer.records import (
    check_shape,
    dump_rows,
    each,
    load_rows,
    record_of,
    row_from,
)
from elicitation.exchange.transfer.rounds import dump_round, final_rounds, load_round
from elicitation.models import ConsentText, Membership, Outcome, Override, Round, Study, User
from elicitation.models.ids import Ids

FILE = "study.json"
STUDY = "title population improvement settings reminder_days"


def _transfer_of(row: Record) -> Transfer:
    return transfers()[msgspec.convert(row["stage"], str)]


def _outcome(outcome: Record, ids: Ids) -> None:
    _transfer_of(outcome).translate_outcome(outcome["data"], ids)


def _override(override: Record, ids: Ids) -> None:
    override["key"] = _transfer_of(override).key(msgspec.convert(override["key"], str), ids)


def sections(*, after_rounds: bool = False) -> list[Rows]:
    of_a_stage = Q(stage__in=list(transfers()))  # The report keeps its workings as outcomes too.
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
    rounds = [round_ for stage in transfers() for round_ in final_rounds(study, stage)]
    for number, round_ in enumerate(rounds, 1):
        ids.add(Round, round_.pk, number)
    archive["round"] = [dump_round(r, ids) | {"id": n} for n, r in enumerate(rounds, 1)]
    archive |= {
        rows.name: dump_rows(rows, study, ids, rows.in_export)
        for rows in sections(after_rounds=True)
    }
    for transfer in transfers().values():
        transfer.exported(study, archive)
    return archive


def load_study(archive: Record, by: User) -> Study:
    """Call it in a transaction. Later sections name earlier ones, so a faulty one ends it."""
    lists = ["round", *(rows.name for rows in sections() + sections(after_rounds=True))]
    check_shape(archive, study=Record, **dict.fromkeys(lists, list[Record]))
    ids = Ids(exporting=False)
    study: Study = row_from(Study, STUDY, archive["study"])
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
