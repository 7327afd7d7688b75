"""Storing and deleting a study's patients, and deleting their mappings."""

from io import BytesIO

import numpy as np
from django.db import transaction

from bnbuild.maths.inference import UNOBSERVED
from bnbuild.maths.network import Network
from elicitation.audit import record
from elicitation.documents.blocks import count_of
from elicitation.models import Study, User
from validation.files.cases import Cases
from validation.models import Dataset, SavedMapping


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
