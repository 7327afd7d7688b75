"""How a network was estimated, in sentences, for the site, the report and `build`."""

from scipy.special import expit, logit

from bnbuild.maths.fitting.bias import LEAST_FIGURES, Bias

EXAMPLES = (0.1, 0.5)  # True probabilities, at which the bias is put into figures.

MODEL = (
    "The tables were estimated from one hierarchical likelihood. An answer is the true row, seen "
    "through that person's lean, slope and noise, with heavy tails, occasional slips and rounding. "
    "A bare 0 or 100 is a bound. People's traits were neither shown nor stored. Each table is a "
    "noisy-OR, logistic or truncated-normal model plus Gaussian-process departures from it. Unless "
    "the team set the model, these were averaged by marginal likelihood, with weights shared "
    "across the study. The protocol's outlier rule came first, with a spread never less than the "
    "study's noise leads one to expect. Intervals come from the posterior. Delphinet chooses "
    "questions by their expected gain, and its manual gives the equations."
)
FIRST_MODEL = (
    "The tables were estimated by Delphinet 0.1.0. After the protocol's outlier rule, each "
    "question's answers were pooled, with one level of noise for the whole panel. Where there were "
    "too few answers for the rule, one far from the rest was discounted. A noisy-OR, logistic or "
    "ranked model was fitted to the pools, and the table departs from it where the panel agreed on "
    "a figure that it could not reach. Nothing allowed for a person's own lean or noise, or for a "
    "bias that the panel shares."
)
UNCORRECTED = (
    "No bias was taken out, so intervals show how far the panel pins a number down, not whether "
    "the panel is right."
)
NOT_ESTIMATED = (
    f"The bias that the panel shares was not estimated. That takes {LEAST_FIGURES} published "
    "figures from the study's own population, on rows that the panel answered."
)


def bias_in_words(bias: Bias | None, is_corrected: bool) -> list[str]:
    if bias is None:
        return [NOT_ESTIMATED, UNCORRECTED]
    return [
        f"The panel's answers were compared with {bias.figures} published figures from the "
        "study's own population.",
        "Where 10 in 100 patients truly have a state other than the normal one, the panel tends to "
        "say {:.0f}. Where 50 do, it says {:.0f}.".format(*_panel_says(bias.slope, bias.lift)),
        "For a judgement factor, it says {:.0f} and {:.0f}.".format(
            *_panel_says(bias.slope, bias.lift + bias.target_lift)
        ),
        "This bias was taken out of every table, and the intervals include the doubt about it."
        if is_corrected
        else UNCORRECTED,
    ]


def bias_in_figures(bias: Bias) -> str:
    return (
        f"In log-odds, the panel's figure was {bias.slope:.2f} times the truth, with a lift of "
        f"{bias.lift:.2f} away from the normal state, and a further {bias.target_lift:.2f} for "
        "judgement factors. These estimates are shrunk towards no bias."
    )


def _panel_says(slope: float, lift: float) -> list[float]:
    return [100 * float(expit(slope * logit(truth) + lift)) for truth in EXAMPLES]
