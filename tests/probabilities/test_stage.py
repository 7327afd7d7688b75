import pytest

from elicitation.errors import InputError
from elicitation.jobs import run_waiting
from elicitation.models import Answer
from elicitation.rounds.actions.answering import sheet_for
from elicitation.rounds.stage import stages
from probabilities.actions.next_round import send_back
from probabilities.handover import answers_for, settings_for
from probabilities.maths.answers import NeverOffer, Range, Shares
from structure.handover import chosen_structure
from tests.cast import Clinician, finalised, opened, owner_of
from tests.probabilities.studies import LINKS, answer_all, confirm_structure, keys, percent
from variables.models import Variable

STAGE = stages()["probabilities"]
REFERENCE = "Sciatica (reference group)"


@pytest.fixture
def round_(study, panel):
    confirm_structure(study)
    round_ = opened(study, "probabilities")
    run_waiting()
    return round_


@pytest.fixture
def finished(round_, panel):
    for clinician in panel:
        answer_all(round_, clinician)
    return finalised(round_)


def said(study, variable):
    answers = answers_for(study, chosen_structure(study))
    return [answer.value for answer in answers if answer.question.variable == variable]


def test_nothing_is_offered_until_the_structure_is_confirmed(study):
    assert STAGE.status_between_rounds(study).step is None
    with pytest.raises(InputError, match="Confirm the structure"):
        STAGE.plan(study)
    confirm_structure(study)
    assert STAGE.status_between_rounds(study).step.button == "Prepare a round"


def test_without_the_planner_a_list_has_single_causes_with_the_all_normal_row_first(study, panel):
    confirm_structure(study)
    round_ = opened(study, "probabilities")
    assert [item.label for item in sheet_for(Clinician(study).visitor, round_).items] == [
        "Age",
        "Job",
        REFERENCE,
        "Sciatica (Age: over 60)",
        "Sciatica (Job: manual)",
        "Sciatica (Job: <b>none</b>)",
        "Pain (reference group)",
        "Pain (Sciatica: yes)",
        "Usual care (reference group)",
        "Usual care (Sciatica: yes)",
        "Exercise (Sciatica: yes)",
    ]


@pytest.mark.parametrize(
    ("label", "value", "cause"),
    [
        ("Job", {"shares": [50, 20, 10]}, "total 80"),
        ("Job", {"shares": [50, 50]}, "needs 3 shares"),
        ("Job", {"shares": [50, 50, None]}, "missing"),
        ("Job", {"shares": [True, 49, 50]}, "not a number"),
        ("Job", {"shares": [float("nan"), 50, 50]}, "not a number"),
        ("Job", {"shares": [10**400, 0, 0]}, "not a number"),
        ("Job", {"range": [50, 40, 60]}, "not ranked"),
        ("Job", {"never": True}, "not a treatment"),
        ("Job", [50, 30, 20], "needs a share"),
        ("Age", {"range": "abc"}, "needs a share"),
        ("Age", {"range": [10, 20, 30]}, "from 18 to 100"),
        ("Pain (Sciatica: yes)", {"range": [5, 40, 80]}, "must reach the most likely value"),
    ],
)
def test_a_bad_answer_names_the_question_and_the_cause(round_, panel, label, value, cause):
    [receipt] = panel[0].send(round_, panel[0].revision(keys(round_)[label], value))
    assert receipt.message.startswith(f"{label}: ")
    assert cause in receipt.message
    assert not Answer.objects.exists()


def test_only_counted_answers_of_finished_rounds_are_handed_on(study, round_, panel):
    given = {"Age": {"range": [50, 40, 60]}, "Exercise (Sciatica: yes)": {"never": True}}
    for clinician in panel:
        answer_all(round_, clinician, **given)
    Clinician(study).answer(round_, {keys(round_)["Age"]: {"range": [20, 18, 30]}}, submits=False)
    assert said(study, "Age") == []
    finalised(round_)
    thirds = Range(50, pytest.approx(100 / 3), pytest.approx(200 / 3))
    assert said(study, "Age") == [thirds] * 3
    assert said(study, "Exercise").count(NeverOffer()) == 3
    assert STAGE.status_between_rounds(study).done


def test_the_build_uses_the_settings_that_the_round_froze(study, finished):
    study.settings = {"flat_percent": 10}
    assert settings_for(study).flat_percent == 2


def test_renaming_keeps_every_answer_even_when_it_reorders_the_parents(study, finished):
    before = len(said(study, "Sciatica"))
    Variable.objects.filter(name="Age").update(name="Years lived")
    assert len(said(study, "Sciatica")) == before >= 3 * 4
    assert STAGE.status_between_rounds(study).done


def test_changing_states_retires_that_variable_and_its_effects_alone(study, finished):
    fewer = {"states": ["desk", "other"]}
    Variable.objects.filter(name="Job").update(**fewer)
    assert [len(said(study, name)) for name in ("Job", "Sciatica", "Age", "Pain")] == [0, 0, 3, 6]
    assert STAGE.status_between_rounds(study).stale


def test_a_new_link_asks_only_about_its_effect(study, finished):
    confirm_structure(study, [*LINKS, ("Age", "Pain")])
    assert {item.label.split()[0] for item in STAGE.plan(study).items} == {"Pain"}
    confirm_structure(study)
    assert len(said(study, "Pain")) == 6


def test_a_further_round_asks_what_is_missing_or_sent_back(study, round_, panel):
    panel += [Clinician(study) for _ in range(3)]
    for clinician, yes in zip(panel, [5, 5, 6, 6, 80, 82], strict=True):
        answer_all(round_, clinician, **{REFERENCE: percent(yes), "Job": None})
    finalised(round_)
    assert [item.label for item in STAGE.plan(study).items] == ["Job"]
    send_back(study=study, keys=[keys(round_)["Job"], keys(round_)[REFERENCE]], by=owner_of(study))
    second = opened(study, "probabilities")
    assert set(keys(second)) == {"Job", REFERENCE}
    for clinician in panel[3:]:
        answer_all(second, clinician, **{REFERENCE: percent(5)})
    finalised(second)
    assert Shares((0.2, 0.8)) not in said(study, "Sciatica")
    assert len(said(study, "Job")) == 3
    assert len(STAGE.plan(study).items) == 11
    answers = answers_for(study, chosen_structure(study))
    assert {a.round for a in answers if a.question.variable == "Job"} == {2}
    assert {a.round for a in answers if a.question.variable == "Age"} == {1}
