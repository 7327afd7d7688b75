"""Asking for a rehearsal, running it, and plotting it."""

import math
from dataclasses import replace
from itertools import product
from statistics import median
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from bnbuild.maths.rehearsal.run import rehearse
from bnbuild.maths.rehearsal.simulation import MILD, PEOPLE, invented_network, roles_in
from elicitation.documents.charts import BLUE, GREY, ORANGE, Axis, Chart, Line, Mark, Point, Scatter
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
    options, study = row.options, row.study
    if options["version"]:
        network = study.networks.get(number=options["version"]).network
    elif chosen := chosen_structure(study):
        network = invented_network(chosen.structure, options["seed"])
    else:
        raise InputError(_("Confirm the structure before you rehearse it."))
    (targets, observed), sharing = roles_in(network), sharing_for(study)
    sizes = (sorted({round(options[key] * s) for s in SCALES}) for key in ("panel", "minutes"))
    grid, repeats, runs = list(product(*sizes)), options["repeats"], list[dict[str, Any]]()
    kind = options.get("people", "mild")  # A stored request that names no kind is for this one.
    people = replace(MILD, shared_noise=options["bias"] or 0) if kind == "mild" else PEOPLE[kind]
    faults = {"people": people, "dropout": options["dropout"] / 100, "in_turn": options["in_turn"]}
    faults |= {"observed": observed, "with_coverage": False}
    for panel, minutes in grid:
        each, results = sharing.questions_in(minutes), []
        for repeat in range(repeats):
            progress(len(runs) * repeats + repeat, len(grid) * repeats)
            seed = options["seed"] + repeat
            results.append(rehearse(network, panel, each, seed, targets, **faults))
        error = median(math.inf if result.error is None else result.error for result in results)
        runs.append(
            {
                "panel": panel,
                "minutes": minutes,
                "each": each,
                "error": error if error < math.inf else None,
                "baseline": median(result.baseline or 0 for result in results),
            }
        )
    Rehearsal.objects.filter(pk=row.pk).update(runs=runs)


def charts(runs: list[dict[str, Any]]) -> dict[str, Chart]:
    return {
        "panel": _chart(runs, "panel", _("Panellists"), "minutes", _("Minutes each: %s")),
        "minutes": _chart(runs, "minutes", _("Minutes each"), "panel", _("Panellists: %s")),
    }


def _chart(runs: list[dict[str, Any]], across: str, label: str, series: str, words: str) -> Chart:
    """A run that built no network has no point."""
    built = [run for run in runs if run["error"] is not None]
    styles: Any = ((ORANGE, "diamond"), (BLUE, "circle"), (GREY, "ring"))
    marks: list[Mark] = []
    for value, (colour, shape) in zip(sorted({run[series] for run in runs}), styles, strict=False):
        if points := [(run[across], run["error"]) for run in built if run[series] == value]:
            dots = [Point(x, y, f"{y:.1f}") for x, y in points]
            marks += [Line(points, colour=colour), Scatter(dots, words % value, colour, shape)]
    ticks = sorted({run[across] for run in runs})
    top = 1.15 * max([0.1, *(run["error"] for run in built)])
    return Chart(
        _("Simulated error against: %s") % label,
        Axis(label, ticks[0] - 1, ticks[-1] + 1, ticks),
        Axis(_("Simulated error (points)"), 0, top),
        marks,
    )
