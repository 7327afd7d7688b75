import csv

import pytest
from django.urls import reverse

from elicitation.errors import InputError
from elicitation.models import Answer
from elicitation.rounds.actions.answering import SaveResult, sheet_for, submit
from structure.queries.proposal import proposal_for
from structure.stage import StructureStage
from tests.cast import Clinician, finalised, opened
from tests.shared import shared
from tests.structure.studies import AGREED, SMALL, confirm_variables, keys_of, scored_round
from variables.models import Variable

SPLIT = AGREED | {("Smoking", "Fracture"): [0, 2, 3]}


def case(name):
    return list(csv.DictReader(shared(f"cases/{name}").read_text().splitlines()))


def test_the_site_gives_the_reference_figures(study, team_client):
    lists = {}
    for row in case("consensus/variables.csv"):
        lists.setdefault(row["category"], []).append(row["variable"])
    confirm_variables(study, lists)
    ratings = case("consensus/ratings.csv")
    people = {name: Clinician(study) for name in sorted({row["panellist"] for row in ratings})}
    for number in sorted({row["round"] for row in ratings}):
        round_ = opened(study, "structure")
        keys = keys_of(round_)
        for row in ratings:
            link = (row["cause"], row["effect"])
            if row["round"] == number and row["score"] and link in keys:
                people[row["panellist"]].answer(round_, {keys[link]: int(row["score"])}, False)
        finalised(round_, count_unsubmitted=True)
    page = team_client.get(reverse("structure:results", args=[study.pk, round_.pk]))
    shown = {row.label: row.figures for each in page.context["maps"] for row in each["cells"]}
    expected = case("expected/consensus-structure.csv")
    assert sum(map(bool, shown.values())) == len(expected)
    for row in expected:
        cell = shown[f"{row['cause']} → {row['effect']}"]
        assert (cell.status, cell.kept) == (row["status"], row["kept"] == "yes")
        for name in ("n", "median", "ipr", "score"):
            assert float(getattr(cell, name)) == pytest.approx(float(row[name]))


def test_no_round_starts_before_the_variables_are_confirmed(study, panel):
    assert StructureStage().status_between_rounds(study).step is None
    with pytest.raises(InputError, match="Confirm the variables"):
        opened(study, "structure")


@pytest.mark.parametrize("value", [7, -1, True, 1.5, "2", None, [1], {"a": 1}, 10**400])
def test_anything_but_a_score_is_refused_naming_the_link(study, panel, value):
    confirm_variables(study)
    round_ = opened(study, "structure")
    [receipt] = panel[0].send(round_, panel[0].revision(keys_of(round_)["Age", "Fracture"], value))
    assert receipt.message.startswith("Age → Fracture: a score is 0, 1, 2 or 3, not ")
    assert not Answer.objects.exists()


def test_missing_and_given_answers_are_listed_a_row_at_a_time(study, panel):
    confirm_variables(study)
    round_, person = opened(study, "structure"), panel[0]
    keys = keys_of(round_)
    person.answer(round_, {keys["Age", "Fracture"]: 3}, submits=False)
    person.send(round_, person.revision(keys["Smoking", "Fracture"], status="outside_expertise"))
    with pytest.raises(InputError) as refusal:
        submit(visitor=person.visitor, round_=round_)
    assert refusal.value.problems == (
        "Fracture → signs and symptoms: No answer yet for Night pain and 1 more",
        "Fracture → response to treatment: No answer yet for Usual care",
    )
    assert [line.text for line in StructureStage().review(sheet_for(person.visitor, round_))] == [
        "3 (always a large effect): Fracture",
        "Outside my expertise: Fracture",
    ]


def test_a_further_round_asks_only_open_cells_and_locks_the_rest(study, panel):
    confirm_variables(study)
    fixed = keys_of(scored_round(study, panel, SPLIT))["Age", "Fracture"]
    second = opened(study, "structure")
    assert list(keys_of(second)) == [("Smoking", "Fracture")]
    assert panel[0].send(second, panel[0].revision(fixed, 0))[0].fate is SaveResult.REFUSED


def test_a_further_round_replaces_open_figures_and_keeps_fixed_ones(study, panel):
    confirm_variables(study)
    scored_round(study, panel, SPLIT)
    scored_round(study, panel, {("Smoking", "Fracture"): 1})
    assert set(proposal_for(study).selection.links) == set(AGREED)
    with pytest.raises(InputError, match="nothing left to ask"):
        opened(study, "structure")


def test_going_back_asks_only_what_is_new_or_reworded(study, panel):
    confirm_variables(study)
    scored_round(study, panel)
    confirm_variables(study, SMALL | {"risk": ["Age", "Steroids"]})
    Variable.objects.filter(name="Night pain").update(meaning_version=2)
    asked = keys_of(opened(study, "structure"))
    assert set(asked) == {("Steroids", "Fracture"), ("Fracture", "Night pain")}
    assert set(proposal_for(study).selection.links) == set(AGREED)


def test_a_cell_that_two_people_scored_has_no_figures_and_stays_open(study, panel):
    confirm_variables(study)
    round_ = opened(study, "structure")
    keys = keys_of(round_)
    rare = keys["Age", "Fracture"]
    for person in panel:
        person.answer(round_, dict.fromkeys(keys.values(), 3))
    panel[0].send(round_, panel[0].revision(rare, status="outside_expertise"))
    assert set(finalised(round_).snapshot["cells"]) == set(keys.values()) - {rare}
    assert [cell.key for cell in proposal_for(study).open_cells] == [rare]


def test_feedback_waits_for_release_and_shows_own_score_beside_the_spread(study, panel):
    confirm_variables(study)
    first = scored_round(study, panel, SPLIT)
    assert panel[1].get("structure:feedback", first.pk).status_code == 404
    second = scored_round(study, panel, SPLIT, release=True)
    page = panel[1].get("structure:feedback", second.pk)
    assert [cell.counts for cell in page.context["row"].cells] == [(1, 0, 1, 1)]
    assert "You gave <b>2</b>" in page.text
