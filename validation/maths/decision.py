"""From probabilities to an action, flags for serious conditions, and advice against treatments."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from bnbuild.maths.inference import Engine, encode
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from probabilities.maths.answers import Question
from validation.maths.targets import targets_of
from variables.maths.definitions import Category

Probabilities = Mapping[str, Mapping[str, float]]  # By variable and state, as `query` gives them.

DEFAULT_THRESHOLD = 0.05
DEFAULT_ACTION = "Get an expert opinion today"


@dataclass(frozen=True)
class Score:
    """Each cut-off starts the next action, so there is one more action than cut-offs."""

    variable: str
    values: Mapping[str, float]  # By state.
    actions: tuple[str, ...]
    cutoffs: tuple[float, ...]

    def __post_init__(self) -> None:
        if not self.cutoffs or len(self.actions) != len(self.cutoffs) + 1:
            raise InputError("Actions: name at least two, with a cut-off for each after the first.")
        if any(low >= high for low, high in pairwise(self.cutoffs)):
            raise InputError("Actions: each cut-off must be higher than the one before.")
        low, high = min(self.values.values()), max(self.values.values())
        if not low < self.cutoffs[0] <= self.cutoffs[-1] <= high:
            raise InputError(
                f"Actions: the score runs from {low:g} to {high:g}, so each cut-off must be above "
                f"{low:g} and at most {high:g}."
            )

    def of(self, probabilities: Probabilities) -> float:
        return sum(p * self.values[state] for state, p in probabilities[self.variable].items())

    def step(self, score: float) -> int:
        return sum(round(score, 12) >= cutoff for cutoff in self.cutoffs)

    def action(self, score: float) -> str:
        return self.actions[self.step(score)]

    def covers(self, score: float, flag: "Flag") -> bool:
        """Whether the action is at least the one that it would be if the flag's state were certain.

        A score knows nothing of a flag on another variable.
        """
        if flag.variable != self.variable:
            return False
        return self.step(score) >= self.step(self.values[flag.state])


@dataclass(frozen=True)
class Flag:
    variable: str
    state: str
    threshold: float = DEFAULT_THRESHOLD
    action: str = ""  # In the team's words, such as "Refer today".

    @property
    def place(self) -> tuple[str, str]:
        return self.variable, self.state

    @property
    def advice(self) -> str:
        return self.action or DEFAULT_ACTION

    def probability(self, probabilities: Probabilities) -> float:
        return probabilities[self.variable][self.state]


@dataclass(frozen=True)
class Decision:
    score: float | None
    action: str | None  # The score's. None too where it could be milder than a raised flag's.
    raised: tuple[tuple[Flag, float], ...]  # Each with its probability, the likeliest first.


@dataclass(frozen=True)
class DecisionPolicy:
    score: Score | None = None
    flags: tuple[Flag, ...] = ()
    prevalences: Mapping[tuple[str, str], float] = field(default_factory=dict)
    lost: tuple[str, ...] = ()  # Variables with settings that this network cannot take.

    @property
    def variables(self) -> tuple[str, ...]:
        """The variables whose probabilities `decide` reads."""
        scored = [self.score.variable] if self.score else []
        return tuple(dict.fromkeys([*scored, *(flag.variable for flag in self.flags)]))

    def decide(self, probabilities: Probabilities) -> Decision:
        chances = [(flag, flag.probability(probabilities)) for flag in self.flags]
        chances.sort(key=lambda pair: -pair[1])
        raised = tuple((flag, p) for flag, p in chances if p > flag.threshold)
        if self.score is None:
            return Decision(None, None, raised)
        score = self.score.of(probabilities)
        stands = all(self.score.covers(score, flag) for flag, _ in raised)
        return Decision(score, self.score.action(score) if stands else None, raised)


def default_flags(network: Network) -> tuple[Flag, ...]:
    return tuple(
        Flag(target.name, state)
        for target in targets_of(network)
        if target.category == Category.JUDGEMENT and network[target.name].serious
        for state in target.present
    )


def patients_meant(network: Network, question: Question) -> dict[str, str]:
    """What sets a question's patients apart. A further problem does not lift advice against."""
    given = dict(question.given)
    unusual = {n: s for n, s in given.items() if s != network[n].states[network[n].normal]}
    return unusual or given


def chances_of_being(
    engine: Engine, evidence: Mapping[str, str], groups: Sequence[Mapping[str, str]]
) -> list[float]:
    """For each group, the probability that a patient with these findings is in it."""
    if not groups:
        return []
    cases = encode(engine.network, [evidence, *({**evidence, **group} for group in groups)])
    own, *joint = engine.posteriors(cases, ()).log_probability
    return [
        float(np.exp(both - own)) * all(evidence.get(n, s) == s for n, s in group.items())
        for group, both in zip(groups, joint, strict=True)
    ]
