"""Simulated networks, and simulated panels that answer questions about them."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit, softmax

from bnbuild.maths.fitting.known import PublishedFigure
from bnbuild.maths.inference import Engine, encode
from bnbuild.maths.network import FloatArray, Network, Node
from probabilities.maths.answers import Question, RowAnswer, Shares
from probabilities.maths.questions import question_with
from probabilities.maths.respondents import PanelProfile, Respondents, TrueRow
from structure.maths.graph import Link, Structure
from variables.maths.definitions import TARGETS, Category, Definition, Kind

INTERACTION_RATE = 0.3  # Of the pairs of a judgement factor's parents.
HUMAN = PanelProfile()
_WITH_EVIDENCE = PanelProfile(shared_noise=0.3 / 2**0.5, published=10)
BIASED = replace(_WITH_EVIDENCE, slope=0.75, target_lift=1)
MILD = PanelProfile(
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
PREVALENCE_SAMPLE, SENSITIVITY_SAMPLE = 2000, 200


def roles_in(network: Network, named: Sequence[str] = ()) -> tuple[list[str], list[str]]:
    """The targets and the findings. With no categories, the causes, given the final effects."""
    if targets := list(named) or [node.name for node in network.nodes if node.category in TARGETS]:
        return targets, [name for name in network.names if name not in targets]
    causes = {cause for cause, _ in network.links} or set(network.names)
    return sorted(causes), [name for name in network.names if name not in causes]


def invented_network(structure: Structure, seed: int) -> Network:
    """Random tables, in which normal states are common and causes make the others likelier."""
    rng, nodes = np.random.default_rng(seed), []
    for name in structure.order:
        variable, parents = structure[name], structure.parents(name)
        count = len(variable.states)
        log_odds = rng.uniform(-3.5, -1, count)
        for parent in map(structure.__getitem__, parents):
            effects = rng.normal(1.5, 0.8, (len(parent.states), count))
            effects[parent.normal] = 0
            log_odds = log_odds[..., None, :] + effects
        log_odds[..., variable.normal] = 0
        table = softmax(log_odds, axis=-1)
        roles = variable.category.value, variable.normal, variable.serious
        nodes.append(Node(name, variable.states, parents, table, *roles))
    return Network(tuple(nodes))


def with_commonest_as_normal(truth: Network) -> Network:
    marginals = Engine(truth).posteriors(encode(truth, [{}]), truth.names).marginals
    return Network(tuple(replace(n, normal=int(marginals[n.name].argmax())) for n in truth.nodes))


def structure_of(truth: Network, targets: Collection[str]) -> Structure:
    """The targets are the judgement factors."""

    def definition(node: Node) -> Definition:
        other = Category.SIGN if node.parents else Category.RISK
        return Definition(
            node.name,
            Category.JUDGEMENT if node.name in targets else other,
            Kind.BINARY if len(node.states) == 2 else Kind.LABELLED,
            node.states,
            normal=node.normal,
            serious=node.serious,
        )

    return Structure(tuple(map(definition, truth.nodes)), tuple(Link(*x) for x in truth.links))


def three_layers(rng: np.random.Generator, size: int = 50) -> Network:
    """Risk factors, logistic judgement factors with some interactions, then noisy-OR signs."""
    risks = [f"Risk {i + 1}" for i in range(size * 3 // 10)]
    judgements = [f"Judgement {i + 1}" for i in range(size // 5)]
    nodes = [_binary(name, Category.RISK, (), rng.uniform(0.05, 0.5, ())) for name in risks]
    for name in judgements:
        parents = _some(rng, risks, 3, 6)
        nodes.append(_binary(name, Category.JUDGEMENT, parents, _logistic(rng, len(parents))))
    for i in range(size - len(nodes)):
        parents = _some(rng, judgements, 2, 4)
        nodes.append(_binary(f"Sign {i + 1}", Category.SIGN, parents, _noisy_or(rng, len(parents))))
    return with_commonest_as_normal(Network(tuple(nodes)))


def _some(rng: np.random.Generator, names: Sequence[str], least: int, most: int) -> tuple[str, ...]:
    return tuple(sorted(rng.permutation(names)[: rng.integers(least, most + 1)].tolist()))


def _binary(name: str, category: Category, parents: tuple[str, ...], yes: FloatArray) -> Node:
    return Node(name, ("no", "yes"), parents, np.stack([1 - yes, yes], axis=-1), category.value)


def _logistic(rng: np.random.Generator, count: int) -> FloatArray:
    present = np.moveaxis(np.indices((2,) * count), 0, -1)
    pairs = rng.normal(0, 1, (count, count)) * (rng.random((count, count)) < INTERACTION_RATE)
    effects = np.triu(pairs, 1) + np.diag(rng.normal(0.8, 0.7, count))
    return expit(rng.uniform(-4, -1.5) + (present @ effects * present).sum(axis=-1))


def _noisy_or(rng: np.random.Generator, count: int) -> FloatArray:
    present = np.moveaxis(np.indices((2,) * count), 0, -1)
    return 1 - rng.uniform(0.85, 0.99) * (rng.uniform(0.1, 0.8, count) ** present).prod(axis=-1)


def simulated_studies(
    truth: Network, targets: Collection[str], count: int, rng: np.random.Generator
) -> list[PublishedFigure]:
    """Samples of the true patients. Up to half measure a target's prevalence, and the rest the
    sensitivity of one of a target's effects."""
    prevalences = [Question(name) for name in sorted(targets)]
    sensitivities = [
        Question(effect, ((cause, state),))
        for cause, effect in sorted(truth.links)
        for i, state in enumerate(truth[cause].states)
        if cause in targets and effect not in targets and i != truth[cause].normal
    ]
    chosen = [prevalences[i] for i in rng.permutation(len(prevalences))[: count // 2]]
    chosen += [sensitivities[i] for i in rng.permutation(len(sensitivities))]
    engine, figures = Engine(truth), []
    for question in chosen[:count]:
        name, n = question.variable, SENSITIVITY_SAMPLE if question.given else PREVALENCE_SAMPLE
        found = engine.posteriors(encode(truth, [dict(question.given)]), [name]).marginals[name]
        shares = tuple((rng.multinomial(n, found[0] / found.sum()) / n).tolist())
        figures.append(PublishedFigure(question, shares, same_population=True, n=n))
    return figures


class SimulatedPanel:
    def __init__(
        self,
        truth: Network,
        rng: np.random.Generator,
        people: PanelProfile = MILD,
        targets: Collection[str] = (),
    ) -> None:
        self.truth, self.rng, self.targets = truth, rng, targets
        self.respondents = Respondents(people, rng)

    def row(self, question: Question) -> TrueRow:
        node, given = self.truth[question.variable], dict(question.given)
        parents = [self.truth[name] for name in node.parents]
        return TrueRow(
            node.name,
            tuple((p.name, given[p.name]) for p in parents if given[p.name] != p.states[p.normal]),
            node.table[tuple(p.states.index(given[p.name]) for p in parents)],
            node.table[tuple(p.normal for p in parents)],
            node.normal,
            node.name in self.targets,
        )

    def answer(self, panellist: str, question: Question) -> RowAnswer:
        shares = self.respondents.shares(panellist, self.row(question))
        return RowAnswer(panellist, question, Shares(tuple(shares.tolist())))

    def published(self, structure: Structure) -> list[PublishedFigure]:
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
            PublishedFigure(
                question, tuple(self.row(question).shares.tolist()), same_population=True
            )
            for question in chosen[: self.respondents.people.published]
        ]
