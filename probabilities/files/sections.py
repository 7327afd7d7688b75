"""Stage 3's method, in sentences."""

from collections.abc import Iterable, Iterator

from elicitation.documents.blocks import OURS, count_of
from elicitation.maths.rules import Rule, Used, When
from elicitation.maths.settings import MethodSettings
from elicitation.maths.vocabulary import Vocabulary
from variables.maths.definitions import Category, Definition, Kind


def rules(settings: MethodSettings, words: Vocabulary) -> list[Rule]:
    inheriting = (
        "A treatment's probability is the share who would improve if all were given it. Each "
        "inherits the causes of improving under usual care, and differs by its own effect and "
        f"links {OURS}."
    )
    return [
        f"A question asks how 100 {words.cases}, described by a variable's causes, divide among "
        "its states.",
        When(
            Used.RANGES,
            "For a ranked variable it may ask for the most likely value and the range that holds "
            "8 in 10, which set a truncated normal distribution. A row fitted from ranges is mixed "
            f"with {settings.flat_percent:g}% of a flat distribution {OURS}.",
        ),
        When(
            Used.SHARED_OUT,
            "Delphinet chooses the questions that it expects to reduce the network's error most. "
            f"Each panellist gets about {count_of(settings.minutes_each, 'minute')} of them, so "
            f"that at least {count_of(settings.probability_quorum, 'person', 'people')} (or all of "
            "a smaller panel) can judge each variable.",
        ),
        When(
            Used.PROBABILITIES_AGAIN,
            "A person's later answer replaces their earlier one. The network is built with the "
            "last final round's settings.",
        ),
        When(
            Used.SENT_BACK,
            "The team may send a question back. The new answers also replace absentees' earlier "
            f"ones, if there are at least half as many {OURS}.",
        ),
        When(
            Used.DISCUSSION,
            "The panel may discuss the questions on which its disagreement matters most. Answers "
            "given afterwards replace the earlier ones, if there are at least half as many, and "
            f"narrow no interval {OURS}.",
        ),
        f"With {settings.outlier_min_answers} or more answers, one is dropped if it lies over "
        f"{settings.outlier_fence:g} spreads beyond a quartile. The spread is the interquartile "
        f"range, but at least {settings.outlier_floor_log_odds:g} in log-odds or "
        f"{settings.outlier_floor_points:g} scale points. "
        f"A quarter or more who agree are a camp, and stay in {OURS}.",
        "Each variable has a table, with a row for each combination of its causes. Rows that were "
        "not asked are inferred from the models (noisy-OR, logistic or ranked) that fit the "
        "answers, or from one that the team sets. Where the panel agrees on a figure that a model "
        "cannot reach, the table follows the panel.",
        *[When(Used.TREATMENTS, inheriting)] * words.has_treatments,
        "No probability is under 1 in a million, unless the team marks it impossible.",
    ]


def rules_for(variables: Iterable[Definition]) -> Iterator[Used]:
    for variable in variables:
        if variable.serious:
            yield Used.SERIOUS
        if variable.kind is Kind.RANKED:
            yield Used.RANGES
        if variable.category is Category.TREATMENT:
            yield Used.TREATMENTS
