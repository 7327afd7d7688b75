"""A rehearsal's results so far, and their plots."""

from dataclasses import dataclass, replace
from typing import Any

from django.utils.translation import gettext as _

from bnbuild.maths.rehearsal.smoothing import smoothed
from elicitation.documents.charts import BLUE, GREY, ORANGE, Axis, Chart, Line, Mark, Point, Scatter
from elicitation.models import Job, Study
from probabilities.handover import Rehearsal


@dataclass(frozen=True)
class Run:
    """One size of panel and length of sitting. Its errors are medians, in points."""

    panel: int
    minutes: int
    each: int  # Questions.
    error: float | None = None  # None where no network was built.
    baseline: float | None = None  # None until a panel has been simulated.
    left: int = 0  # Panels that are still to be simulated.
    smoothed: float | None = None


def latest(study: Study) -> tuple[Rehearsal | None, Job | None]:
    """The rehearsal that is under way, or else the last that finished; and the last job, unless
    it is done."""
    job = study.jobs.filter(kind="rehearse_study").order_by("pk").last()
    if job and job.is_pending:
        return study.rehearsals.get(pk=job.arguments["rehearsal_id"]), job
    rows = study.rehearsals.filter(runs__isnull=False).order_by("-pk")
    finished = (row for row in rows if not any(Run(**run).left for run in row.runs or ()))
    return next(finished, None), job if job and job.state == Job.State.FAILED else None


def runs_of(row: Rehearsal) -> list[Run]:
    """They are smoothed once every size has been tried."""
    runs = [Run(**run) for run in row.runs or ()]
    if any(run.baseline is None for run in runs):
        return runs
    curve = smoothed({(run.panel, run.each): run.error for run in runs if run.error is not None})
    return [
        run if run.error is None else replace(run, smoothed=curve.get((run.panel, run.each)))
        for run in runs
    ]


def charts(runs: list[Run]) -> dict[str, Chart]:
    return {
        "panel": _chart(runs, "panel", _("Panellists"), "minutes", _("Minutes each: %s")),
        "minutes": _chart(runs, "minutes", _("Minutes each"), "panel", _("Panellists: %s")),
    }


def _chart(runs: list[Run], across: str, label: str, series: str, words: str) -> Chart:
    """A run that built no network has no point."""
    styles: Any = ((ORANGE, "diamond"), (BLUE, "circle"), (GREY, "ring"))
    ticks, values = (sorted({getattr(run, key) for run in runs}) for key in (across, series))
    marks: list[Mark] = []
    for value, (colour, shape) in zip(values, styles, strict=False):
        own = [(getattr(run, across), run) for run in runs if getattr(run, series) == value]
        line = [(x, run.smoothed) for x, run in own if run.smoothed is not None]
        dots = [Point(x, run.error, f"{run.error:.1f}") for x, run in own if run.error is not None]
        marks += [Line(line, colour=colour), Scatter(dots, words % value, colour, shape)]
    top = 1.15 * max(error or 0.1 for run in runs for error in (run.error, run.smoothed))
    return Chart(
        _("Simulated error against: %s") % label,
        Axis(label, ticks[0] - 1, ticks[-1] + 1, ticks),
        Axis(_("Simulated error (points)"), 0, top),
        marks,
        height=280,
    )
