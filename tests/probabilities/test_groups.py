"""Stage 3 with a panel in groups."""

from collections import Counter

import pytest
from django.urls import reverse

from bnbuild.maths.planning.roster import Respondent, Roster
from elicitation.models import Panellist
from probabilities.actions.assigning import assign_evenly
from probabilities.maths.answers import Question
from probabilities.maths.waves import Member, next_cuts
from probabilities.queries.planner import Assignee
from probabilities.queries.progress import progress_in
from tests.cast import Clinician, finalised, opened
from tests.probabilities.studies import answer_all, confirm_structure, percent

QUESTIONS = [Question(f"Finding {n // 3}", (("Cause", str(n % 3)),)) for n in range(12)]


def in_groups(study, groups):
    study.groups = sorted(set(groups))
    study.save()
    panel = [Clinician(study) for _ in groups]
    for clinician, group in zip(panel, groups, strict=True):
        Panellist.objects.filter(pk=clinician.panellist.pk).update(group=group)
    confirm_structure(study, [], ["Age", "Job", "Sciatica"])
    return opened(study, "probabilities"), panel


def planned(groups):
    roster = Roster([Respondent(name, 4, group=group) for name, group in groups.items()], [])
    for question in QUESTIONS:
        assert roster.give(question)
        assert roster.give(question)
    return roster.given


def dealt(groups):
    nothing = [frozenset()] * 3
    people = [Assignee(name, 4, *nothing, group) for name, group in groups.items()]
    return assign_evenly(QUESTIONS, [], people, shuffled=False)


@pytest.mark.parametrize(("assign", "order"), [(planned, "AAABBB"), (dealt, "ABBABA")])
def test_a_question_that_is_asked_twice_goes_to_both_groups(assign, order):
    groups = {str(number): group for number, group in enumerate(order)}
    asked = Counter((groups[name], q) for name, own in assign(groups).items() for q in own)
    assert asked == {(group, question): 1 for group in "AB" for question in QUESTIONS}


def test_assigning_is_not_told_of_a_group_that_is_too_small_to_show(study):
    round_, _ = in_groups(study, "AAAABBBC")
    assert Counter(progress.group for progress in progress_in(round_)) == {"A": 4, "": 4}


@pytest.mark.parametrize(("groups", "waves"), [("AAABBB", 2), ("AABABB", 1)])
def test_no_wave_holds_the_only_member_of_a_group(groups, waves):
    done = [0, 0, 0, 60, 60, 60]
    members = [Member(str(n), d, d, group=0, panel_group=groups[n]) for n, d in enumerate(done)]
    assert len({cut.group for cut in next_cuts(members, 60).values()}) == waves


def test_results_by_group_leave_out_a_question_that_two_of_a_group_answered(study, team_client):
    round_, panel = in_groups(study, "AAABBB")
    for clinician, yes in zip(panel, [0.01, 0.02, 0.5, 20, 30, 70], strict=True):
        job = None if yes == 70 else {"shares": [61, 22, 17]}
        age = {"range": [30 + yes, 20, 100]}
        answer_all(round_, clinician, Sciatica=percent(yes), Job=job, Age=age)
    finalised(round_)
    response = team_client.get(reverse("round_groups", args=[study.pk, round_.pk]))
    three = "(n\xa0=\xa03)"
    assert [(row.item, row.figure, cells) for row, cells in response.context["rows"]] == [
        ("Age", "Median most likely value (years)", [f"30 {three}", f"60 {three}"]),
        ("Sciatica", "Median % for “yes”", [f"0.02 {three}", f"30 {three}"]),
    ]
