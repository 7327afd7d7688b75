"""Stage 4 in the report and the protocol."""

from collections.abc import Iterator, Sequence

from bnbuild.wording import state_words
from elicitation.documents.blocks import (
    OURS,
    Block,
    Cell,
    Figure,
    Heading,
    Paragraph,
    Table,
    ToWrite,
    supplementary,
)
from elicitation.maths.categories import Role
from elicitation.maths.rules import Rule, Used, When
from elicitation.maths.settings import MethodSettings
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Panellist, Round, Study
from elicitation.models.round import FINISHED, State
from elicitation.people.panel.counts import panel_counts
from validation.maths.comparison import PRESENT_ABOVE, Overall
from validation.maths.passing import Condition, Criteria
from validation.queries import stale_note
from validation.scenarios.queries import plots
from validation.scenarios.queries.snapshot import comparisons_in, fixed_thresholds
from validation.scenarios.queries.verdict import assessment_of, by_pass_mark_alone, judged_version
from validation.scenarios.wording import (
    criteria_results,
    criteria_rules,
    flags_in_words,
    verdict_summary,
)
from validation.stored import ValidationContext

STAGE = "validation"
HEADER = ("Scenario", "Variable", "State", "Validators", "Network", "Median", "P10", "P90")
CONDITION_HEADER = (
    *("Condition", "Serious", "Scenarios", "Difference", "Ignoring every finding"),
    *("Also put first", "Rank correlation", "Present in", "ROC area"),
)


def rules(settings: MethodSettings, words: Vocabulary) -> list[Rule]:
    helping = " and each treatment's chance of helping" * words.has_treatments
    return [
        f"Validators read scenarios and give a probability for each {words.one(Role.TARGET)}"
        f"{helping}, without seeing the network's.",
        When(
            Used.THREE_CRITERIA,
            " ".join(
                [
                    f"The network passes if it meets three criteria {OURS}.",
                    *criteria_rules(settings),
                ]
            ),
        ),
        When(
            Used.PASS_MARK_ALONE,
            "In a round that was final under Delphinet 0.1.0, the network passes on one criterion. "
            + criteria_rules(settings)[0],
        ),
        f"For the ROC area, a {words.one(Role.TARGET)} is present where the validators' median is "
        f"over {PRESENT_ABOVE}%.",
    ]


def rules_used(study: Study) -> Iterator[Used]:
    rounds = study.rounds.filter(stage=STAGE).exclude(state__in=[State.DRAFT, State.CANCELLED])
    for round_ in rounds:
        is_old = round_.snapshot and by_pass_mark_alone(round_)
        yield Used.PASS_MARK_ALONE if is_old else Used.THREE_CRITERIA


def validation(study: Study) -> Iterator[Block]:
    if rounds := list(study.rounds.filter(stage=STAGE, state__in=FINISHED, snapshot__isnull=False)):
        yield Heading("Validation")
        roles = [role for role, _, consented, *_ in panel_counts(study).recruited if consented]
        has_validators = any(role.startswith(str(Panellist.Role.VALIDATOR.label)) for role in roles)
        if roles and not (has_validators or any(r.traits.held_elsewhere for r in rounds)):
            yield Paragraph(
                "No separate validators took part. The panel judged the scenarios itself, so this "
                "is not a check from outside it."
            )
        yield ToWrite("Who the validators were, and how independent of the panel and the team.")
    for round_ in rounds:
        yield from _round(round_)


def _round(round_: Round) -> Iterator[Block]:
    compared, mark = comparisons_in(round_), round_.method.pass_mark
    found = assessment_of(round_)
    network = ValidationContext.of(round_).network
    yield Heading(f"Round {round_.number}, on version {network}", 2)
    yield from stale_note(round_.study, network)
    yield Paragraph(verdict_summary(round_))
    if found.criteria:
        yield from _criteria(round_, found.criteria)
        yield Table(
            "The network against the validators.",
            ["Measure", "The network", "Ignoring every finding"],
            [
                (name, ours, baseline)
                for (name, ours), (_, baseline) in zip(
                    _measures(found.overall), _measures(found.baseline), strict=True
                )
            ],
        )
        yield from supplementary(_conditions(found.conditions))
    agreement = plots.agreement_plot(compared, mark, Vocabulary.of(round_.study))
    for chart in filter(None, (agreement, plots.roc_plot(found.overall))):
        yield Figure(chart.description, chart.svg(), supplementary=chart is not agreement)
    nodes = {node.name: node for node in judged_version(round_).network.nodes}

    def state(name: str, own: str) -> str:
        return state_words(nodes[name], own) if name in nodes else own

    yield Table(
        "Each scenario, in points out of 100.",
        HEADER,
        [
            (title, c.variable, state(c.variable, row.state), c.answers, row.network)
            + ((v.median, v.p10, v.p90) if (v := row.validators) else (None,) * 3)
            for title, comparisons in compared.items()
            for c in comparisons
            for row in c.rows
        ],
        supplementary=True,
    )


def _criteria(round_: Round, criteria: Criteria) -> Iterator[Block]:
    mark, mean = criteria.pass_mark.pass_mark, criteria.pass_mark.mean_difference
    others: list[Sequence[Cell]] = [
        (f"Would be within a mark of {other:g}", mean <= other)
        for other in (mark - 5, mark + 5)
        if 0 <= other <= 100
    ]
    beforehand = ", fixed before the round opened" * (not round_.traits.held_elsewhere)
    caption = (
        "The criteria. This round was judged by the first alone, and keeps that verdict."
        if by_pass_mark_alone(round_)
        else f"The criteria{beforehand}. They are Delphinet's own."
    )
    yield Table(caption, ["Criterion", "Met", "Figures"], list(criteria_results(criteria)))
    caption = "Other pass marks, which were tried afterwards."
    yield Table(caption, ["Criterion", "Met"], others, supplementary=True)
    yield Paragraph(flags_in_words(fixed_thresholds(round_)))


def _conditions(conditions: Sequence[Condition]) -> Table:
    return Table(
        "Each condition. Differences are mean absolute ones, in points.",
        CONDITION_HEADER,
        [
            (
                c.name,
                c.serious,
                c.scenarios,
                c.mean_difference,
                c.baseline_difference,
                "{} of {}".format(*c.leading),
                c.rank_correlation,
                c.roc.present,
                c.roc.area,
            )
            for c in conditions
        ],
    )


def _measures(figures: Overall) -> list[Sequence[Cell]]:
    treatments = (
        "Scenarios with the same leading treatment",
        "{} of {}".format(*figures.treatments),
    )
    return [
        ("Mean absolute difference, in points", figures.mean_difference),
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
