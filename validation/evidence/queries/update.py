"""An update that waits to be accepted, with its learning curves."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

import numpy as np

from elicitation.documents.blocks import Block, Paragraph, Table, count_of
from elicitation.jobs.kinds import Progress
from validation.evidence.actions import changes_by, unlearnt
from validation.evidence.queries import curves as curve_results
from validation.evidence.queries.strength import MOST_LISTED, row_labels
from validation.maths.evidence.curves import learning_curves
from validation.maths.evidence.updating import LEAST_WORTH, MOST_WORTH, update
from validation.models import Analysis


def compute(analysis: Analysis, progress: Progress) -> dict[str, Any]:
    version, worth = analysis.version, analysis.options.get("worth")
    findings = analysis.dataset.cases(version.network).findings
    only = unlearnt(version, analysis.dataset)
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
    how = f"Each row counted as {LEAST_WORTH} to {MOST_WORTH:,} patients: more for a rarer event."
    if worth is not None:
        how = f"Each row of the network counted as {count_of(worth, 'patient')}."
    if worth == 0:
        how = "It is by counting alone: only a row with no patients keeps the network's figures."
    yield Paragraph(f"The update uses {count_of(result['used'], 'patient')}. {how}")
    if result["impossible"]:
        yield Paragraph(f"Left out, as impossible in this network: {result['impossible']:,}.")
    if not result["converged"]:
        yield Paragraph("So much is missing that the figures were still moving at the last pass.")
    if result["curves_version"] != analysis.version.number:
        yield Paragraph(
            f"The curves are for version {result['curves_version']}, which had not seen them."
        )
    yield from curve_results.blocks(result["curves"])
    yield Table(
        "The tables that move most, with each one's largest rise, in 100.",
        ["Variable", "Row", "State", "Before", "After"],
        sorted(_largest_changes(analysis), key=lambda row: -abs(row[4] - row[3]))[:MOST_LISTED],
    )


def _largest_changes(analysis: Analysis) -> Iterator[tuple[str, str, str, float, float]]:
    network = analysis.version.network
    for name, table in analysis.result["tables"].items():
        states = network[name].states
        before, after = (100 * np.ravel(own) for own in (network[name].table, table))
        if abs(after - before)[cell := int((after - before).argmax())] > 1e-6:
            row, state = divmod(cell, len(states))
            yield name, row_labels(network, name)[row], states[state], before[cell], after[cell]
