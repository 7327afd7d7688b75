"""Learning curves, and what they say that the panel was worth."""

from collections.abc import Iterator
from typing import Any

from elicitation.documents.blocks import Block, Figure, Paragraph, Table, count_of
from elicitation.documents.charts import BLUE, GREY, ORANGE, Axis, Chart, Line, Point, Scatter
from validation.maths.evidence.curves import FEWEST, FOLDS, Curves

SOURCES = ("Experts only", "Data only", "Both")


def blocks(stored: dict[str, Any] | None) -> Iterator[Block]:
    if stored is None:
        yield Paragraph(f"Learning curves need at least {FEWEST} patients.")
        return
    curves = Curves(**stored)
    yield Paragraph(_worth(curves))
    yield _plot(curves)
    yield Table(
        f"Log loss in bits for each recorded finding, by {FOLDS}-fold cross-validation of "
        f"{curves.n:,} patients. Each is scored only by tables that never saw them.",
        ["Patients learnt from", *SOURCES],
        [
            (size, curves.experts, *own)
            for size, *own in zip(curves.sizes, curves.data, curves.both, strict=True)
        ],
    )


def _worth(curves: Curves) -> str:
    if (worth := curves.panel_worth) is None:
        return (
            f"The panel's figures were worth more than {curves.sizes[-1]:,} patients: data alone "
            "had not caught up with them by then."
        )
    if worth < 1:
        return "The panel's figures were worth less than one patient in predicting these findings."
    patients = count_of(round(float(f"{worth:.2g}")), "patient")
    return (
        f"The panel's figures were worth about {patients}: "
        "data alone needed that many to predict unseen patients as well."
    )


def _plot(curves: Curves) -> Figure:
    losses = [curves.experts, *curves.data, *curves.both]
    room = (max(losses) - min(losses)) / 10 or 0.1
    data, both = (list(zip(curves.sizes, own, strict=True)) for own in (curves.data, curves.both))
    chart = Chart(
        "Learning curves: the error on unseen patients. Lower is better.",
        Axis("Patients learnt from", 0, curves.sizes[-1]),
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
