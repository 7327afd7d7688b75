from typing import Any

from django.utils.translation import gettext_lazy as _

from elicitation.errors import InputError
from elicitation.jobs import Progress, job
from elicitation.models import Job, Study, User
from validation.files.mapping import read_mapped_cases, read_mapping
from validation.letters.actions import store_batch
from validation.models import Analysis, SavedMapping
from validation.patients import spool
from validation.patients.actions import (
    complete_analysis,
    network_to_read,
    result_url,
    store_dataset,
)
from validation.triage.actions import complete_run


@job(_("Analysing the dataset"), Job.Queue.HEAVY)
def run_analysis(progress: Progress, analysis_id: int) -> str:
    if (row := Analysis.objects.filter(pk=analysis_id).first()) is None:
        raise InputError(str(_("The dataset has been deleted.")))
    complete_analysis(row, progress)
    return result_url(row)


@job(_("Reading the dataset"), Job.Queue.HEAVY, upload_page="validation:upload_patients")
def read_patients(progress: Progress, mapping_id: int, user_id: int, file_id: str) -> str:
    if (mapping := SavedMapping.objects.filter(pk=mapping_id).first()) is None:
        raise InputError(str(_("The mapping has been deleted. Upload the file again.")))
    study, by = mapping.study, User.objects.filter(pk=user_id).first()
    path = spool.find(study.pk, file_id)
    try:
        network = network_to_read(study)
        rules = read_mapping(("mapping.csv", mapping.text.encode()), network)
        cases = read_mapped_cases(spool.opened(path), network, rules)
        dataset = store_dataset(study=study, name=mapping.name, network=network, cases=cases, by=by)
    except InputError:  # Its text may quote a patient's value, which a job's row must not hold.
        cause = _("The network changed, and the file no longer fits it. Upload the file again.")
        raise InputError(str(cause)) from None
    finally:
        path.unlink(missing_ok=True)
    return dataset.get_absolute_url()


@job(_("Running the triage baselines"), Job.Queue.HEAVY, upload_page="validation:start_baselines")
def run_baselines(progress: Progress, study_id: int, **ids: Any) -> str:
    return complete_run(Study.objects.get(pk=study_id), progress, **ids)


@job(_("Reading the letters"), Job.Queue.HEAVY, upload_page="validation:upload_letters")
def read_letter_batch(progress: Progress, study_id: int, user_id: int, file_id: str) -> str:
    path = spool.find(study_id, file_id)
    try:
        study, by = Study.objects.get(pk=study_id), User.objects.filter(pk=user_id).first()
        source = (f"letters{path.suffix}", path.read_bytes())
        return store_batch(study=study, source=source, by=by, progress=progress).get_absolute_url()
    finally:
        path.unlink(missing_ok=True)
