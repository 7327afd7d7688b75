import csv
import io
from math import inf, log2, log10

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from pgmpy.inference import VariableElimination

from bnbuild.files.tables_csv import tables_csv_text
from bnbuild.maths.inference import Engine
from bnbuild.maths.network import Network
from bnbuild.maths.pgmpy_model import to_pgmpy
from tests.bnbuild.networks import binary, either_network, random_network
from validation.maths.explanation import information, support
from validation.wording import chance_text, interval_text

SIGNS = Network(
    (
        binary("ill", [], 0.5),
        binary("sharp", ["ill"], [0.1, 0.9]),
        binary("twin", ["ill"], [0.1, 0.9]),
        binary("vague", ["ill"], [0.48, 0.52]),
    )
)


@pytest.mark.parametrize("seed", range(5))
def test_support_is_the_likelihood_ratio_in_pgmpys_joint_distribution(seed):
    network = random_network(np.random.default_rng(seed), 7, most_parents=3)
    evidence = {"v1": "s0", "v5": "s1", "v6": "s0"}
    found, peer = support(Engine(network), evidence, ["v3"]), VariableElimination(to_pgmpy(network))
    for row, (name, state) in enumerate(evidence.items()):
        others = {n: s for n, s in evidence.items() if n != name}
        for given, ours in (({}, found.alone), (others, found.given_others)):
            factor = peer.query([name, "v3"], given, show_progress=False)
            joint = factor.values if factor.variables[0] == name else factor.values.T
            both, states = joint[network[name].states.index(state)], joint.sum(axis=0)
            ratio = (both / states) / ((both.sum() - both) / (1 - states))
            assert ours["v3"][row] == pytest.approx(np.log10(ratio), abs=1e-9)


def test_support_survives_findings_that_leave_no_doubt():
    signs = [binary(f"s{n}", ["ill"], [1e-9, 0.1]) for n in range(60)]
    network = Network((binary("ill", [], 0.5), *signs))
    found = support(Engine(network), {sign.name: "yes" for sign in signs}, ["ill"])
    assert found.given_others["ill"] == pytest.approx(np.tile([-8, 8], (60, 1)))


def test_opposed_findings_conflict_and_a_weak_one_barely_matters():
    # P(twin = no | sharp = yes) = 0.9 × 0.1 + 0.1 × 0.9 = 0.18, against 0.5 on its own.
    found = support(Engine(SIGNS), {"sharp": "yes", "twin": "no", "vague": "yes"}, ["ill"])
    assert (set(found.conflicting()), found.slight()) == ({"sharp", "twin"}, ["vague"])
    assert support(Engine(SIGNS), {"sharp": "yes", "twin": "yes"}, ["ill"]).conflicting() == []


def test_the_next_question_has_the_most_mutual_information_given_the_findings():
    def entropy(p):
        return -p * log2(p) - (1 - p) * log2(1 - p)

    bits = information(Engine(SIGNS), {"sharp": "yes"}, ["ill"], ["vague", "twin"])
    assert list(bits) == ["twin", "vague"]
    assert bits["twin"] == pytest.approx(entropy(0.82) - entropy(0.9))


def test_only_a_certainty_reads_as_none_or_all():
    assert [chance_text(p) for p in (0, 1e-9, 0.00043, 0.0096, 0.666, 0.9999, 1)] == [
        *("ruled out", "under 1 in a million", "about 1 in 2,300", "about 1 in 100"),
        *("about 67 in 100", "over 99 in 100", "certain"),
    ]
    assert interval_text(0.002, 0.03) == "1 in 500 to 3 in 100"


@pytest.fixture
def explain(tmp_path, capsys):
    def run(target, **findings):
        (tmp_path / "tables.csv").write_text(tables_csv_text(either_network()))
        given = [word for pair in findings.items() for word in ("--given", *pair)]
        call_command("explain", tmp_path / "tables.csv", "--target", target, *given)
        header, *rows = csv.reader(io.StringIO(capsys.readouterr().out))
        assert header == ["finding", "state", "support", "support_given_others"]
        return {(f, state): [float(x) if x else None for x in rest] for f, state, *rest in rows}

    return run


def test_explain_prints_ratios_and_leaves_blank_what_is_already_settled(explain):
    rows = explain("LUNG", smoke="yes", either="no")
    assert rows["smoke", "yes"] == [pytest.approx(log10((0.1 / 0.11) / (0.9 / 1.89))), None]
    assert rows["either", "yes"] == [-inf, -inf]
    assert explain("lung") == {}


def test_explain_names_impossible_findings_and_an_observed_target(explain):
    with pytest.raises(CommandError, match="impossible together"):
        explain("lung", tub="yes", either="no")
    with pytest.raises(CommandError, match="is the target"):
        explain("lung", lung="yes")
