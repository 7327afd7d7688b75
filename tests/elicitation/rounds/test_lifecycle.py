from dataclasses import replace

import pytest
from django.urls import reverse

from elicitation.errors import InputError
from elicitation.models import Job
from elicitation.people.studies.actions import change_study
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.actions.outcomes import (
    current_overrides,
    freeze_outcome,
    is_stale,
    override,
)
from tests.cast import Clinician, finalised, opened


def everyone_throws(round_, panel):
    for number, clinician in enumerate(panel, start=1):
        clinician.answer(round_, {"a": number, "b": 6})


def test_a_final_round_has_a_snapshot_and_never_reopens(round_, panel, researcher):
    everyone_throws(round_, panel)
    assert finalised(round_).snapshot == {"throws": [1, 2, 3, 6, 6, 6]}
    with pytest.raises(InputError, match="is final, so it cannot become open"):
        lifecycle.open_round(round_=round_, by=researcher)


def test_a_round_keeps_the_thresholds_that_it_opened_with(round_, study, researcher):
    method = replace(study.method, agreement_percent=60)
    change_study(
        study=study, title="T", population="p", improvement="", method=method, by=researcher
    )
    lifecycle.close_round(round_=round_, by=researcher)
    lifecycle.open_round(round_=round_, by=researcher)
    assert round_.method.agreement_percent == 80
    assert study.audit.filter(text="Changed agreement_percent from 80.0 to 60").exists()


@pytest.mark.parametrize(("counts", "throws"), [(False, 6), (True, 7)])
def test_unsubmitted_work_counts_only_if_the_team_says_so(round_, study, panel, counts, throws):
    everyone_throws(round_, panel)
    Clinician(study).answer(round_, {"a": 5}, submits=False)
    assert len(finalised(round_, count_unsubmitted=counts).snapshot["throws"]) == throws


def test_figures_from_two_of_a_larger_panel_are_never_made(round_, panel, researcher):
    everyone_throws(round_, panel[:2])
    lifecycle.close_round(round_=round_, by=researcher)
    with pytest.raises(InputError, match="from 2 of the panel, and needs 3"):
        lifecycle.finalise_round(round_=round_, by=researcher)
    round_.refresh_from_db()
    assert (round_.state, Job.objects.count()) == ("closed", 0)


def test_a_panel_of_one_works(dice, study):
    alone = Clinician(study)
    round_ = opened(study, "dice")
    alone.answer(round_, {"a": 2, "b": 4})
    assert finalised(round_).snapshot == {"throws": [2, 4]}


def test_a_round_needs_a_panel(dice, study):
    with pytest.raises(InputError, match="Invite the panel"):
        opened(study, "dice")
    assert study.rounds.get().state == "draft"


def test_a_stage_has_one_round_under_way_until_it_is_cancelled(round_, study, researcher):
    assert lifecycle.draft_round(study=study, stage="dice", by=researcher) == round_
    lifecycle.close_round(round_=round_, by=researcher)
    lifecycle.cancel_round(round_=round_, by=researcher)
    assert opened(study, "dice").number == 2


def test_every_move_is_audited(round_, study, panel):
    everyone_throws(round_, panel)
    finalised(round_, release=True)
    entries = study.audit.filter(text__contains="round 1").order_by("pk")
    verbs = [entry.text.split(" round")[0] for entry in entries]
    assert verbs == ["Drafted", "Opened", "Closed", "Made final", "Released"]


def test_the_study_page_follows_a_round(round_, study, panel, team_client):
    def next_step():
        return team_client.get(study.get_absolute_url()).context["next_step"].text

    assert next_step() == "Round 1 is open: 0 of 3 have finished."
    everyone_throws(round_, panel)
    assert next_step() == "Everyone has finished round 1."
    move = reverse("move_round", args=[study.pk, round_.pk])
    team_client.post(move, {"move": "close"})
    assert "Make it final" in next_step()
    team_client.post(move, {"move": "finalise"})
    assert "being worked out" in next_step()
    assert "still being worked out" in team_client.post(move, {"move": "release"}, follow=True).text


def test_going_back_makes_later_outcomes_stale_only_if_something_changed(study, researcher):
    def freeze(stage, data, based_on=None):
        return freeze_outcome(study=study, stage=stage, data=data, based_on=based_on, by=researcher)

    last = freeze("third", {}, freeze("second", {}, freeze("first", {"kept": [1]})))
    freeze("first", {"kept": [1]})
    assert not is_stale(last)
    freeze("first", {"kept": [1, 2]})
    assert is_stale(last)


def test_an_override_needs_a_reason_and_can_be_withdrawn(study, researcher):
    about = {"study": study, "stage": "dice", "key": "a", "label": "Die a", "by": researcher}
    with pytest.raises(InputError, match="Die a: give a reason"):
        override(**about, decision="keep", reason=" ")
    override(**about, decision="keep", reason="Guideline")
    assert current_overrides(study, "dice")["a"].decision == "keep"
    override(**about, decision="", reason="Mistake")
    assert (current_overrides(study, "dice"), study.overrides.count()) == ({}, 2)
