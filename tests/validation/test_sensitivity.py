"""What matters most. The networks are invented."""

from dataclasses import replace

import lxml.html
import numpy as np
import pyagrum
import pytest
from django.urls import reverse
from scipy.special import expit, logit

from benchmarks.build import pyagrum_copy
from bnbuild.maths.inference import Engine
from bnbuild.maths.network import Network, Node
from bnbuild.maths.uncertainty import from_counts, table_draws
from elicitation.exchange.report.assemble import report_html
from probabilities.maths.answers import Question
from probabilities.maths.questions import determining_questions
from structure.maths.graph import Structure
from tests.cast import owner_of, with_token
from tests.validation.studies import build_from_scratch
from tests.validation.test_drivers import additive, binary
from tests.validation.test_explorer import BACK, LEG_PAIN, address, stored
from validation.maths.sensitivity import Sensitivity
from validation.sensitivity.queries import what_matters
from variables.maths.definitions import Category, Definition


def in_pyagrum(network, findings):
    peer = pyagrum.LazyPropagation(pyagrum_copy(network))
    peer.setEvidence({name: network[name].states.index(state) for name, state in findings.items()})
    return peer.posterior("C")[1]


@pytest.mark.parametrize("findings", [{}, {"A": "c", "E": "a"}, {"D": "b", "E": "c"}])
def test_every_bar_is_pyagrum_s(findings):
    rng, causes = np.random.default_rng(0), {"A": "", "B": "A", "C": "AB", "D": "BC", "E": "CD"}
    network = Network(
        tuple(
            Node(name, tuple("abc"), tuple(own), rng.dirichlet([2] * 3, (3,) * len(own)))
            for name, own in causes.items()
        )
    )
    draws = table_draws(network, from_counts(network, dict.fromkeys(causes, 20)))
    sensitivity = Sensitivity(Engine(network), findings, "C", "b")
    rows = sensitivity.rows(draws)
    assert len(rows) > 10
    for each in rows:
        node = network[each.question.variable]
        state, drawn = node.states.index(each.state), draws[node.name].reshape(-1, 3, 200)
        ends = np.percentile(drawn[each.row, state], [5, 95])
        for end, value in zip((each.low, each.high), ends, strict=True):
            table = node.table.reshape(-1, 3).copy()
            table[each.row] *= (1 - value) / (1 - table[each.row, state])
            table[each.row, state] = value
            moved = replace(node, table=table.reshape(node.table.shape))
            changed = Network(tuple(moved if n is node else n for n in network.nodes))
            assert end == pytest.approx((value, in_pyagrum(changed, findings)))
    assert {each.variable for each in sensitivity.findings()} == set("ABDE")
    for each in sensitivity.findings():
        for state, result in each.results.items():
            case = {n: s for n, s in (findings | {each.variable: state}).items() if s}
            assert result == pytest.approx(in_pyagrum(network, case))


def test_a_row_that_nobody_was_asked_follows_those_that_were():
    kinds = {"A": Category.JUDGEMENT, "B": Category.RISK, "S": Category.SIGN}
    variables = tuple(Definition(*pair) for pair in kinds.items())
    structure = Structure(variables, frozenset({("A", "S"), ("B", "S")}))
    asked = [q for name in kinds for q in determining_questions(structure, name)]
    network = additive([-1, -0.5, -2, 0.5, -1.0])
    sensitivity = Sensitivity(Engine(network), {"B": "yes", "S": "yes"}, "A", "yes")
    rows = {each.question: each for each in sensitivity.rows({}, structure, asked)}
    assert Question("S", (("A", "yes"), ("B", "yes"))) not in rows
    ratio = expit(0.5 - 1 + 2 + np.log(2)) / expit(-1)  # With the odds for A alone doubled.
    high = rows[Question("S", (("A", "yes"), ("B", "no")))].high
    assert high.result == pytest.approx(expit(-1 + np.log(ratio)))


def test_a_treatment_follows_usual_care_where_it_was_not_asked():
    names = {"A": Category.JUDGEMENT, "Usual care": Category.TREATMENT, "T": Category.TREATMENT}
    structure = Structure(tuple(Definition(*pair) for pair in names.items()), {("A", "Usual care")})
    tables = binary("A", (), 0.5), binary("Usual care", ("A",), [0.5, 0.2])
    network = Network((*tables, binary("T", ("A",), [0.8, 0.5])))
    asked = [Question(n, (("A", s),)) for n, s in [("Usual care", "no"), ("Usual care", "yes")]]
    asked.append(Question("T", (("A", "no"),)))
    rows = Sensitivity(Engine(network), {"A": "yes"}, "T", "yes").rows({}, structure, asked)
    highs = {each.question: logit(each.high.result) / np.log(2) for each in rows}
    assert highs == pytest.approx(dict(zip(asked, [-1, 1, 1], strict=True)))


def test_the_page_and_the_api_give_a_case_s_bars(study, team_client):
    version = stored(study)
    url = address(version, "sensitivity")
    for start in version.get_absolute_url(), address(version):
        assert url in team_client.get(start).text
    page = lxml.html.fromstring(team_client.post(url, LEG_PAIN).text)
    rows = [[cell.text_content() for cell in row] for row in page.xpath("//tbody/tr")]
    # The odds are 2. Halving the prior's gives 1, and doubling them gives 4.
    assert rows[0] == ["Sciatica: yes", "11.1% to 33.3% (stated)", "50% to 80%"]
    # Without leg pain the odds are 1/4 × 2/9. Numbness multiplies them by 3/4 or by 2.
    assert rows[-2:] == [
        ["Leg pain (entered: yes; 20% without it)", "5.26% if no", "66.7% if yes"],
        ["Numbness", "60% if no", "80% if yes"],
    ]
    link = page.xpath("//svg/a/@href")[2]
    assert team_client.get(link).context["given"] == {"Sciatica": "yes"}
    refused = team_client.post(url, {"result": "0", "finding:Sciatica": "yes"})
    assert "is one of the findings" in refused.text
    client = with_token(owner_of(study))
    body = {"target": "exercise", "state": "yes", "findings": {"Leg pain": "yes"}}
    api = reverse("api:sensitivity", args=[study.pk, 1])
    found = client.post(api, body, content_type="application/json").json()
    assert (found["target"], found["probability"]) == ("Exercise", pytest.approx(0.6))
    assert found["findings"][0]["unobserved"] == pytest.approx(0.8 * 0.7 + 0.2 * 0.55)


def test_names_stay_text_in_the_chart(study, team_client):
    nodes = (replace(n, name="<script>&") if n.name == "Numbness" else n for n in BACK.nodes)
    page = team_client.get(address(stored(study, Network(tuple(nodes))), "sensitivity")).text
    assert "<script>&" not in page
    assert "<script>&" in lxml.html.fromstring(page).xpath("//svg//text/text()")


def test_a_built_version_moves_its_answers_over_their_intervals(study, panel):
    found = what_matters(build_from_scratch(study, panel), {"Leg pain": "yes"}, ("Sciatica", "yes"))
    assert {each.question.variable for each in found.answers} >= {"Sciatica", "Leg pain"}
    assert all(each.has_interval and each.low.value < each.high.value for each in found.answers)
    assert "The findings that most move" in report_html(study)
