"""Stage 3's method, in sentences."""

from elicitation.documents.blocks import OURS, count_of
from elicitation.maths.settings import MethodSettings
from elicitation.maths.vocabulary import Vocabulary


def rules(settings: MethodSettings, words: Vocabulary) -> list[str]:
    inheriting = (
        "Each treatment inherits the causes of improving under usual care, and differs by its own "
        f"effect and links {OURS}."
    )
    return [
        f"A question asks how 100 {words.cases}, described by a variable's causes, divide among "
        "its states. For a ranked variable it may ask for the most likely value and the range that "
        "holds 8 in 10, which set a truncated normal distribution.",
        f"The questions are shared out for about {count_of(settings.minutes_each, 'minute')} each.",
        f"With {settings.outlier_min_answers} or more answers, one is dropped if it lies over "
        f"{settings.outlier_fence:g} spreads beyond a quartile. The spread is the interquartile "
        f"range, but at least {settings.outlier_floor_log_odds:g} in log-odds or "
        f"{settings.outlier_floor_points:g} scale points. "
        f"A quarter or more who agree are a camp, and stay in {OURS}.",
        "Rows that were not asked come from a model (noisy-OR, logistic or ranked), which the "
        "answers choose unless the team sets it. Where the panel agrees on a figure that the model "
        "cannot reach, the table follows the panel.",
        f"A row fitted from ranges is mixed with {settings.flat_percent:g}% of a flat "
        f"distribution {OURS}.",
        *[inheriting] * words.has_treatments,
        "No probability is under 1 in a million, unless the team marks it impossible.",
    ]
