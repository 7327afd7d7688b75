"""Asking for a rehearsal, and running it."""

import math
from dataclasses import replace
from itertools import product
from statistics import median
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from bnbuild.maths.rehearsal.run import RehearsalResult, rehearse
from bnbuild.maths.rehearsal.simulation import MILD, PEOPLE, invented_network, roles_in
from elicitation.errors import InputError
from elicitation.jobs import Progress, enqueue
from elicitation.models import Job, Study
from probabilities.handover import Rehearsal
from structure.handover import chosen_structure, sharing_for

SCALES = (2 / 3, 1, 3 / 2)


@transaction.atomic
def request_rehearsal(*, study: Study, options: dict[str, Any]) -> Job:
    row = Rehearsal.objects.create(study=study, options=options)
    return enqueue(study, "rehearse_study", rehearsal_id=row.pk)


def run_rehearsal(row: Rehearsal, progress: Progress) -> None:
    """Every size has a panel before any has a second, and each result is stored as it comes.

    No two panels share a seed, so that smoothing over the sizes evens out their luck.
    """
    options, study = row.options, row.study
    if options["version"]:
        network = study.networks.get(number=options["version"]).network
    elif chosen := chosen_structure(study):
        network = invented_network(chosen.structure, options["seed"])
    else:
        raise InputError(_("Confirm the structure before you rehearse it."))
    (targets, observed), sharing = roles_in(network), sharing_for(study)
    sizes = (sorted({round(options[key] * s) for s in SCALES}) for key in ("panel", "minutes"))
    results: dict[tuple[int, int], list[RehearsalResult]] = {size: [] for size in product(*sizes)}
    asked, repeats = (options["panel"], options["minutes"]), options["repeats"]
    turns = sorted(results, key=lambda size: size != asked) * repeats
    kind = options.get("people", "mild")  # A stored request that names no kind is for this one.
    people = replace(MILD, shared_noise=options["bias"] or 0) if kind == "mild" else PEOPLE[kind]
    faults = {"people": people, "dropout": options["dropout"] / 100, "in_turn": options["in_turn"]}
    faults |= {"observed": observed, "with_coverage": False}

    def store(done: int) -> None:
        runs = [
            {"panel": panel, "minutes": minutes, "each": sharing.questions_in(minutes)}
            | {"left": repeats - len(own)}
            | (_medians(own) if own else {})
            for (panel, minutes), own in results.items()
        ]
        Rehearsal.objects.filter(pk=row.pk).update(runs=runs)
        progress(done, len(turns))

    for turn, (panel, minutes) in enumerate(turns):
        store(turn)
        each, seed = sharing.questions_in(minutes), options["seed"] + turn
        results[panel, minutes].append(rehearse(network, panel, each, seed, targets, **faults))
    store(len(turns))


def _medians(results: list[RehearsalResult]) -> dict[str, float | None]:
    error = median(math.inf if result.error is None else result.error for result in results)
    baseline = median(result.baseline or 0 for result in results)
    return {"error": error if error < math.inf else None, "baseline": baseline}
