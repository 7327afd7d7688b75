"""Storing and deleting a study's datasets, and running an analysis of one as a job."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np
from django.db import transaction
from django.urls import reverse
from django.utils.translation import gettext as _

from bnbuild.handover import NetworkVersion, current_network, flat_network
from bnbuild.maths.inference import UNOBSERVED
from bnbuild.maths.network import Network
from elicitation.audit import record
from elicitation.documents.blocks import count_of
from elicitation.errors import InputError
from elicitation.jobs import Progress, enqueue
from elicitation.models import Study, User
from elicitation.registry import plugins
from structure.handover import chosen_structure
from validation.files.cases import Cases
from validation.models import Analysis, Dataset, SavedMapping

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Work = Callable[[Analysis, Progress], Any]  # Returns the result, as JSON holds it.


@dataclass(frozen=True)
class AnalysisKind:
    key: str
    title: "StrOrPromise"
    form_url_name: str  # Takes `study_id` and `dataset_id`.
    result_url_name: str  # Takes `study_id` and `analysis_id`.
    work: Work


def analysis(
    kind: str,
    title: "StrOrPromise",
    form_url_name: str,
    result_url_name: str = "",
) -> Callable[[Work], AnalysisKind]:
    """For a plugin's `analyses`. The result's page defaults to `validation:<kind>`."""

    def declare(work: Work) -> AnalysisKind:
        page = result_url_name or f"validation:{kind}"
        return AnalysisKind(kind, title, form_url_name, page, work)

    return declare


def kinds() -> dict[str, AnalysisKind]:
    return {kind.key: kind for each in plugins() for kind in each.analyses}


def network_to_read(study: Study) -> Network:
    """The variables of a patients' file. A table can be counted before there is a network."""
    if current_network(study) is None and (chosen := chosen_structure(study)):
        return flat_network(chosen.structure)
    return require_network(study).network


def require_network(study: Study) -> NetworkVersion:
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
    """Queue an analysis of `version`, which defaults to the current network."""
    study = dataset.study
    study.lock()
    version = version or require_network(study)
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


def store_dataset(
    *, study: Study, name: str, network: Network, cases: Cases, by: User | None
) -> Dataset:
    filled = ~np.isin(cases.file_rows, cases.blank_rows)  # Spreadsheets pad with empty rows.
    findings = cases.findings[filled]
    missing = (findings == UNOBSERVED).sum(axis=0).tolist()
    size, packed = len(findings), BytesIO()
    kept = [place for place, count in enumerate(missing) if count < size]
    np.savez_compressed(
        packed,
        findings=np.ascontiguousarray(findings[:, kept].T),
        scores=np.array([score[filled] for score in cases.scores.values()]),
        rows=np.array(cases.file_rows, dtype=np.int32)[filled],
    )
    variables = [
        {"name": network.names[i], "states": list(network.nodes[i].states), "missing": missing[i]}
        for i in kept
    ]
    with transaction.atomic():
        study.lock()
        record(study, by, f"Stored the dataset “{name}” of {count_of(size, 'patient')}")
        return study.datasets.create(
            name=name,
            size=size,
            variables=variables,
            scores=list(cases.scores),
            packed=packed.getvalue(),
        )


@transaction.atomic
def delete_dataset(*, dataset: Dataset, by: User | None) -> None:
    study = dataset.study
    study.lock()
    study.jobs.filter(pk__in=dataset.analyses.values("job")).delete()
    record(study, by, f"Deleted the dataset “{dataset.name}” and its analyses")
    dataset.delete()


@transaction.atomic
def delete_mapping(*, mapping: SavedMapping, by: User | None) -> None:
    mapping.study.lock()
    record(mapping.study, by, f"Deleted the mapping “{mapping.name}”")
    mapping.delete()
