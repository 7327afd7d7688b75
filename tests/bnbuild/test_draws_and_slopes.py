import numpy as np
import pytest

from bnbuild.maths.inference import Engine, circuit, encode
from bnbuild.maths.network import Network
from bnbuild.maths.pgmpy_model import pgmpy_posteriors, to_pgmpy
from tests.bnbuild.networks import binary, either_network, random_network
from tests.bnbuild.test_inference import random_cases


@pytest.fixture(params=[circuit.SAFE_PROBABILITY, 2], ids=["plain", "logarithms"])
def either_arithmetic(request, monkeypatch):
    monkeypatch.setattr(circuit, "SAFE_PROBABILITY", request.param)
    monkeypatch.setattr(circuit, "CHUNK_CASES", 2)


def random_table(rng, node):
    return rng.dirichlet(np.ones(len(node.states)), node.table.shape[:-1])


@pytest.mark.parametrize("seed", range(12))
def test_each_draw_equals_pgmpy_on_a_network_with_those_tables(either_arithmetic, seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, 1 + seed)
    (case,) = random_cases(rng, network, 1)
    drawn = [{n.name: random_table(rng, n) for n in network.nodes[::2]} for _ in range(3)]
    draws = {name: np.stack([tables[name] for tables in drawn], axis=-1) for name in drawn[0]}
    ours = Engine(network).posteriors(encode(network, [case]), network.names, draws)
    for row, tables in enumerate(drawn):
        model = to_pgmpy(network.with_tables(tables))
        for name, expected in pgmpy_posteriors(model, case, network.names).items():
            assert ours.marginals[name][row] == pytest.approx([*expected.values()], abs=1e-9)


@pytest.mark.parametrize("seed", range(12))
def test_slopes_equal_finite_differences(either_arithmetic, seed):
    rng = np.random.default_rng(seed)
    network = random_network(rng, 1 + seed)
    findings, target = encode(network, random_cases(rng, network, 3)), network.names[0]
    slopes = Engine(network).table_slopes(findings, target, "s1")
    for node in network.nodes:
        change = (random_table(rng, node) - node.table) * node.table.min(axis=-1, keepdims=True)
        up, down = (
            Engine(network.with_tables({node.name: node.table + step * change}))
            .posteriors(findings, [target])
            .marginals[target][:, 1]
            for step in (1e-5, -1e-5)
        )
        predicted = (slopes[node.name] * change).reshape(3, -1).sum(axis=1)
        assert predicted == pytest.approx((up - down) / 2e-5, abs=1e-8)


def test_draws_and_slopes_survive_hundreds_of_findings():
    signs = [binary(f"for {i}", ["D"], [1e-4, 0.1]) for i in range(200)]
    signs += [binary(f"against {i}", ["D"], [0.1, 1e-4]) for i in range(200)]
    network = Network((binary("D", [], 0.3), *signs))
    engine, findings = Engine(network), encode(network, [{sign.name: "yes" for sign in signs}])
    priors = np.array([[0.9, 0.4], [0.1, 0.6]])
    result = engine.posteriors(findings, ["D"], {"D": priors})
    np.testing.assert_allclose(result.marginals["D"], priors.T, atol=1e-9)
    assert engine.table_slopes(findings, "D", "yes")["D"][0] == pytest.approx([-0.3, 0.7])


def test_an_impossible_case_has_no_slopes():
    network = either_network()
    findings = encode(network, [{"lung": "yes", "either": "no"}])
    assert not any(s.any() for s in Engine(network).table_slopes(findings, "smoke", "yes").values())
