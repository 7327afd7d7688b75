"""The file that `publish` writes, opened offline, and the script that evaluates it."""

import json
import math
import shutil
from dataclasses import replace

import numpy as np
import pyagrum
import pytest
from django.core.management import CommandError, call_command
from playwright.sync_api import expect

from benchmarks.build import pyagrum_copy
from benchmarks.inference_inputs import by_name, patients
from bnbuild.files.formats import WRITERS, read_network
from bnbuild.maths.network import Network, Node
from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_zip
from elicitation.files.folder import StudyFolder
from tests.shared import ROOT, shared
from validation.calculator.compiling import compile_network
from validation.calculator.contents import Calculator, ModelCard
from validation.calculator.folder import open_calculator
from validation.calculator.page import render
from validation.decisions.actions import rule_for, save_rule
from validation.files.decision_rule import read_rule
from validation.maths.decision import Flag
from validation.maths.targets import targets_of

SAMPLE = ROOT / "docs/sample"
NO_YES = ("no", "yes")


@pytest.fixture
def published(new_page, tmp_path):
    """Publishes, and opens the file with no connection. Any request fails the test."""
    page, requests, out = new_page(phone=True, offline=True), [], tmp_path / "calculator.html"
    page.on("request", lambda request: requests.append(request.url))

    def publish(network, *options):
        call_command("publish", str(network), "--out", str(out), *options)
        assert out.stat().st_size < 2_000_000
        page.goto(out.as_uri())
        return page

    yield publish
    assert set(requests) == {out.as_uri()}


def ask(page, findings):
    """As JSON text both ways, because Playwright drops a key called `__proto__`."""
    script = """text => {
      try { return JSON.stringify(delphinet.query(JSON.parse(text))); }
      catch (error) { return JSON.stringify(error.message); }
    }"""
    return json.loads(page.evaluate(script, json.dumps(findings)))


def assert_equals_pyagrum(page, network, targets):
    peer = pyagrum.LazyPropagation(pyagrum_copy(network))
    full = [list(by_name(network, row).items()) for row in patients(network, targets, 8)]
    for count, findings in zip((0, 1, 2, 4, 8, 16, 32, 99), full, strict=True):
        case = dict(findings[::-1][:count])
        peer.setEvidence({name: network[name].states.index(s) for name, s in case.items()})
        answer = ask(page, case)
        for name in targets:
            expected = dict(zip(network[name].states, peer.posterior(name).tolist(), strict=True))
            assert answer[name] == pytest.approx(expected, abs=1e-6)


def written(path, *nodes):
    path.write_text(WRITERS["tables.csv"](Network(nodes)), encoding="utf-8")
    return path


@pytest.fixture
def path(file):
    """Asked for before `published`, which fails if a skipped test never opens its page."""
    return shared(f"data/{file}")


@pytest.mark.parametrize(
    ("file", "targets"),
    [
        ("networks/hepar2.bif", ["THepatitis", "ChHepatitis", "PBC", "Cirrhosis", "carcinoma"]),
        ("expert-networks/urinary.csv", ["CauseUTI", "CurrPhenotype", "ContaminationRisk"]),
    ],
)
def test_a_published_network_equals_pyagrum(path, published, targets):
    page = published(path, "--target", *targets)
    assert list(ask(page, {})) == targets
    assert_equals_pyagrum(page, read_network(path), targets)


def test_any_name_works_and_a_mistake_is_named(published, tmp_path):
    states = ("constructor", "__proto__")
    path = written(
        tmp_path / "odd.csv",
        Node("__proto__", states, (), np.array([0.8, 0.2])),
        Node("toString", states, ("__proto__",), np.array([[0.9, 0.1], [0.4, 0.6]])),
        Node("</script>", NO_YES, ("__proto__",), np.array([[1.0, 0.0], [0.5, 0.5]])),
    )
    page = published(path, "--target", "__proto__")
    assert ask(page, {"toString": "__proto__"}) == {  # 0.2 × 0.6 against 0.8 × 0.1.
        "__proto__": pytest.approx({"constructor": 0.4, "__proto__": 0.6})
    }
    assert ask(page, {"__proto__": "constructor"})["__proto__"]["constructor"] == pytest.approx(1)
    assert ask(page, {"valueOf": "no"}) == "The network has no variable called “valueOf”."
    assert "Its states are “no”, “yes”." in ask(page, {"</script>": "length"})
    assert "{variable: state}" in ask(page, ["toString"])
    assert ask(page, {"toString": "__proto__", "__proto__": "constructor", "</script>": "yes"}) == (
        "The network says that this is impossible: "
        "“__proto__” is “constructor” and “</script>” is “yes”."
    )


def test_a_folder_gives_its_language_reasons_and_local_prevalence(published, tmp_path):
    folder = shutil.copytree(SAMPLE, tmp_path / "study")
    (folder / "study.toml").write_text('language = "nl"\n' + (SAMPLE / "study.toml").read_text())
    (folder / "proposed.csv").write_text("cause,effect,rationale\nFracture,Tenderness,Botpijn\n")
    page = published(folder, "--prevalence", "fracture", "yes", "0.37")
    assert page.get_attribute("html", "lang") == "nl"
    assert "Botpijn" in page.text_content("body")
    assert ask(page, {})["Fracture"]["yes"] == pytest.approx(0.37)
    assert published(folder, "--language", "es").get_attribute("html", "lang") == "es"


def evaluated(page, data, script):
    page.add_script_tag(path=ROOT / "static/js/calculator/evaluate.js")
    return page.evaluate(f"data => ({script})(new Evaluator(data))", data)


def test_many_unlikely_findings_do_not_underflow(new_page):
    """They have a probability near 1e-1000, and all but two of them cancel."""
    raises = np.array([[1 - 1e-10, 1e-10], [1 - 2e-10, 2e-10]])
    signs = [
        Node(f"s{i}", NO_YES, ("ill",), raises if i <= 50 else raises[::-1]) for i in range(100)
    ]
    network = Network((Node("ill", NO_YES, (), np.array([0.5, 0.5])), *signs))
    script = """evaluator => {
      const result = evaluator.evaluate(new Map([...Array(100).keys()].map(i => [`s${i}`, "yes"])));
      return [result.marginal("ill"), result.logProbability, result.logWithout("s0")];
    }"""
    ill, whole, without = evaluated(new_page(), compile_network(network, ["ill"]), script)
    assert ill == pytest.approx([0.2, 0.8])
    assert whole == pytest.approx(-1000 * math.log(10) + math.log((2**49 + 2**51) / 2))
    assert without == pytest.approx(-990 * math.log(10) + math.log((2**49 + 2**50) / 2))


def test_each_draw_of_the_tables_is_evaluated(new_page):
    sign = Node("sign", NO_YES, ("ill",), np.array([[0.9, 0.1], [0.1, 0.9]]))
    network = Network((Node("ill", NO_YES, (), np.array([0.5, 0.5])), sign))
    prior = np.linspace(0, 1, 21)
    draws = {"ill": np.stack([1 - prior, prior]), "sign": sign.table[..., None].repeat(21, -1)}
    script = """evaluator => [...Array(evaluator.drawCount).keys()].map(
      draw => evaluator.evaluate({ sign: "yes" }, draw).marginal("ill")[1])"""
    drawn = evaluated(new_page(), compile_network(network, ["ill"], draws), script)
    assert drawn == pytest.approx(0.9 * prior / (0.9 * prior + 0.1 * (1 - prior)), abs=5e-4)
    assert drawn[0] == 0


def test_intervals_are_left_out_of_a_file_that_they_would_take_past_2_mb():
    for causes, fits in ((11, True), (14, False)):  # Draws of 2,059 or of 16,398 rows.
        network = with_causes(causes)
        draws = {node.name: node.table[..., None].repeat(200, -1) for node in network.nodes}
        page = render(Calculator(network, ("effect",), draws=draws), ModelCard("Wide"))
        assert (page.has_intervals, len(page.html.encode()) < 2_000_000) == (fits, True)


def with_causes(count):
    causes = dense(count)[:count]
    table = np.full((2,) * (count + 1), 0.5)
    return Network((*causes, Node("effect", NO_YES, tuple(n.name for n in causes), table)))


def dense(count):
    """Each pair of causes shares an effect, so one step must hold every cause."""
    causes = [Node(f"cause {i}", NO_YES, (), np.full(2, 0.5)) for i in range(count)]
    pairs = [(a.name, b.name) for i, a in enumerate(causes) for b in causes[:i]]
    return *causes, *(Node(" and ".join(p), NO_YES, p, np.full((2, 2, 2), 0.5)) for p in pairs)


@pytest.mark.parametrize("count", [22, 30])
def test_a_dense_network_is_refused_with_the_reason(tmp_path, count):
    path, out = written(tmp_path / "dense.csv", *dense(count)), tmp_path / "out.html"
    with pytest.raises(CommandError, match=r"too densely linked.*2,000,000.*around “cause"):
        call_command("publish", str(path), "--out", str(out))
    assert not out.exists()


def test_a_huge_table_is_refused_by_name():
    with pytest.raises(InputError, match=r"131,104 probabilities.*100,000.*“effect”"):
        compile_network(with_causes(16), ["effect"])


@pytest.mark.parametrize(
    ("out", "options", "message"),
    [
        ("out.pdf", [], "must end in .html"),
        ("out.html", ["--target", "Fractur"], "Fractur"),
        ("out.html", ["--review-by", "1/2/2030"], "YYYY-MM-DD"),
    ],
)
def test_a_mistyped_option_writes_nothing(tmp_path, out, options, message):
    with pytest.raises(CommandError, match=message):
        call_command("publish", str(SAMPLE / "network.csv"), "--out", str(tmp_path / out), *options)
    assert not (tmp_path / out).exists()


def test_a_damaged_rule_is_refused_and_not_dropped(tmp_path):
    (tmp_path / "study.json").write_text('{"decisionrule": [{"variables": 3}]}')
    with pytest.raises(InputError, match="decision rule cannot be read"):
        read_rule(StudyFolder(tmp_path), read_network(SAMPLE / "network.csv"))


@pytest.mark.django_db
def test_the_example_keeps_its_rule_and_equals_pyagrum(example, published, tmp_path):
    version, path = example.networks.latest("number"), tmp_path / "example.zip"
    rule = rule_for(version)
    flag = Flag(rule.flags[0].variable, rule.flags[0].state, 0.125, "Phone the registrar")
    rule = replace(rule, flags=(flag,), prevalences={})
    save_rule(version=version, rule=rule, by=example.memberships.earliest("pk").user)
    path.write_bytes(export_zip(example))

    calculator, card = open_calculator(path, [])
    assert calculator.policy == rule
    assert card.validation.scenarios == example.scenarios.count()
    assert card.expectations == 12
    targets = [target.name for target in targets_of(calculator.network)]
    page = published(path)
    assert_equals_pyagrum(page, calculator.network, targets)
    expect(page.locator("#conditions")).to_contain_text("Interval: ")
