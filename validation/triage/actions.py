"""Starting, completing and deleting a run of the baselines."""

from contextlib import suppress

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.files.tables import stream_table
from elicitation.jobs import Progress, enqueue
from elicitation.models import Job, Study, User
from validation.decisions.actions import local_network
from validation.files.mapping import read_mapping
from validation.files.triage import triage
from validation.models import BaselineRun, LetterBatch, SavedMapping
from validation.patients import spool
from validation.patients.actions import require_network


def start_run(
    *,
    study: Study,
    file: tuple[str, bytes],
    target: str,
    id_column: str,
    seed: int,
    letters: LetterBatch | None,
    with_network: bool,
    mapping: SavedMapping | None,
    by: User,
) -> Job:
    stream_table(file, required=[*filter(None, (target, id_column))])
    if mapping and not with_network:
        raise InputError(_("A mapping is for the network. Tick the network, or choose no mapping."))
    with transaction.atomic():
        study.lock()
        version = require_network(study).elicited if with_network else None
        run = study.baseline_runs.create(target=target, id_column=id_column, seed=seed)
        chosen = {"batch_id": letters, "version_id": version, "mapping_id": mapping}
        ids = {key: row.pk for key, row in chosen.items() if row}
        file_id = spool.put(study.pk, *file)
        run.job = enqueue(
            study,
            "run_baselines",
            queue="heavy",
            study_id=study.pk,
            run_id=run.pk,
            file_id=file_id,
            **ids,
        )
        run.save(update_fields=["job"])
        record(study, by, f"Started triage baselines for “{target}”")
    return run.job


def complete_run(
    study: Study,
    progress: Progress,
    run_id: int,
    file_id: str,
    batch_id: int = 0,
    version_id: int = 0,
    mapping_id: int = 0,
) -> str:
    try:
        run = study.baseline_runs.filter(pk=run_id).first()
        batch = study.letter_batches.filter(pk=batch_id).first()
        if run is None or (batch_id and batch is None):
            raise InputError(_("The run or its letters have been deleted."))
        if run.result is None:
            version = study.networks.get(pk=version_id) if version_id else None
            rules = []
            if version and mapping_id:
                text = study.mappings.get(pk=mapping_id).text
                rules = read_mapping(("mapping.csv", text.encode()), version.network)
            result = triage(
                spool.opened(spool.find(study.pk, file_id)),
                run.target,
                id_column=run.id_column,
                mentions=batch.features() if batch else None,
                network=local_network(version) if version else None,
                rules=rules,
                seed=run.seed,
                progress=progress,
            )
            if version:
                result["network"]["version"] = version.number
            study.baseline_runs.filter(pk=run_id).update(result=result)
        return run.get_absolute_url()
    finally:
        _discard(study, file_id)


@transaction.atomic
def delete_run(*, run: BaselineRun, by: User | None) -> None:
    run.study.lock()
    record(run.study, by, f"Deleted the triage baselines for “{run.target}”")
    if run.job:
        _discard(run.study, run.job.arguments["file_id"])
        run.job.delete()
    run.delete()


def _discard(study: Study, file_id: str) -> None:
    with suppress(InputError):
        spool.find(study.pk, file_id).unlink(missing_ok=True)
