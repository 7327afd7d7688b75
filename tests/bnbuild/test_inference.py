from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bnbuild.files.formats import read_network
from bnbuild.maths import pgmpy_model
from bnbuild.maths.inference import (
    UNOBSERVED,
    Engine,
    ImpossibleFindingsError,
    TooDenseError,
    circuit,
    conflicts,
    encode,
    factors,
    query,
)
from bnbuild.maths.inference import engine as conditioning
from bnbuild.maths.network import Network
from bnbuild.maths.pgmpy_model import pgmpy_posteriors, to_pgmpy
from tests.bnbuild.networks import binary, either_network, random_network
from tests.shared import shared

seeded = settings(derandomize=True, deadline=None, max_examples=25)
seeds = st.integers(0, 10**6)


def random_cases(rng, network, count):
    """Some variables are always observed, some never, and some now and then."""
    chances = rng.choice([0, 0.5, 1], len(network.nodes))
    return [
        {
            node.name: str(rng.choice(node.states))
            for node, chance in zip(network.nodes, chances, strict=True)
            if rng.random() < chance
        }
        for _ in range(count)
    ]


def assert_equals_pgmpy(network, cases, targets):
    ours = Engine(network).posteriors(encode(network, cases), targets)
    model = to_pgmpy(network)
    for row, case in enumerate(cases):
        for name, expected in pgmpy_posteriors(model, case, targets).items():
            assert ours.marginals[name][row] == pytest.approx([*expected.values()], abs=1e-9)


@pytest.mark.parametrize("safe", [circuit.SAFE_PROBABILITY, 2], ids=["plain", "logarithms"])
@seeded
@given(seeds, st.integers(1, 12))
def test_posteriors_equal_pgmpys_on_random_networks(safe, seed, size):
    rng = np.random.default_rng(seed)
    network = random_network(rng, size)
    targets = network.names[: rng.integers(1, size + 1)]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(circuit, "SAFE_PROBABILITY", safe)
        patch.setattr(circuit, "CHUNK_CASES", 3)
        assert_equals_pgmpy(network, random_cases(rng, network, 4), targets)


def test_posteriors_equal_pgmpys_on_a_network_with_large_cliques():
    rng = np.random.default_rng(3)
    network = random_network(rng, 30, most_parents=4)
    cases = [dict.fromkeys(network.names[start::3], "s1") for start in range(3)]
    assert_equals_pgmpy(network, cases, network.names[:3])


def test_posteriors_equal_pgmpys_on_hepar():
    network = read_network(shared("data/networks/hepar2.bif"))
    cases = random_cases(np.random.default_rng(0), network, 2)
    assert_equals_pgmpy(network, cases, network.names[::5])


@pytest.mark.parametrize("batches", [(1, 1), (1, 5), (5, 1), (5, 5)])
@pytest.mark.parametrize("size", [1, 3, 9])
def test_every_way_of_multiplying_is_a_matrix_product(batches, size):
    rng = np.random.default_rng(0)
    a, b = rng.random((2, 10, size, batches[0])), rng.random((2, size, 11, batches[1]))
    np.testing.assert_allclose(factors.multiply(a, b), (a[:, :, :, None] * b[:, None]).sum(2))


def test_hundreds_of_findings_that_cancel_leave_the_prior():
    signs = [binary(f"for {i}", ["D"], [1e-4, 0.1]) for i in range(200)]
    signs += [binary(f"against {i}", ["D"], [0.1, 1e-4]) for i in range(200)]
    engine = Engine(Network((binary("D", [], 0.3), *signs)))
    result = query(engine, {sign.name: "yes" for sign in signs})
    assert result["D"]["yes"] == pytest.approx(0.3, abs=1e-9)


def test_impossible_findings_are_named_without_the_innocent_ones():
    findings = {"smoke": "yes", "tub": "no", "lung": "no", "either": "yes", "xray": "yes"}
    with pytest.raises(ImpossibleFindingsError) as caught:
        query(Engine(either_network()), findings)
    assert "findings “tub = no”, “lung = no” and “either = yes” are" in str(caught.value)


def probability_by_enumeration(network, findings):
    total = 0
    for states in product(
        *([findings[n.name]] if n.name in findings else n.states for n in network.nodes)
    ):
        at = {n.name: n.states.index(s) for n, s in zip(network.nodes, states, strict=True)}
        total += np.prod(
            [n.table[tuple(at[v] for v in (*n.parents, n.name))] for n in network.nodes]
        )
    return total


@seeded
@given(seeds)
def test_a_conflict_is_impossible_and_needs_every_one_of_its_findings(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, 5, zeros=True)
    cases = random_cases(rng, network, 6)
    findings = encode(network, cases)
    result = Engine(network).posteriors(findings, network.names)
    expected = [probability_by_enumeration(network, case) for case in cases]
    np.testing.assert_allclose(np.exp(result.log_probability), expected, rtol=1e-9)
    for marginal in result.marginals.values():
        np.testing.assert_allclose(marginal.sum(axis=1), result.possible)
    for conflict in conflicts(network, findings[~result.possible]):
        assert probability_by_enumeration(network, conflict) == 0
        for fewer in combinations(conflict.items(), len(conflict) - 1):
            assert probability_by_enumeration(network, dict(fewer)) > 0


def knot(size):
    """Every pair of causes shares a sign, so observing the signs ties all the causes together."""
    causes = [binary(f"c{i}", [], 0.5) for i in range(size)]
    signs = [
        binary(f"{a.name}{b.name}", [a.name, b.name], [[0.1, 0.2], [0.3, 0.8]])
        for a, b in combinations(causes, 2)
    ]
    return Network((*causes, *signs)), [sign.name for sign in signs]


def test_a_network_too_dense_to_compute_is_refused():
    network, signs = knot(32)
    with pytest.raises(TooDenseError, match=r"too densely linked.*links around “c"):
        query(Engine(network), dict.fromkeys(signs, "yes"), ["c0"])


def test_targets_too_dense_together_are_computed_apart():
    network, signs = knot(12)
    nothing = np.full((1, len(network.nodes)), UNOBSERVED)
    result = Engine(network, memory_limit=20_000).posteriors(nothing, signs)
    assert [result.marginals[sign][0, 1] for sign in signs] == pytest.approx([0.35] * len(signs))


def test_a_query_too_dense_for_pgmpy_is_refused_before_pgmpy_tries():
    network, signs = knot(32)
    with pytest.raises(TooDenseError):
        pgmpy_posteriors(to_pgmpy(network), dict.fromkeys(signs, "yes"), ["c0"])


def test_a_query_over_pgmpys_limit_gets_the_answer_that_pgmpy_would_give(monkeypatch):
    network = random_network(np.random.default_rng(1), 8)
    arguments = to_pgmpy(network), {"v7": "s1"}, network.names
    expected = pgmpy_posteriors(*arguments)
    monkeypatch.setattr(pgmpy_model, "MAX_CELLS", 0)
    for name, found in pgmpy_posteriors(*arguments).items():
        assert found == pytest.approx(expected[name], abs=1e-9)


@seeded
@given(seeds)
def test_filling_in_missing_findings_and_averaging_equals_enumeration(seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, 5, zeros=True)
    cases = [*random_cases(rng, network, 4), dict.fromkeys(network.names, "s0")]
    target = network[network.names[rng.integers(5)]]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(conditioning, "WORTHWHILE", 0)
        patch.setattr(conditioning, "MOST_ROWS", 8)
        patch.setattr(conditioning, "choose_cutset", lambda *_: [0, 2])
        result = Engine(network).posteriors(encode(network, cases), [target.name])
    totals = np.exp(result.log_probability)
    for case, total, marginal in zip(cases, totals, result.marginals[target.name], strict=True):
        joint = [
            probability_by_enumeration(network, case | {target.name: state})
            * (case.get(target.name, state) == state)
            for state in target.states
        ]
        assert total == pytest.approx(sum(joint), rel=1e-9)
        assert marginal == pytest.approx(np.divide(joint, sum(joint) or 1), abs=1e-9)
