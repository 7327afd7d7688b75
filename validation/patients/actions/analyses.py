"""The kinds of analysis that a dataset can be put through, and running one as a job."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from bnbuild.handover import NetworkVersion, current_network
from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.jobs.kinds import Progress, enqueue
from elicitation.models import Study, User
from elicitation.registry import plugins
from validation.models import Analysis, Dataset

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Work = Callable[[Analysis, Progress], Any]  # Returns the result, as JSON holds it.


@dataclass(frozen=True)
class Kind:
    key: str
    title: "StrOrPromise"
    form_url_name: str  # Takes `study_id` and `dataset_id`.
    result_url_name: str  # Takes `study_id` and `analysis_id`.
    work: Work
    example: Callable[[NetworkVersion], dict[str, Any]]  # Its options in the example study.


def analysis(
    kind: str,
    title: "StrOrPromise",
    form_url_name: str,
    result_url_name: str = "",
    *,
    example: Callable[[NetworkVersion], dict[str, Any]] = lambda version: {},
) -> Callable[[Work], Kind]:
    """For a plugin's `analyses`. The result's page defaults to `validation:<kind>`."""

    def declare(work: Work) -> Kind:
        page = result_url_name or f"validation:{kind}"
        return Kind(kind, title, form_url_name, page, work, example)

    return declare


def kinds() -> dict[str, Kind]:
    return {kind.key: kind for each in plugins() for kind in each.analyses}


def network_needed(study: Study) -> NetworkVersion:
    if (version := current_network(study)) is None:
        raise InputError(_("Patients are tested against a network. Build or import one first."))
    return version


@transaction.atomic
def start_analysis(
    *,
    dataset: Dataset,
    kind: str,
    options: dict[str, Any],
    by: User,
    version: NetworkVersion | None = None,
) -> Analysis:
    """Redirect to what it returns. `version` defaults to the current network."""
    study = dataset.study
    study.lock()
    version = version or network_needed(study)
    row = study.analyses.create(dataset=dataset, version=version, kind=kind, options=options)
    row.job = enqueue(study, "run_analysis", analysis_id=row.pk)
    row.save(update_fields=["job"])
    record(study, by, f"Started the analysis “{kinds()[kind].title}” of “{dataset.name}”")
    return row


def complete_analysis(row: Analysis, progress: Progress) -> None:
    if row.result is None:
        row.result = kinds()[row.kind].work(row, progress)
        Analysis.objects.filter(pk=row.pk).update(result=row.result)


def result_url(row: Analysis) -> str:
    return reverse(kinds()[row.kind].result_url_name, args=[row.study_id, row.pk])
