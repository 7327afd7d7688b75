"""Stage 4 with simulated validators, who know the true network and are as noisy as people."""

from dataclasses import replace

import numpy as np

from bnbuild.maths.inference import Engine, query
from bnbuild.maths.network import Network
from bnbuild.maths.rehearsal.simulation import HUMAN
from elicitation.maths.settings import MethodSettings
from probabilities.maths.respondents import Respondents, TrueRow
from validation.maths.comparison import compare
from validation.maths.passing import assess, thresholds_of
from validation.maths.patients import draw_patients
from validation.maths.targets import targets_of


def without_links(network):
    """Each variable keeps its true prevalence, which is the best that no links can do."""
    priors = query(Engine(network), {})
    nodes = (
        replace(node, parents=(), table=np.array([*priors[node.name].values()]))
        for node in network.nodes
    )
    return Network(tuple(nodes))


def simulated_round(truth, seed, scenarios=8, validators=5):
    """Returns a function that assesses any network against one round's answers."""
    people, targets = Respondents(HUMAN, np.random.default_rng(seed)), targets_of(truth)
    drawn, engine = draw_patients(truth, scenarios, seed), Engine(truth)
    names = [target.name for target in targets]
    priors = query(engine, {}, names)

    def answers(target, posterior):
        node = truth[target.name]
        shares, prior = (np.array([*each[target.name].values()]) for each in (posterior, priors))
        row = TrueRow(node.name, (), shares, prior, node.normal, True)
        asked = [node.states.index(state) for state in target.states]
        return [(100 * people.shares(who, row)[asked]).tolist() for who in range(validators)]

    posteriors = [query(engine, findings, names) for findings in drawn]
    given = [[answers(target, posterior) for target in targets] for posterior in posteriors]

    def assessed(network):
        engine, compared = Engine(network), {}
        for number, (findings, said) in enumerate(zip(drawn, given, strict=True)):
            found = query(engine, findings, names)
            compared[str(number)] = [
                compare(t, found[t.name], each, 3) for t, each in zip(targets, said, strict=True)
            ]
        priors = query(engine, {}, names)
        return assess(compared, targets, priors, thresholds_of(truth), MethodSettings())

    return assessed
