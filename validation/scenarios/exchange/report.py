"""Stage 4 in the report and the protocol."""

from collections.abc import Iterator, Sequence

from elicitation.documents.blocks import Block, Cell, Figure, Heading, Paragraph, Table, ToWrite
from elicitation.maths.categories import Role
from elicitation.maths.settings import MethodSettings
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Round, Study
from elicitation.models.round import FINISHED
from validation.maths.comparison import PRESENT_ABOVE, Overall, overall
from validation.queries import stale_note
from validation.scenarios.queries import plots
from validation.scenarios.queries.snapshot import comparisons_in
from validation.stored import ValidationContext

STAGE = "validation"
HEADER = ("Scenario", "Variable", "State", "Validators", "Network", "Median", "P10", "P90")


def rules(settings: MethodSettings, words: Vocabulary) -> list[str]:
    helping = " and each treatment's chance of helping" * words.has_treatments
    return [
        f"Validators read scenarios and give a probability for each {words.one(Role.TARGET)}"
        f"{helping}, without seeing the network's.",
        "The network passes when its mean absolute difference from their medians is at most "
        f"{settings.pass_mark:g} points out of 100.",
        f"For the ROC area, a factor is present where their median is over {PRESENT_ABOVE}%.",
    ]


def validation(study: Study) -> Iterator[Block]:
    if rounds := list(study.rounds.filter(stage=STAGE, state__in=FINISHED, snapshot__isnull=False)):
        yield Heading("Validation")
        yield ToWrite("Who the validators were, and how independent of the panel and the team.")
    for round_ in rounds:
        yield from _round(round_)


def _round(round_: Round) -> Iterator[Block]:
    compared, mark = comparisons_in(round_), round_.method.pass_mark
    scenarios = list(compared.values())
    figures = overall(scenarios, mark)
    network = ValidationContext.of(round_).network
    yield Heading(f"Round {round_.number}, on version {network}", 2)
    yield from stale_note(round_.study, network)
    rows = _measures(figures, mark) + [
        (f"Would pass with a mark of {other:g}", overall(scenarios, other).passed)
        for other in (mark - 5, mark + 5)
        if 0 <= other <= 100
    ]
    yield Table("The network against the validators.", ["Measure", "Result"], rows)
    agreement = plots.agreement_plot(compared, mark, Vocabulary.of(round_.study))
    for chart in filter(None, (agreement, plots.roc_plot(figures))):
        yield Figure(chart.description, chart.svg())
    yield Table(
        "Each scenario, in points out of 100.",
        HEADER,
        [
            (title, c.variable, row.state, c.answers, row.network)
            + ((v.median, v.p10, v.p90) if (v := row.validators) else (None,) * 3)
            for title, comparisons in compared.items()
            for c in comparisons
            for row in c.rows
        ],
    )


def _measures(figures: Overall, mark: float) -> list[Sequence[Cell]]:
    treatments = (
        "Scenarios with the same leading treatment",
        "{} of {}".format(*figures.treatments),
    )
    return [
        ("Mean absolute difference, in points", figures.mean_difference),
        (f"Passes the mark of {mark:g}", figures.passed),
        ("Within the validators' P10–P90", f"{figures.within} of {figures.compared}"),
        ("Scenarios with the same leading factor", "{} of {}".format(*figures.factors)),
        *[treatments] * bool(figures.treatments[1]),
        ("Rank correlation", figures.rank_correlation),
        ("ROC area", figures.roc.area),
    ]


def samples(study: Study) -> Iterator[Block]:
    words = Vocabulary.of(study)
    improving = ", and how many would improve with each treatment" * words.has_treatments
    yield Heading("Validation", 2)
    yield Paragraph(
        f"After a short description of an invented {words.case}: of 100 {words.cases} like this, "
        f"how many have each condition{improving}?"
    )
