"""The example study, loaded once. Clinical expectations are broad bands from textbook teaching."""

from collections import Counter

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.urls import reverse

from bnbuild.handover import current_network
from bnbuild.maths.inference import Engine, query
from elicitation.exchange.example.load import VISITOR, demo_links
from elicitation.exchange.example.simulation import candidates, content
from elicitation.models import Answer, Study, User
from elicitation.people.panel.access import SignedInPanellist
from elicitation.people.panel.consent import give_consent
from elicitation.people.panel.links import link_for
from elicitation.people.studies.actions import delete_study
from elicitation.registry import parts
from elicitation.rounds.actions.answering import Revision, save_answers, sheet_for
from elicitation.rounds.actions.lifecycle import cancel_round, close_round, open_round
from elicitation.rounds.stage import stage_of
from elicitation.rounds.workshops import actions
from elicitation.rounds.workshops.votes import decided
from probabilities.handover import asked_questions
from probabilities.maths.questions import core_questions
from structure.handover import chosen_structure
from tests.cast import finalised, owner_of
from validation.templatetags.example_tour import example_tour

pytestmark = pytest.mark.django_db

STAGES = ["probabilities", "statements", "structure", "validation", "variables"]
SERIOUS = ["Cauda equina syndrome", "Vertebral fracture", "Spinal cancer", "Spinal infection"]
SCENARIOS = {scenario["title"]: scenario["findings"] for scenario in content()["scenarios"]}


@pytest.fixture(scope="module")
def chances(example):
    engine = Engine(current_network(example).network)
    targets = [n.name for n in engine.network.nodes if n.category in ("judgement", "treatment")]
    return lambda findings: {n: p["yes"] for n, p in query(engine, findings, targets).items()}


def test_the_example_is_of_real_size_within_280_questions(example):
    structure = chosen_structure(example).structure
    treatments = [v.name for v in structure.variables if v.category == "treatment"]
    assert (len(structure.variables), len(treatments)) == (55, 5)
    assert "Usual care" in treatments
    assert {v.kind for v in structure.variables} == {"binary", "labelled", "ranked"}
    assert all(v.question and v.unit and v.phrases for v in structure.variables)
    assert len(core_questions(structure)) <= 280


def test_nobody_is_asked_about_a_patient_who_does_not_exist(example):
    chosen = chosen_structure(example)
    asked = set(asked_questions(example, chosen).values())
    assert len(asked) > 200
    for question in asked:
        serious = {name for name, state in question.given if name in SERIOUS and state == "yes"}
        assert len(serious) <= 1, question
        assert serious <= set(candidates()[question.variable]["causes"]), question


def test_the_panel_finds_just_the_links_that_it_believes_in(example):
    believed = {(cause, name) for name, entry in candidates().items() for cause in entry["causes"]}
    assert set(chosen_structure(example).structure.links) == believed


def test_serious_conditions_are_rare_before_any_finding(chances):
    before = chances({})
    assert 1e-4 < before["Cauda equina syndrome"] < 1e-3
    assert all(before[name] < 0.02 for name in SERIOUS)


@pytest.mark.parametrize(
    ("scenario", "condition"),
    [
        ("Pain in both legs and trouble passing urine", "Cauda equina syndrome"),
        ("Sudden pain after a stumble", "Vertebral fracture"),
        ("Worsening pain and weight loss", "Spinal cancer"),
        ("Stiff every morning at 28", "Inflammatory back pain"),
        ("Pain down one leg", "Nerve root pain"),
        ("Sore after moving house", "Mechanical back pain"),
    ],
)
def test_a_classic_presentation_points_to_its_condition(chances, scenario, condition):
    after = chances(SCENARIOS[scenario])
    assert after[condition] > 0.7
    assert all(after[other] < 0.15 for other in SERIOUS if other != condition)


def test_fever_in_someone_who_injects_drugs_points_to_infection(chances):
    findings = ["Injecting drug use", "Fever", "Tenderness over a vertebra"]
    after = chances(dict.fromkeys(findings, "yes"))
    assert after["Spinal infection"] > max(0.25, 100 * chances({})["Spinal infection"])


def test_no_single_finding_makes_a_serious_condition_likely(example, chances):
    red_flags = {
        "Saddle numbness",
        "New bowel incontinence",
        "Recent trauma",
        "Tenderness over a vertebra",
    }
    for node in current_network(example).network.nodes:
        if node.category in ("risk", "sign"):
            for state in node.states:
                after = chances({node.name: state})
                limit = 0.3 if node.name in red_flags else 0.1
                assert max(after[name] for name in SERIOUS) < limit, (node.name, state)


@pytest.mark.parametrize(
    ("findings", "best"),
    [
        (SCENARIOS["Pain in both legs and trouble passing urine"], "Decompression surgery"),
        (SCENARIOS["Stiff every morning at 28"], "Anti-inflammatory tablets"),
        (SCENARIOS["Sore after moving house"], "Exercise therapy"),
        (
            {"Fear of movement": "yes", "Expects not to recover": "yes"},
            "Psychologically informed physiotherapy",
        ),
    ],
)
def test_each_treatment_helps_the_right_patients_most(chances, findings, best):
    treatments = [name for name, entry in content()["treatment"].items() if "dropped" not in entry]
    assert max(treatments, key=chances(findings).get) == best


def test_other_tests_get_a_released_round_and_an_open_one_in_every_stage(example):
    online = example.rounds.filter(is_workshop=False)
    for state in ("released", "open"):
        assert sorted(online.filter(state=state).values_list("stage", flat=True)) == STAGES
    assert example.rounds.get(stage="validation", number=1).snapshot["overall"]["passed"]


def test_without_those_rounds_the_study_is_finished_and_has_a_tour(example, client, settings):
    settings.DEMO = True
    for round_ in example.rounds.filter(state="open"):
        close_round(round_=round_, by=owner_of(example))
        cancel_round(round_=round_, by=owner_of(example))
    statuses = [part.status(example) for part in parts()]
    assert not any(status.stale or (status.step and not status.done) for status in statuses)
    page = client.post(demo_links()["Researcher"], follow=True)
    assert page.request["PATH_INFO"] == example.get_absolute_url()
    tour = example_tour(page.wsgi_request)
    assert [client.get(step.url).status_code for step in tour["steps"]] == [200] * 5
    assert len(tour["cases"]) == 2
    for title, fields in tour["cases"]:
        assert client.post(tour["explorer"], fields).context["case"].findings == SCENARIOS[title]


def test_the_open_round_has_every_kind_of_probability_question_to_try(example):
    round_ = example.rounds.get(stage="probabilities", state="open")
    asked = [round_.context["definitions"][str(i.payload["variable"])] for i in round_.items.all()]
    assert {variable["kind"] for variable in asked} == {"binary", "labelled", "ranked"}
    assert {"Exercise therapy", "Cauda equina syndrome"} <= {v["name"] for v in asked}
    assert len(asked) < 20


def test_the_clinician_consents_and_can_open_every_stage(example):
    client = Client()
    asked_to_consent = client.post(demo_links()["Clinician"], follow=True)
    assert asked_to_consent.request["PATH_INFO"] == reverse("consent", args=[example.pk])
    agreed = {"agree": "on", "version": example.consent_texts.latest().version}
    client.post(asked_to_consent.request["PATH_INFO"], agreed)
    for round_ in example.rounds.filter(state="open"):
        assert client.get(stage_of(round_).url("answer", round_)).status_code == 200


@pytest.mark.parametrize("stage", STAGES)
def test_the_researcher_can_close_an_open_round_and_see_results(example, settings, stage):
    settings.DEMO = True
    client = Client()
    client.post(demo_links()["Researcher"])
    round_ = finalised(example.rounds.get(stage=stage, state="open"))
    assert client.get(stage_of(round_).url("results", round_)).status_code == 200
    assert stage_of(round_).status_between_rounds(example).done


def test_the_finished_workshop_settles_four_of_the_ten_disputed_links(example):
    workshop = example.rounds.get(stage="structure", is_workshop=True, state="released")
    assert (workshop.agenda.count(), workshop.attendance.count()) == (10, 12)
    assert example.rounds.get(stage="structure", state="open").items.count() == 6


def test_the_facilitator_can_go_on_to_a_live_workshop_with_simulated_votes(example, client):
    by = User.objects.get(name="Example facilitator")
    finalised(example.rounds.get(stage="structure", state="open"))
    round_ = actions.draft_workshop(study=example, stage="structure", by=by)
    open_round(round_=round_, by=by)
    actions.go_on(round_=round_, by=by)
    actions.open_vote(round_=round_, by=by)
    client.force_login(by)
    client.post(reverse("workshop_simulate", args=[example.pk, round_.pk]))
    actions.close_vote(round_=round_, by=by)
    assert {sum(vote.counts) for vote in decided(round_).values()} == {12}


def test_a_restart_loads_nothing_more_and_keeps_the_visitors_answers_in_view(example):
    def arrive():
        link = link_for(demo_links()["Clinician"].split("/")[-2])
        return SignedInPanellist(link.panellist, link.access, frozenset([link.access]))

    visitor, round_ = arrive(), example.rounds.get(stage="structure", state="open")
    give_consent(panellist=visitor.panellist, text=example.consent_texts.latest())
    key, stored = round_.items.first().key, Answer.objects.count()
    revision = Revision(visitor.access, visitor.access, 1, key, value=3)
    save_answers(visitor=visitor, round_=round_, revisions=[revision])

    assert sheet_for(arrive(), round_).value(key) == 3
    assert (Study.objects.count(), Answer.objects.count()) == (2, stored + 1)
    assert example.panellists.exclude(name=VISITOR).count() == 12


def test_the_example_accounts_have_no_password(example):
    assert [user.has_usable_password() for user in User.objects.all()] == [False, False]


def test_nobody_was_asked_more_than_60_probability_questions(example):
    answers = Answer.objects.filter(ballot__round__stage="probabilities", ballot__round__number=1)
    assert list(Counter(answers.values_list("pseudonym", flat=True)).values()) == [60] * 12


@pytest.mark.engine
def test_deleting_whole_studies_leaves_only_the_teams_accounts(example):
    for study in Study.objects.all():
        delete_study(study=study)
    connection.check_constraints()
    ours = (model for model in apps.get_models() if not model.__module__.startswith("django."))
    assert [model for model in ours if model._base_manager.exists()] == [User]
