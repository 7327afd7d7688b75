import csv
import io
from collections import defaultdict
from fractions import Fraction

import pytest
from django.core.management import call_command
from django.urls import reverse

from elicitation.errors import InputError
from elicitation.rounds.stage import stages
from tests.cast import Clinician, finalised, opened
from tests.shared import shared
from tests.variables.steps import answers_for, listed
from variables.actions.decisions import (
    confirm_variables,
    decide_suggestion,
    merge_variables,
    overrule_variable,
    undo_merge,
)
from variables.actions.definitions import change_variable, upload_variables
from variables.handover import chosen_variables
from variables.queries.results import VariableStatistics, results_of


def results(study):
    return {result.variable.name: result for result in results_of(study)}


@pytest.fixture
def tidied(study, first_round, researcher):
    for row in study.variables.filter(standing="suggested"):
        decide_suggestion(variable=row, accept=row.name == "Sleep", by=researcher)


def test_the_site_gives_the_commands_figures(study, researcher):
    folder = shared("cases/consensus")
    upload_variables(study=study, source=folder / "variables.csv", by=researcher)
    people = defaultdict(lambda: defaultdict(list))
    placed = csv.DictReader((folder / "rankings.csv").read_text().splitlines())
    for row in sorted(placed, key=lambda row: int(row["position"])):
        people[row["panellist"]][row["category"]].append(row["variable"])
    panel = [Clinician(study) for _ in people]
    round_ = opened(study, "variables")
    for clinician, lists in zip(panel, people.values(), strict=True):
        clinician.answer(round_, answers_for(round_, lists))
    finalised(round_)
    call_command("consensus", folder, stage="variables", stdout=(printed := io.StringIO()))
    expected, site = list(csv.DictReader(printed.getvalue().splitlines())), results(study)
    assert len(expected) == len(site) == 15
    for row in expected:
        result, columns = site[row["variable"]], ("share", "median", "ipr", "score")
        assert (result.status, result.figures.category) == (row["status"], row["category"])
        shown = columns if float(row["share"]) * len(panel) > 2.5 else ("share",)
        for column in shown:
            assert float(getattr(result.figures, column)) == pytest.approx(float(row[column]))


def test_figures_match_a_hand_calculation(study, first_round, team_client):
    # Age's ranks are 0, 1 and 1, so P10 is 0.2 and P90 is 1.
    age = results(study)["Age"].figures
    assert (age.share, age.median, age.ipr, age.score) == (1, 1, Fraction(4, 5), Fraction(3, 5))
    page = team_client.get(reverse("variables:results", args=[study.pk, first_round.pk])).text
    assert all(f">{figure}</td>" in page for figure in ("100%", "1.00", "0.80", "0.60", "0.00"))


def test_identical_suggestions_become_one_in_alphabetical_order(study, first_round, researcher):
    waiting = study.variables.filter(standing="suggested").order_by("pk")
    assert [row.name for row in waiting] == ["Low mood", "Sleep"]
    with pytest.raises(InputError, match="suggestions first"):
        confirm_variables(study=study, by=researcher)


def test_a_merge_and_its_undoing_show_no_rank_from_under_three_people(
    study, rows, first_round, researcher
):
    before, duplicate = results(study), study.variables.get(name="Low mood")
    merge_variables(duplicate=duplicate, into=rows["Mood"], by=researcher)
    assert results(study)["Mood"].figures == VariableStatistics(
        "sign", (1, 0, 2, 0), 3, Fraction(2, 3)
    )
    undo_merge(duplicate=duplicate, by=researcher)
    assert results(study) == before
    decide_suggestion(variable=duplicate, accept=True, by=researcher)
    accepted = results(study)["Low mood"]
    assert (accepted.status, accepted.figures) == ("contested", VariableStatistics())


def test_a_further_round_fixes_what_is_agreed_and_takes_no_suggestion(study, rows, tidied, panel):
    round_, one = opened(study, "variables"), panel[0]
    assert "Diet" not in one.get("variables:answer", round_.pk).text
    moved, new = one.send(
        round_,
        one.revision(rows["Age"].key, "sign"),
        one.revision("new:a", {"name": "Job", "category": "risk"}),
    )
    assert "Age: the panel has agreed its list" in moved.message
    assert new.fate == "refused"
    with pytest.raises(InputError, match="Risk factors: Confirm the order"):
        one.answer(round_, answers_for(round_, {}))


def test_a_further_round_settles_suggested_and_late_variables(study, tidied, researcher, run_round):
    confirm_variables(study=study, by=researcher)
    assert stages()["variables"].status_between_rounds(study).done
    listed(study, researcher, "Job")
    run_round(*[{"risk": ["Job", "Trauma", "Age"], "sign": ["Sleep"]}] * 3)
    assert results(study)["Mood"].status == "dropped"
    assert "not confirmed yet" in stages()["variables"].status_between_rounds(study).step.text
    confirm_variables(study=study, by=researcher)
    forward = ["Age", "Trauma", "Job", "Sleep", "Rest", "Usual care"]
    assert list(chosen_variables(study).rows) == forward


def test_a_merge_that_a_later_round_relied_on_cannot_be_undone(study, rows, tidied, researcher):
    merge_variables(duplicate=rows["Diet"], into=rows["Age"], by=researcher)
    opened(study, "variables")
    with pytest.raises(InputError, match="a later round"):
        undo_merge(duplicate=rows["Diet"], by=researcher)


def test_an_override_keeps_the_computed_result(study, rows, tidied, researcher, team_client):
    overrule_variable(variable=rows["Rest"], decision="out", reason="Harmful", by=researcher)
    url = reverse("variables:overrule", args=[study.pk, rows["Mood"].pk])
    page = team_client.post(url, {"decision": "sign", "reason": "Guideline"}, follow=True).text
    assert "Overruled: Harmful" in page
    assert "Computed: treatment" in page
    confirm_variables(study=study, by=researcher)
    assert list(chosen_variables(study).rows) == ["Age", "Trauma", "Mood"]


def test_a_new_meaning_must_be_asked_again(study, rows, tidied, researcher):
    change_variable(variable=rows["Age"], by=researcher, changes_meaning=True)
    assert (results(study)["Age"].status, results(study)["Age"].forward) == (None, None)


def test_feedback_sets_a_persons_answer_beside_the_panels(first_round, panel):
    page = panel[2].get("variables:feedback", first_round.pk).text
    assert "Risk factor: 3 of 3." in page
    assert "number 2 in risk factors" in page
    assert "Sleep" not in page
