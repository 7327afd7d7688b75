"""The kinds of simulated panel."""

from dataclasses import replace

from probabilities.maths.respondents import People

HUMAN = People()
_WITH_EVIDENCE = People(shared_noise=0.3 / 2**0.5, published=10)
BIASED = replace(_WITH_EVIDENCE, slope=0.75, target_lift=1)
MILD = People(
    noise=0.354,
    noise_spread=0,
    noise_per_cause=0,
    slope_spread=0,
    lean_spread=0,
    reversed_rate=0.05,
    random_rate=0,
    rarest=0.001,
    rounds=False,
    missing=0,
)
PEOPLE = {"human": HUMAN, "biased": BIASED, "mild": MILD}

# Forms of bias that the estimator does not assume.
OTHER_BIASES = {
    "overweighting": replace(_WITH_EVIDENCE, curvature=0.65),
    "uneven": replace(BIASED, lift_spread=0.5),
    "anchored": replace(_WITH_EVIDENCE, anchoring=0.3),
    "half": replace(BIASED, biased_share=0.5),
}
