from fractions import Fraction

import pytest
from django.urls import reverse

from elicitation.errors import InputError
from elicitation.rounds.actions.answering import SaveResult
from elicitation.rounds.workshops import actions
from tests.cast import Clinician, finalised
from tests.structure.room import vote, workshop_on
from tests.variables.steps import listed
from variables.actions.definitions import change_variable
from variables.queries.results import results_of
from variables.stage import VariablesStage

stage = VariablesStage()


@pytest.fixture
def panel(study):
    return [Clinician(study) for _ in range(8)]


@pytest.fixture
def room(study, rows, run_round):
    """Age is agreed by 7 of 8. The rest are contested."""
    most = {"risk": ["Age", "Trauma", "Mood", "Diet", "Rest"]}
    others = {"risk": ["Age"], "sign": ["Trauma", "Mood", "Diet", "Rest"]}
    run_round(*[most] * 5, others, others, {"sign": ["Mood"]})
    return workshop_on(study, "variables")


def standing(study):
    return {r.variable.name: (r.status, r.figures.share, r.forward) for r in results_of(study)}


def test_the_agenda_holds_the_contested_with_their_chance_of_agreement(study, room):
    topics = {topic.label: topic for topic in stage.agenda(study)}
    assert set(topics) == {"Trauma", "Mood", "Diet", "Rest"}
    assert topics["Trauma"].before == (5, 0, 2, 0, 1)
    # 7 or 8 of 8, after 5 of 8: (C(12, 7) × 4 + C(13, 8)) ÷ C(17, 8).
    assert topics["Trauma"].stakes == pytest.approx((792 * 4 + 1287) / 24310)


def test_an_accepted_suggestion_is_on_the_agenda_with_no_spread(study, rows, run_round):
    run_round({"risk": ["Age", "Sleep"]}, *[{"risk": ["Age"]}] * 7)
    study.variables.filter(name="Sleep").update(standing="listed")
    assert [(topic.label, topic.before) for topic in stage.agenda(study)] == [("Sleep", None)]


@pytest.mark.parametrize(
    ("counts", "decision"),
    [
        ((5, 0, 0, 0, 1), "Agreed: risk factor"),
        ((4, 0, 0, 0, 1), "Still contested, so it does not go forward"),
        ((2, 0, 1, 0, 3), "Dropped"),
    ],
)
def test_a_vote_is_judged_by_the_same_boundaries_as_a_round(room, counts, decision):
    assert stage.judge(room, counts).decision == decision


def test_the_rooms_votes_give_the_shares_and_its_ranking_the_order(
    study, room, rows, panel, researcher
):
    vote(room, "Mood", panel, ["judgement"] + ["risk"] * 5)
    vote(room, "Diet", panel, ["out"] * 4 + ["risk"] * 2)
    vote(room, "Rest", panel, ["risk", "sign"] * 3)
    actions.open_closing(round_=room, by=researcher)
    page = panel[0].get("variables:answer", room.pk)
    assert {item["name"] for item in page.context["agreed"]} == {"Age", "Mood"}
    assert page.context["to_sort"] == []
    for person in panel[:4]:
        person.answer(room, {"order:risk": [rows["Mood"].key, rows["Age"].key]})
    finalised(room, release=True)
    assert standing(study) == {
        "Age": ("agreed", Fraction(7, 8), "risk"),
        "Mood": ("agreed", Fraction(5, 6), "risk"),
        "Diet": ("dropped", Fraction(2, 6), None),
        "Rest": ("contested", Fraction(3, 6), None),
        "Trauma": ("contested", Fraction(5, 8), None),
    }
    scores = {r.variable.name: r.figures.score for r in results_of(study)}
    assert (scores["Mood"], scores["Age"], scores["Trauma"]) == (1, 0, Fraction(3, 4))
    assert panel[0].get("variables:feedback", room.pk).status_code == 200


def test_a_workshop_that_ends_without_ranking_keeps_its_votes(study, room, panel):
    vote(room, "Mood", panel, ["judgement"] * 4)
    vote(room, "Diet", panel, ["out"] * 4)
    finalised(room)
    now = standing(study)
    assert (now["Mood"], now["Age"][2]) == (("agreed", 1, "judgement"), "risk")
    assert now["Diet"] == ("dropped", None, None)


def test_nothing_is_added_moved_or_brought_back_in_the_room(study, room, rows, panel, researcher):
    actions.open_closing(round_=room, by=researcher)
    tries = {
        "new:a": {"name": "Sleep", "category": "sign"},
        rows["Age"].key: "sign",
        rows["Diet"].key: "risk",
        "order:risk": [rows["Diet"].key],
    }
    receipts = panel[0].send(room, *(panel[0].revision(*each) for each in tries.items()))
    assert [receipt.fate for receipt in receipts] == [SaveResult.REFUSED] * 4
    with pytest.raises(InputError, match="during the workshop"):
        listed(study, researcher, "Sleep")


def test_every_rewording_is_kept_and_shown(study, rows, researcher, team_client):
    age = rows["Age"]
    change_variable(variable=age, by=researcher, question="How old?")
    stage.clarify(study=study, term_id=age.pk, definition=" Age in\nyears ", by=researcher)
    change_variable(variable=age, by=researcher, serious=True)
    history = age.rewordings.values_list("before", "after")
    assert list(history) == [("How old?", "Age in years"), ("", "How old?")]
    assert (stage.terms(study)[age.pk].definition, age.meaning_version) == ("Age in years", 1)
    assert "How old?" in team_client.get(reverse("variables:change", args=[study.pk, age.pk])).text
