import pytest
from django.test import Client
from django.urls import reverse

from bnbuild.handover import current_network
from bnbuild.maths.inference import Engine, query
from bnbuild.queries.answers import asked_about
from elicitation.exchange.example.simulation import content
from elicitation.rounds.actions import lifecycle
from tests.cast import owner_of, signed_in
from tests.forms import OpenForm
from tests.validation.test_advice import UNTESTED, posted
from tests.validation.test_explorer import address
from validation.decisions.actions import rule_for
from validation.exchange.example import load_chest_pain

ST, T, TROPONIN = "ST segment on ECG", "T waves on ECG", "High-sensitivity troponin"
QUIET = {ST: "normal", T: "normal", TROPONIN: "normal"}
CARDIAC = {"Age": "65 or over", "Character of the pain": "pressure or tightness"}
CLASSIC = [
    ("Discharge", QUIET | {"Character of the pain": "sharp", "Tender chest wall": "yes"}),
    (
        "Discharge",
        QUIET
        | CARDIAC
        | {"Onset of the pain": "on exertion", "Duration of the pain": "under 10 minutes"},
    ),
    (
        "Observe",
        QUIET
        | CARDIAC
        | {"Episodes becoming more frequent": "yes", "Known coronary disease": "yes"}
        | {"Onset of the pain": "at rest", "Duration of the pain": "10 to 30 minutes"},
    ),
    ("Observe", CARDIAC | {ST: "depressed", TROPONIN: "over 3 times the limit"}),
    ("Admit", CARDIAC | {ST: "borderline elevation", T: "tall and broad", "Sweating": "yes"}),
    ("Admit", CARDIAC | {ST: "clear elevation"}),
]


@pytest.fixture
def chest_pain(researcher):
    return current_network(load_chest_pain(researcher))


def decide(version, findings):
    return rule_for(version).decide(query(Engine(version.network), findings))


@pytest.mark.parametrize(("action", "findings"), CLASSIC)
def test_classic_chest_pain_gets_the_right_action(chest_pain, action, findings):
    assert rule_for(chest_pain).score.action(decide(chest_pain, findings).score) == action


def test_the_score_before_any_finding_follows_from_the_papers_prevalences(chest_pain):
    assert len(chest_pain.network.nodes) == 1 + 25
    assert decide(chest_pain, {}).score == pytest.approx(0.631 + 2 * 0.263 + 3 * 0.106)


def test_a_serious_condition_is_flagged_and_overrides_a_score_that_says_discharge(chest_pain):
    decision = decide(chest_pain, {})
    assert (decision.score < 1.5, decision.action) == (True, None)
    assert "Classic MI" in [flag.state for flag, _ in decision.raised]


def test_back_pain_flags_its_four_serious_conditions_and_none_without_findings(example, db):
    version = current_network(example)
    assert len(rule_for(version).variables) == 4
    assert decide(version, {}).raised == ()


def test_the_examples_cancer_is_referred_and_not_sent_to_exercise(example, db, client):
    [case] = [s for s in content()["scenarios"] if s["title"] == "Worsening pain and weight loss"]
    version = current_network(example)
    client.force_login(owner_of(example))
    page = client.post(address(version), posted(case["findings"]))
    flags = page.context["decision"]["flags"]
    assert flags[0].action == "Refer today for an urgent MRI (model-written)"
    assert "Chance of improving" not in page.text
    assert "than usual care" not in page.text
    asked = [question.name for question in page.context["questions"]]
    assert "Raised CRP or ESR" in asked
    assert not any("movement" in name for name in asked)
    assert UNTESTED in page.text  # Its accuracy was measured, but on simulated patients.


def test_the_settings_page_saves_what_it_shows_and_a_local_prevalence(chest_pain):
    client, before = Client(), rule_for(chest_pain)
    client.force_login(chest_pain.study.memberships.get(role="owner").user)
    url = reverse("validation:decision_rule", args=[chest_pain.study_id])
    form = client.get(url).context["form"]
    data = {field.name: field.value() or "" for field in form}
    data[form.condition_rows()[-1]["local"].html_name] = "1"
    assert "higher than the one before" in client.post(url, data | {"cutoff2": 1.2}).text
    client.post(url, data)
    after = rule_for(chest_pain)
    assert (after.score, after.flags) == (before.score, before.flags)
    assert after.prevalences == {("Diagnosis", "Classic MI"): 0.01}
    row = form.condition_rows()[-1]
    data[row["action"].html_name] = " Call <cardiology> "
    assert "give the flag a threshold" in client.post(url, data | {row["flag"].html_name: ""}).text
    client.post(url, data)
    assert rule_for(chest_pain).flags[-1].advice == "Call <cardiology>"


def test_a_table_shows_the_answers_that_it_was_fitted_to_even_after_a_later_round(example, db):
    version = current_network(example)
    before = {name: asked_about(version, name) for name in version.network.names}
    counts = {name: sum(said.answers for said in asked) for name, asked in before.items()}
    assert counts == {fit["variable"]: fit["answers"] for fit in version.fits}
    later = example.rounds.filter(stage="probabilities").last()
    by = example.memberships.get(role="owner").user
    lifecycle.close_round(round_=later, by=by)
    lifecycle.finalise_round(round_=later, by=by)
    assert {name: asked_about(version, name) for name in before} == before


def test_too_few_answers_are_counted_and_never_plotted(example, db):
    version = current_network(example)
    asked = [said for name in version.network.names[-9:] for said in asked_about(version, name)]
    few = [said for said in asked if 0 < said.answers < 3]
    assert few and all(said.outliers is None for said in few)
    assert not any(strip.dots for said in few for strip in said.strips)


def test_two_open_settings_pages_keep_each_others_prevalences(chest_pain):
    client = signed_in(chest_pain.study.memberships.get(role="owner").user)
    url = reverse("validation:decision_rule", args=[chest_pain.study_id])
    pages = [OpenForm(client, url, "variable") for _ in range(2)]
    for page, percent in zip(pages, (1, 2), strict=True):
        row = page.page.context["form"].condition_rows()[-percent]
        page.send(**{row["local"].html_name: percent})
    assert sorted(rule_for(chest_pain).prevalences.values()) == [0.01, 0.02]
