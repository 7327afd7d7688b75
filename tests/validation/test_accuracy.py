import io
import json

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from bnbuild.files.formats import read_network
from bnbuild.maths.network import Network
from bnbuild.models import NetworkVersion
from elicitation.documents.blocks import Bullets, Table
from elicitation.maths.vocabulary import Vocabulary
from tests.bnbuild.networks import binary
from tests.cast import owner_of, with_token
from tests.shared import ROOT
from tests.validation.test_explorer import stored
from validation.accuracy.exchange import accuracy
from validation.accuracy.queries.sections import accuracy_blocks
from validation.decisions.actions import save_rule
from validation.files.cases import read_cases
from validation.maths.decision import DecisionPolicy, Score
from validation.patients.actions import complete_analysis, store_dataset

NETWORK = ROOT / "docs/sample/network.csv"
# The network gives the first kind of patient 6/7, and one with unknown trauma 1/2.
PATIENTS = "Trauma,Tenderness,Fracture,HEART\n" + (
    "yes,yes,yes,7\n" * 3 + "yes,yes,no,2\nNA,yes,yes,5\n" + "NA,yes,no,1\n" * 3 + "yes,yes,?,4\n"
)


@pytest.fixture
def cases(tmp_path):
    (tmp_path / "cases.csv").write_text(PATIENTS)
    return tmp_path / "cases.csv"


def evaluate(*arguments, state="yes"):
    out = io.StringIO()
    call_command("evaluate", *arguments, "--target", "Fracture", "--state", state, stdout=out)
    return json.loads(out.getvalue())


def test_a_network_is_scored_without_its_targets_column(cases):
    found = evaluate(NETWORK, cases, "--compare", "heart", "--prevalence", "0.1")
    assert (found["n"], found["auc"], found["left_out"]["no_outcome"]) == (8, 0.75, 1)
    assert found["brier"] == pytest.approx((3 / 49 + 36 / 49 + 1) / 8)
    assert found["base_rates"][1]["ppv"] == pytest.approx(0.25)
    assert found["compared"]["paired"]["difference"] == -0.25


def test_a_score_is_positive_from_its_cutoff_up(cases):
    cases.write_text(PATIENTS.replace(",", ";").replace(";2", ";2,0").replace("yes;7", "YES;7"))
    found = evaluate(cases, "--score", "HEART", "--cutoff", "2")
    assert (found["n"], found["sensitivity"], found["specificity"]) == (8, 1, 0.75)


def test_a_bad_score_or_state_is_named(cases):
    with pytest.raises(CommandError, match="never “yse”"):
        evaluate(cases, "--score", "HEART", state="yse")
    cases.write_text(PATIENTS + "no,no,no,high\n")
    with pytest.raises(CommandError, match=r"row 11.*high"):
        evaluate(cases, "--score", "HEART")


def test_an_impossible_patient_is_counted_and_left_out(tmp_path):
    rows = ["A,,no,1", "A,,yes,0", "Fracture,,no,0.75", "Fracture,,yes,0.25"]
    (tmp_path / "n.csv").write_text("\n".join(["variable,given,state,probability", *rows]))
    (tmp_path / "c.csv").write_text("A,Fracture\nno,yes\nyes,no\nno,no\n")
    found = evaluate(tmp_path / "n.csv", tmp_path / "c.csv")
    assert (found["n"], found["left_out"]["impossible"], found["auc"]) == (2, 1, None)


@pytest.fixture
def dataset(study, cases):
    network = read_network(NETWORK)
    keys = {name: name for name in network.names}
    study.networks.create(number=1, origin="imported", data=network.to_json(), variable_keys=keys)
    found = read_cases(cases, network)
    return store_dataset(study=study, name="Clinic <b>", network=network, cases=found, by=None)


def start(client, dataset, version, **typed):
    url = reverse("validation:start_accuracy", args=[dataset.study_id, dataset.pk])
    condition = client.get(url).context["form"].conditions.index(("Fracture", "yes"))
    return client.post(url, {"condition": condition, "version": version.pk, **typed})


def test_the_page_and_the_report_give_predictive_values_in_three_settings(dataset, team_client):
    study = dataset.study
    start(team_client, dataset, study.networks.get(), population=10, clinic=90)
    row = study.analyses.get()
    complete_analysis(row, lambda *_: None)
    page = team_client.get(row.get_absolute_url(), follow=True).content.decode()
    assert "675 have it and test positive" in page
    assert "Clinic: assuming that everyone has it is right more often" in page
    rates = [block for block in accuracy(study) if isinstance(block, Table)][-1]
    assert [cell.split()[0] for cell in rates.rows[1][1:]] == ["75%", "25%", "96.4%"]


def test_accuracy_is_withheld_from_every_version_that_learnt_from_the_patients(
    dataset, team_client
):
    study, version = dataset.study, NetworkVersion.objects.get()
    for number, settings in ((2, {"patients": dataset.fingerprint}), (3, {})):
        same = {"data": version.data, "variable_keys": version.variable_keys}
        version = study.networks.create(number=number, parent=version, settings=settings, **same)
    assert b"has learnt from these patients" in start(team_client, dataset, version).content
    row = study.analyses.create(dataset=dataset, version=version, kind="accuracy")
    complete_analysis(row, lambda *_: None)
    assert set(row.result) == {"refused"}


def test_the_same_patients_are_recognised_in_any_order_and_others_are_not(dataset, cases):
    def uploaded(rows):
        cases.write_text("\n".join(",".join(row.split(",")[::-1]) for row in [header, *rows]))
        found = read_cases(cases, network)
        return store_dataset(study=dataset.study, name="B", network=network, cases=found, by=None)

    network, (header, *rows) = read_network(NETWORK), PATIENTS.splitlines()
    assert uploaded(rows[::-1]).fingerprint == dataset.fingerprint
    assert uploaded(["yes,yes,no,7", *rows[1:]]).fingerprint != dataset.fingerprint


def test_the_calculator_gives_the_published_back_pain_figures(study, team_client):
    typed = {"sensitivity": 76, "specificity": 75, "sample": 50, "population": 12, "clinic": 90}
    page = team_client.get(reverse("validation:base_rates", args=[study.pk]), typed)
    assert "<td>75.2%</td><td>29.3%</td><td>96.5%</td>" in page.content.decode()


def test_accuracy_and_the_api_apply_the_local_prevalence_as_the_explorer_does(study, team_client):
    """At 50% a tender patient has a fracture with 0.8 ÷ (0.8 + 0.2) = 0.8. At 10% it is 4/13."""
    network = Network((binary("Fracture", [], 0.5), binary("Tender", ["Fracture"], [0.2, 0.8])))
    version = stored(study, network, origin="imported")
    score = Score("Fracture", {"no": 0, "yes": 1}, ("Home", "X-ray"), (0.5,))
    save_rule(
        version=version,
        rule=DecisionPolicy(score, (), {("Fracture", "yes"): 0.1}),
        by=owner_of(study),
    )
    found = read_cases(("c.csv", b"Fracture,Tender\n" + b"yes,yes\nno,no\n" * 2), network)
    dataset = store_dataset(study=study, name="A", network=network, cases=found, by=None)
    start(team_client, dataset, version, cutoff=50)
    row = study.analyses.get()
    complete_analysis(row, lambda *_: None)
    assert row.result["sensitivity"] == row.result["decision"]["sensitivity"] == 0
    assert row.result["base_rates"][1]["prevalence"] == pytest.approx(0.5)  # The network's own.
    page = team_client.get(row.get_absolute_url(), follow=True)
    assert "Adjusted to local prevalence: Fracture 10%." in page.text

    def post(name, **body):
        url = reverse(f"api:{name}", args=[study.pk, 1])
        return with_token(owner_of(study)).post(url, body, "application/json").json()

    tender = {"Tender": "yes"}
    answers = [
        post("query", findings=tender),
        post("score", targets=["Fracture"], cases=[tender])["results"][0],
        post("query", findings=tender, local_prevalence=False),
    ]
    chances = [answer["probabilities"]["Fracture"]["yes"] for answer in answers]
    assert chances == pytest.approx([4 / 13, 4 / 13, 0.8])


def test_a_fitted_cutoff_is_said_only_of_the_score_that_has_one(cases):
    figures = evaluate(NETWORK, cases, "--compare", "HEART", "--cutoff", "0.6")
    blocks = accuracy_blocks(figures | {"settings": []}, Vocabulary())
    [cautions] = [block for block in blocks if isinstance(block, Bullets)]
    [said] = [caution for caution in cautions.items if "cut-off was chosen" in caution]
    assert said.startswith("HEART: ")
