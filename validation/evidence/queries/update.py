"""An update that waits to be accepted, with its learning curves."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from bnbuild.handover import NetworkVersion, patients_behind
from bnbuild.wording import state_words
from elicitation.documents.blocks import Block, Figure, Paragraph, Table
from elicitation.documents.charts import BLUE, GREY, ORANGE, Axis, Chart, Line, Point, Scatter
from elicitation.errors import InputError
from elicitation.jobs import Progress
from elicitation.maths.vocabulary import Vocabulary
from validation.evidence.queries.strength import MOST_LISTED, row_labels
from validation.maths.evidence.updating import (
    FEWEST,
    FOLDS,
    LEAST_WORTH,
    MOST_WORTH,
    Curves,
    learning_curves,
    update,
)
from validation.models import Analysis, Dataset

SOURCES = ("Experts only", "Data only", "Both")


def curve_blocks(stored: dict[str, Any] | None, words: Vocabulary) -> Iterator[Block]:
    if stored is None:
        yield Paragraph(f"Learning curves need at least {FEWEST} {words.cases}.")
        return
    curves = Curves(**stored)
    yield Paragraph(_worth(curves, words))
    yield _plot(curves, words)
    yield Table(
        f"Log loss in bits for each recorded finding, by {FOLDS}-fold cross-validation of "
        f"{curves.n:,} {words.cases}. Each is scored only by tables that never saw them.",
        [f"{words.cases_title} learnt from", *SOURCES],
        [
            (size, curves.experts, *own)
            for size, *own in zip(curves.sizes, curves.data, curves.both, strict=True)
        ],
    )


def _worth(curves: Curves, words: Vocabulary) -> str:
    if (worth := curves.panel_worth) is None:
        return (
            f"The panel's figures were worth more than {curves.sizes[-1]:,} {words.cases}: "
            "data alone had not caught up with them by then."
        )
    if worth < 1:
        return (
            f"The panel's figures were worth less than one {words.case} "
            "in predicting these findings."
        )
    cases = words.count(round(float(f"{worth:.2g}")))
    return (
        f"The panel's figures were worth about {cases}: "
        f"data alone needed that many to predict unseen {words.cases} as well."
    )


def _plot(curves: Curves, words: Vocabulary) -> Figure:
    losses = [curves.experts, *curves.data, *curves.both]
    room = (max(losses) - min(losses)) / 10 or 0.1
    data, both = (list(zip(curves.sizes, own, strict=True)) for own in (curves.data, curves.both))
    chart = Chart(
        f"Learning curves: the error on unseen {words.cases}. Lower is better.",
        Axis(f"{words.cases_title} learnt from", 0, curves.sizes[-1]),
        Axis("Log loss, in bits a finding", min(losses) - room, max(losses) + room),
        [
            Line([(size, curves.experts) for size in curves.sizes], SOURCES[0], GREY, dashed=True),
            Line(data, colour=ORANGE),
            Line(both, colour=BLUE),
            Scatter([Point(*point) for point in data], SOURCES[1], ORANGE, "diamond"),
            Scatter([Point(*point) for point in both], SOURCES[2], BLUE),
        ],
    )
    return Figure(chart.description, chart.svg())


def compute(analysis: Analysis, progress: Progress) -> dict[str, Any]:
    version, worth = analysis.version, analysis.options.get("worth")
    findings = analysis.dataset.cases(version.network).findings
    only = variables_to_update(version, analysis.dataset)
    done = update(
        version.network,
        findings,
        worth,
        only=only,
        progress=lambda share: progress(int(50 * share), 100),
    )
    # A revision that these patients led to has seen the ones that would be held out.
    changes = changes_by(version, analysis.dataset)
    unseen = changes[-1].parent or version if changes else version
    curves = learning_curves(
        unseen.network, findings, worth, lambda share: progress(int(50 + 50 * share), 100)
    )
    return {
        "tables": {name: done.network[name].table.tolist() for name in only},
        "patients": {name: rows.tolist() for name, rows in done.patients.items()},
        "used": done.used,
        "impossible": len(done.impossible),
        "converged": done.converged,
        "curves": curves and asdict(curves),
        "curves_version": unseen.number,
    }


def blocks(analysis: Analysis) -> Iterator[Block]:
    result, worth = analysis.result, analysis.options.get("worth")
    words = Vocabulary.of(analysis.version.study)
    how = f"Each row counted as {LEAST_WORTH} to {words.count(MOST_WORTH)}: more for a rarer event."
    if worth is not None:
        how = f"Each row of the network counted as {words.count(worth)}."
    if worth == 0:
        how = "It is by counting alone: only a row with no data keeps the network's figures."
    yield Paragraph(f"The update uses {words.count(result['used'])}. {how}")
    if result["impossible"]:
        yield Paragraph(f"Left out, as impossible in this network: {result['impossible']:,}.")
    if not result["converged"]:
        yield Paragraph("So much is missing that the figures were still moving at the last pass.")
    if result["curves_version"] != analysis.version.number:
        yield Paragraph(
            f"The curves are for version {result['curves_version']}, which had not seen them."
        )
    yield from curve_blocks(result["curves"], words)
    yield Table(
        "The tables that move most, with each one's largest rise, in 100.",
        ["Variable", "Row", "State", "Before", "After"],
        sorted(_largest_changes(analysis), key=lambda row: -abs(row[4] - row[3]))[:MOST_LISTED],
    )


def _largest_changes(analysis: Analysis) -> Iterator[tuple[str, str, str, float, float]]:
    network = analysis.version.network
    for name, table in analysis.result["tables"].items():
        states = [state_words(network[name], state) for state in network[name].states]
        before, after = (100 * np.ravel(own) for own in (network[name].table, table))
        if abs(after - before)[cell := int((after - before).argmax())] > 1e-6:
            row, state = divmod(cell, len(states))
            yield name, row_labels(network, name)[row], states[state], before[cell], after[cell]


def changes_by(version: NetworkVersion, dataset: Dataset) -> list[NetworkVersion]:
    """The steps in its lineage that these patients led to, the newest first."""
    return [
        step for step in version.lineage if step.settings.get("patients") == dataset.fingerprint
    ]


def variables_to_update(version: NetworkVersion, dataset: Dataset) -> list[str]:
    learnt = {name for step in changes_by(version, dataset) for name in step.settings["learnt"]}
    learnt |= {
        n for n in version.network.names if patients_behind(version, n).get(dataset.fingerprint)
    }
    if names := [name for name in version.network.names if name not in learnt]:
        return names
    raise InputError(_("The network has learnt from these data already. They would count twice."))
