from elicitation.models import Study


def delete_patients(study: Study) -> None:
    """Everything worked out from patients' rows or letters, except networks that they updated."""
    # Imported here, so that starting Django need not load the analyses.
    from validation.letters.actions.batches import delete_batch
    from validation.patients.actions.datasets import delete_dataset
    from validation.triage.actions import delete_run

    for dataset in study.datasets.all():
        delete_dataset(dataset=dataset, by=None)
    for run in study.baseline_runs.all():
        delete_run(run=run, by=None)
    for batch in study.letter_batches.all():
        delete_batch(batch=batch, by=None)
