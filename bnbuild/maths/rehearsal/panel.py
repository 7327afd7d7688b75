"""The kinds of simulated panel, and their answers about a known network."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from bnbuild.maths.build import Figure
from bnbuild.maths.network import Network
from probabilities.maths.answers import Answer, Question, Shares
from probabilities.maths.questions import question_with
from probabilities.maths.respondents import People, Respondents, Row
from structure.maths.graph import Structure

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


PUBLISHED_TARGETS = 4


class SimulatedPanel:
    def __init__(
        self,
        truth: Network,
        rng: np.random.Generator,
        people: People = MILD,
        targets: Collection[str] = (),
    ) -> None:
        self.truth, self.rng, self.targets = truth, rng, targets
        self.respondents = Respondents(people, rng)

    def row(self, question: Question) -> Row:
        node, given = self.truth[question.variable], dict(question.given)
        parents = [self.truth[name] for name in node.parents]
        return Row(
            node.name,
            tuple((p.name, given[p.name]) for p in parents if given[p.name] != p.states[p.normal]),
            node.table[tuple(p.states.index(given[p.name]) for p in parents)],
            node.table[tuple(p.normal for p in parents)],
            node.normal,
            node.name in self.targets,
        )

    def answer(self, panellist: str, question: Question) -> Answer:
        shares = self.respondents.shares(panellist, self.row(question))
        return Answer(panellist, question, Shares(tuple(shares.tolist())))

    def published(self, structure: Structure) -> list[Figure]:
        """True rows: a few targets' with no cause, and other variables' with at most one."""
        targets, others = list[Question](), list[Question]()
        for name in sorted(structure.order):
            (targets if name in self.targets else others).append(question_with(structure, name, {}))
            others += [
                question_with(structure, name, {parent.name: state})
                for parent in map(structure.__getitem__, structure.parents(name))
                for i, state in enumerate(parent.states)
                if i != parent.normal and name not in self.targets
            ]
        chosen = [targets[i] for i in self.rng.permutation(len(targets))[:PUBLISHED_TARGETS]]
        chosen += [others[i] for i in self.rng.permutation(len(others))]
        return [
            Figure(question, tuple(self.row(question).shares.tolist()), same_population=True)
            for question in chosen[: self.respondents.people.published]
        ]
