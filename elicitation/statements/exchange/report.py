"""Statement rounds in the report and the protocol."""

from collections.abc import Iterator, Sequence

from elicitation.documents.blocks import Block, Bullets, Cell, Heading, Paragraph, Table, count_of
from elicitation.documents.common import moved, neighbours
from elicitation.maths.settings import MethodSettings
from elicitation.models import Round, Study
from elicitation.models.round import FINISHED
from elicitation.statements.maths.consensus import RAND, Figures, Finding, figures_of
from elicitation.statements.queries.items import STAGE
from elicitation.statements.queries.results import Result, results_of

HEADER = ("Statement", "Scale", "Rated", "Median", "P30", "P70", "Top end (%)", "Verdict")


def rules(settings: MethodSettings) -> list[str]:
    band = settings.statement_band
    end = f"the {band} scores at one end" if band else "one side of the middle"
    unsure = "counts" if settings.statement_counts_unsure else "does not count"
    return [
        "On a 1–9 scale the RAND/UCLA rule applies: there is disagreement when P70 − P30 exceeds "
        "2.35 + 1.5 × |5 − (P30 + P70) ÷ 2|.",
        f"Without disagreement, a median of {settings.appropriate_median:g} or more is appropriate "
        f"and one under {settings.inappropriate_median:g} is inappropriate. All else is uncertain.",
        f"On other scales a statement is agreed when {settings.statement_percent:g}% choose {end}. "
        f"“Don't know” {unsure} in the total.",
        f"A verdict needs {count_of(settings.quorum, 'rating')}, or all of a smaller panel's.",
    ]


def _rounds(study: Study) -> list[Round]:
    return list(study.rounds.filter(stage=STAGE, state__in=FINISHED, snapshot__isnull=False))


def statements(study: Study) -> Iterator[Block]:
    if rounds := _rounds(study):
        yield Heading("Statements")
    for round_ in rounds:
        rows = [_row(result) for result in results_of(round_)]
        yield Table(f"Statements, round {round_.number}.", HEADER, rows)


def _row(result: Result) -> Sequence[Cell]:
    if (f := result.figures) is None:
        return (result.item.label, *[None] * 6, "too few rated it")
    high = None if f.share_high is None else 100 * f.share_high
    return (result.item.label, str(f.scale), f.n, f.median, f.p30, f.p70, high, f.verdict.value)


def _verdict(f: Figures, settings: MethodSettings, panel_size: int) -> Finding:
    """A verdict whose counts are hidden stays as it is."""
    if f.unsure is None:
        return f.verdict
    return figures_of(f.scale, f.counts, f.unsure, settings, panel_size).verdict


def thresholds(study: Study) -> Iterator[Block]:
    rounds = _rounds(study)
    latest = {r.item.key: (r.figures, on) for on in rounds for r in results_of(on) if r.figures}
    scales = {figures.scale for figures, _ in latest.values()}
    steps: dict[str, Sequence[float]] = {}
    if RAND in scales:
        steps["appropriate_median"] = (-0.5, 0.5)
    if scales - {RAND}:
        steps["statement_percent"] = (-5, 5)
    if steps:
        yield neighbours(
            "Statements endorsed",
            rounds[-1].method,
            steps,
            lambda step: [
                key
                for key, (f, on) in latest.items()
                if _verdict(f, moved(on.method, step), on.panel_size)
                in (Finding.APPROPRIATE, Finding.ACCEPTED)
            ],
        )


def samples(study: Study) -> Iterator[Block]:
    for own in study.statement_lists.all():
        yield Heading(own.title, 2)
        yield Paragraph(f"{own.question} {own.low}: {own.low_label}. {own.high}: {own.high_label}.")
        yield Bullets([each.text for each in own.statements.exclude(position=None)[:3]])
