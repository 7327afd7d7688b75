"""The published calculator, opened from a file as a clinician would. Figures are worked by hand."""

import json
import re
from dataclasses import replace
from datetime import date

import numpy as np
import pytest
from playwright.sync_api import expect

from bnbuild.maths.network import Network, Node
from tests.browsing import expect_accessible
from tests.panel_tour import Screen
from tests.test_pseudo_locale import LANGUAGE, pseudo, pseudo_locale, untranslated  # noqa: F401
from validation.calculator import page as calculator_page
from validation.calculator.contents import Calculator, LinkReason, ModelCard, Successor, Validation
from validation.calculator.page import render
from validation.maths.decision import DecisionPolicy, Flag, Score
from variables.maths.definitions import Category


def clinic(write=str):
    """A strain in 40% and a cancer in 0.05%, each with signs of its own."""

    def node(name, category, chances, parent=None, **more):
        table = np.stack([1 - np.array(chances), np.array(chances)], axis=-1)
        parents = (write(parent),) if parent else ()
        return Node(write(name), (write("no"), write("yes")), parents, table, category, **more)

    network = Network(
        (
            node("Cancer", Category.JUDGEMENT, 0.0005),
            node("Strain", Category.JUDGEMENT, 0.4),
            node("Weight loss", Category.SIGN, [0.001, 0.5], "Cancer"),
            node("Night pain", Category.SIGN, [0.2, 0.8], "Cancer"),
            node("Pain on moving", Category.SIGN, [0.1, 0.9], "Strain"),
            node("Bruising", Category.SIGN, [0, 0.2], "Strain"),
            node("Massage", Category.TREATMENT, 0.9),
            node("Physiotherapy", Category.TREATMENT, [0.7, 0.7], "Strain"),
            node("Advice", Category.TREATMENT, 0.5, is_usual_care=True),
        )
    )
    no, yes, strain = write("no"), write("yes"), write("Strain")
    draws = {n.name: np.stack([n.table] * 21, axis=-1) for n in network.nodes}
    draws[strain] = np.array([[1 - p, p] for p in np.linspace(0.3, 0.5, 21)]).T
    return Calculator(
        network,
        (write("Cancer"), strain),
        DecisionPolicy(
            Score(strain, {no: 1, yes: 2}, (write("Reassure"), write("Treat")), (1.5,)),
            (Flag(write("Cancer"), yes, 0.025, write("Refer today")),),
            {(write("Cancer"), yes): 0.0005},
        ),
        draws,
        questions={write("Night pain"): write("Does it wake you?")},
        not_advised={write("Massage"): ({strain: yes},)},
    )


def full_card(write=str):
    return ModelCard(
        *map(write, ("Back pain", "Triage", "Adults", "2")),
        published_on=date(2020, 1, 5),
        review_by=date(2021, 3, 1),
        citation=write("The study, 2020"),
        validation=Validation("failed", 5, 12, 0.125, 0.15, (write("Cancer"),)),
        expectations_met=11,
        expectations=12,
        reasons=(LinkReason(*map(write, ("Cancer", "Night pain", "It grows", "A guideline"))),),
        is_simulated=True,
        superseded_by=Successor("3"),
    )


@pytest.fixture
def opened(new_page, tmp_path):
    requests = []

    def open_file(calculator, card, phone=False):
        path = tmp_path / "calculator.html"
        path.write_text(render(calculator, card).html, encoding="utf-8")
        page = new_page(phone=phone, offline=True)
        page.goto(path.as_uri())
        page.on("request", lambda request: requests.append(request.url))
        return page

    yield open_file
    assert requests == []


def tap(page, finding, state):
    group = page.locator(".group").get_by_role("group", name=finding, exact=True)
    group.get_by_role("button", name=state, exact=True).click()
    expect(page.locator("body[data-working]")).to_have_count(0)


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def saved_case(page):
    with page.expect_download() as download:
        page.locator("#saving .primary").click()
    return json.loads(download.value.path().read_text("utf-8"))


def test_a_consultation_on_a_phone(opened):
    page = opened(clinic(), full_card(), phone=True)
    address, question, summary = page.url, page.locator("#next-question"), page.locator("#summary")
    treatments = page.locator("#treatments li")
    expect(summary).to_have_text("No findings yet")
    expect(page.locator("#score, #flags")).to_have_text(["", ""])
    expect(page.locator("#conditions li").first).to_contain_text("Interval: 31 to 49 in 100")
    expect(page.locator(".banner:visible")).to_contain_text(
        ["superseded by version 3", "simulated", "failed validation", "past its review date"]
    )
    expect(question).to_have_text("Pain on moving")
    press(page, "Skip this question")
    expect(question).to_have_text("Bruising")
    press(page, "Bring back the skipped questions")
    expect(question).to_have_text("Pain on moving")

    # 0.4 × 0.9 ÷ (0.4 × 0.9 + 0.6 × 0.1) = 0.857.
    page.locator("#next").get_by_role("button", name="yes").click()
    expect(summary).to_have_text("TreatNot tested on patients.Likeliest: Strain, 86 in 100")
    expect(page.locator("#score")).to_contain_text("Score: 1.86 Interval: 1.80 to 1.90")
    expect(treatments).to_contain_text(
        [
            "20 more in 100 than usual care",
            "Advice 50 in 100",
            "offer this with “Strain: yes”",
        ]
    )
    expect(page.locator("#support li")).to_have_text(["Pain on moving: yes For"])  # A ratio of 9.

    # 0.0005 × 0.5 ÷ (0.0005 × 0.5 + 0.9995 × 0.001) = 0.200.
    page.get_by_label("Search the findings").fill("LOSS wéight")
    expect(page.locator(".finding:visible")).to_have_count(1)
    tap(page, "Weight loss", "yes")
    expect(summary).to_have_text("Refer todayNot tested on patients.Cancer")
    expect(question).to_have_text("Does it wake you?")  # Bruising says more, but not of cancer.
    expect_accessible(page)
    press(page, "See results")
    expect(page.locator("#results .card:visible").first).to_have_text(
        "Serious flagRefer today Not tested on patients.Cancer: 20 in 100. The threshold is 2.5%."
    )
    expect(page.locator("#score")).to_contain_text("overrides the score")
    expect(treatments).to_have_text(["Advice", re.compile("^MassageMost"), "Physiotherapy"])
    expect(page.locator("#support li")).to_contain_text(["Strongly for", "Barely matters"])
    expect_accessible(page)

    press(page, "This looks wrong")
    page.get_by_label("Which figure").select_option(label="Cancer")
    page.get_by_label("How many in 100").fill("2,5")
    expect_accessible(page)
    case = saved_case(page)
    assert case["findings"] == {"Weight loss": "yes", "Pain on moving": "yes"}
    assert case["wrong"] == {"variable": "Cancer", "state": "yes", "expected": 0.025}
    assert case["probabilities"]["Strain"]["yes"] == pytest.approx(6 / 7)
    press(page, "Close")

    press(page, "Start again")
    expect(summary).to_have_text("No findings yet")
    for finding in (("Bruising", "yes"), ("Night pain", "no"), ("Strain", "no")):
        tap(page, *finding)
    expect(summary).to_contain_text("“Strain: no” and “Bruising: yes” impossible together")
    tap(page, "Strain", "no")
    expect(summary).to_contain_text("Strain, certain")
    assert page.url == address
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0


def test_a_test_of_one_condition_leaves_the_warning_on_anothers_flag(opened):
    card = replace(full_card(), tested_on_patients=True, conditions_tested=(("Strain", "yes"),))
    page = opened(clinic(), card, phone=True)
    tap(page, "Pain on moving", "yes")
    expect(page.locator("#summary")).to_have_text("TreatLikeliest: Strain, 86 in 100")
    tap(page, "Weight loss", "yes")
    expect(page.locator("#summary")).to_have_text("Refer todayNot tested on patients.Cancer")
    expect(page.locator("#flags")).to_contain_text("Refer today Not tested on patients.")


def test_a_large_case_prints_on_one_page(opened):
    base, states = clinic(), ("no", "yes")
    table = np.array([[0.6, 0.4], [0.5, 0.5]])
    conditions = [Node(f"Condition {n}", states, ("Strain",), table) for n in range(30)]
    signs = [Node(f"Sign number {n}", states, ("Cancer",), table) for n in range(40)]
    network = Network((*base.network.nodes, *conditions, *signs))
    targets = (*base.targets, *(node.name for node in conditions))
    page = opened(replace(base, network=network, targets=targets, draws={}), full_card())
    page.locator(".finding", has_text="Sign number").get_by_text("yes").evaluate_all(
        "buttons => buttons.forEach((button) => button.click())"
    )
    page.emulate_media(media="print")
    expect(page.locator("#chips button:visible")).to_have_count(40)
    expect(page.locator("#flags")).to_be_visible()
    assert len(re.findall(rb"/Type /Page\b", page.pdf(format="Letter"))) == 1


def test_hostile_names_stay_text(opened):
    names = {
        "Cancer": "__proto__",
        "Strain": "</script><img src=x onerror=alert(1)>",
        "Weight loss": "<!--<script>",
        "yes": "\"'&amp; {name} $& </style>",
        "no": "constructor",
    }

    def write(text):
        return names.get(text, f"<img src=x>{text}")

    tested = {"tested_on_patients": True, "conditions_tested": ((write("Cancer"), write("yes")),)}
    page = opened(clinic(write), replace(full_card(write), **tested))
    tap(page, names["Weight loss"], names["yes"])
    expect(page.locator("#flags")).to_contain_text(f"__proto__ ({names['yes']}): 20 in 100")
    expect(page.locator("#conditions")).to_contain_text(names["Strain"])
    expect(page.locator(".untested")).to_have_count(0)
    expect_accessible(page)
    press(page, "About this model")
    page.get_by_text("The reasons behind each link").click()
    expect(page.locator("#about")).to_contain_text("<img src=x>It grows")
    expect_accessible(page)
    press(page, "Close")
    press(page, "This looks wrong")
    case = saved_case(page)
    assert case["findings"] == {names["Weight loss"]: names["yes"]}
    assert case["probabilities"]["__proto__"][names["yes"]] == pytest.approx(0.2, abs=1e-3)
    assert case["prevalences"] == {"__proto__": {names["yes"]: 0.0005}}
    expect(page.locator("img")).to_have_count(0)


@pytest.mark.parametrize(
    ("language", "rare", "date_text"),
    [("nl", "1 op 2.000", "1 maart 2021"), ("es", "1 de cada 2000", "1 de marzo de 2021")],
)
def test_numbers_and_dates_follow_the_language(opened, language, rare, date_text):
    page = opened(replace(clinic(), language=language), full_card())
    tap(page, "Weight loss", {"nl": "ja", "es": "sí"}[language])
    expect(page.locator("#flags")).to_contain_text("2,5")
    expect(page.locator("#score")).to_contain_text("1,40")
    expect(page.locator("#conditions")).to_contain_text(rare)
    expect(page.locator("#about dd")).to_contain_text([date_text, "12,5%", "0,05%"])


@pytest.mark.usefixtures("pseudo_locale")
def test_nothing_is_untranslated():
    html = render(replace(clinic(pseudo), language=LANGUAGE), full_card(pseudo)).html
    without_plan = re.sub(r'<script id="plan".*?</script>', "", html)
    assert untranslated(Screen("", "", "", None, "html", without_plan)) == []


def test_a_file_that_is_too_large_holds_fewer_draws_and_then_none(monkeypatch):
    monkeypatch.setattr(calculator_page, "FEWEST_DRAWS", 10)
    for count in (21, 10, None):
        page = render(clinic(), full_card())
        plan = json.loads(re.search(r'<script id="plan".*?>(.*?)</script>', page.html)[1])
        assert (plan["draws"] and plan["draws"]["count"]) == count
        assert page.has_intervals is bool(count)
        monkeypatch.setattr(calculator_page, "MOST_BYTES_WITH_INTERVALS", len(page.html.encode()))
