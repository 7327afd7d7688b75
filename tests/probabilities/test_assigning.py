from collections import Counter
from datetime import timedelta
from random import Random

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from bnbuild.queries import planner
from elicitation.jobs import run_waiting
from elicitation.models import Panellist, Round
from elicitation.people.panel.consent import erase, stop
from elicitation.people.panel.links import issue_link
from elicitation.rounds.actions.answering import sheet_for
from elicitation.rounds.pace import pooled_seconds
from elicitation.rounds.stage import stages
from probabilities.actions import assigning
from probabilities.actions.assigning import replan
from probabilities.maths.answers import Question
from probabilities.models import Seen, Training
from probabilities.queries.items import chosen_in
from probabilities.queries.planner import Assignee
from probabilities.queries.training import EXERCISES
from tests.browsing import as_clinician
from tests.cast import Clinician, opened
from tests.probabilities.studies import confirm_structure

STAGE = stages()["probabilities"]


@pytest.fixture(autouse=True)
def lists_in_order(monkeypatch):
    """Lists are dealt by a luck that follows the random pseudonyms, and tests must not vary."""
    monkeypatch.setattr(assigning, "Random", lambda seed: Random(0))


def start(study, people=4, minutes=3):
    """The round opens with 11 questions, and 4 people have 6 each."""
    study.settings = {"minutes_each": minutes}
    study.save()
    panel = [Clinician(study) for _ in range(people)]
    confirm_structure(study)
    return opened(study, "probabilities"), panel


def listed(round_, clinician):
    round_.refresh_from_db()
    return sheet_for(clinician.visitor, round_).items


def even(round_, items):
    states = {int(pk): len(v["states"]) for pk, v in round_.context["definitions"].items()}
    return {i.key: {"shares": [100 / (n := states[i.payload["variable"]])] * n} for i in items}


def post(clinician, page, round_, **data):
    url = reverse(f"probabilities:{page}", args=[round_.study_id, round_.pk])
    return clinician.client.post(url, {"panellist": clinician.panellist.pk} | data)


def test_everyone_starts_with_a_whole_list_and_they_are_shared_evenly(study):
    round_, panel = start(study)
    lists = [listed(round_, clinician) for clinician in panel]
    assert [len(own) for own in lists] == [6] * 4
    counts = Counter(item.key for own in lists for item in own)
    assert sorted(counts.values()) == [2] * 9 + [3] * 2
    assert len(listed(round_, Clinician(study))) == 6


def test_a_first_list_cannot_be_foretold_without_the_pseudonym(monkeypatch):
    monkeypatch.setattr(assigning, "Random", Random)
    questions = [Question(f"V{number}", ()) for number in range(50)]
    seats = [Assignee(name, 5, frozenset(), frozenset(), frozenset()) for name in "ab"]
    first, second = (
        assigning.assign_evenly(questions, [], [seat], shuffled=True)[seat.id] for seat in seats
    )
    assert len(first) == len(second) == 5
    assert set(first) != set(second)


def test_a_topic_outside_someones_expertise_is_swapped_for_others(study):
    round_, [first, *_] = start(study)
    topic = listed(round_, first)[0].payload["variable"]
    post(first, "seen", round_, key=[item.key for item in listed(round_, first)[:2]])
    post(first, "expertise", round_, outside=[topic])
    assert len(listed(round_, first)) == 6
    assert topic not in {item.payload["variable"] for item in listed(round_, first)}


def test_only_the_job_runs_the_planner_and_a_topic_ruled_out_meanwhile_stays_out(
    study, monkeypatch
):
    choose, ruled_out = planner.choose, []

    def overtaken(*arguments):
        lists = choose(*arguments)
        name = lists[str(first.panellist.pseudonym_id)][0].variable
        ruled_out.append(chosen_in(round_).rows[name].pk)
        post(first, "expertise", round_, outside=ruled_out)
        return lists

    monkeypatch.setattr(planner, "choose", lambda *_: pytest.fail("A request ran the planner."))
    round_, [first, *_] = start(study)
    post(first, "expertise", round_)
    assert len(listed(round_, Clinician(study))) == 6
    assert study.jobs.filter(kind="replan_round").count() == 1
    monkeypatch.setattr(planner, "choose", overtaken)
    replan(round_, planner)
    assert ruled_out[0] not in {item.payload["variable"] for item in listed(round_, first)}


@pytest.mark.parametrize("how", ["stops", "erased", "idle"])
def test_the_questions_of_those_who_go_are_given_to_the_rest(study, how):
    round_, panel = start(study, people=6)
    replan(round_, planner)
    for gone in panel[3:]:
        if how == "idle":
            long_ago = timezone.now() - timedelta(days=4)
            Round.objects.update(opened_at=long_ago)
            Panellist.objects.filter(pk=gone.panellist.pk).update(joined_at=long_ago)
        else:
            (stop if how == "stops" else erase)(panellist=gone.panellist, by=None)
    replan(round_, planner)
    assert "not determined" in STAGE.coverage(round_)
    for clinician in panel[:3]:
        clinician.answer(round_, even(round_, listed(round_, clinician)))
    assert STAGE.coverage(round_).startswith("The network is determined.")


def test_replanning_keeps_what_was_seen_or_submitted_and_is_debounced(study):
    round_, [reader, finisher, *rest] = start(study)
    finisher.answer(round_, even(round_, done := listed(round_, finisher)))
    seen = listed(round_, reader)[-2:]
    for clinician in rest:
        stop(panellist=clinician.panellist, by=None)
    post(reader, "seen", round_, key=[item.key for item in seen])
    assert run_waiting() == 1
    assert post(reader, "seen", round_).json()["questions"][0]["key"] == seen[0].key
    assert run_waiting() == 0
    assert (listed(round_, reader)[:2], len(listed(round_, reader))) == (seen, 6)
    assert listed(round_, finisher) == done


def test_an_offline_page_can_finish_its_old_list_and_is_asked_no_more(study):
    round_, [first, *_] = start(study)
    old = listed(round_, first)
    post(first, "expertise", round_, outside=[old[0].payload["variable"]])
    assert set(listed(round_, first)) != set(old)
    first.answer(round_, even(round_, old))
    assert set(listed(round_, first)) == set(old)


def test_a_link_that_the_team_makes_does_not_say_which_questions_were_answered(study):
    round_, (person, *_others) = start(study)
    items = listed(round_, person)
    Training.objects.create(panellist=person.panellist, done=len(EXERCISES))
    person.answer(round_, even(round_, items[:4]), submits=False)
    team = Client()
    team.post(issue_link(panellist=person.panellist, by=None))
    ids = [study.pk, round_.pk]
    page = team.get(reverse("probabilities:answer", args=ids))
    check = team.get(reverse("check", args=ids))
    data = {"panellist": person.panellist.pk}
    told = team.post(reverse("probabilities:seen", args=ids), data).json()
    for shown in (page.context["asked"], told):
        assert [question["key"] for question in shown["questions"]] == [i.key for i in items[4:]]
    assert (page.context["saved"]["hidden"], check.context["lines"]) == ([], [])
    assert "are not shown here" in page.text and "are not shown here" in check.text


def test_a_slow_panel_is_timed_and_asked_less_but_bulk_saves_are_not(study):
    round_, panel = start(study, minutes=10)
    bulk = even(round_, listed(round_, panel[3])[:8])
    panel[3].answer(round_, bulk, submits=False)
    for clinician in panel[:3]:
        assert pooled_seconds(study, "probabilities") is None
        for n, (key, value) in enumerate(even(round_, listed(round_, clinician)[:11]).items()):
            clinician.send(round_, clinician.revision(key, value, age_ms=(11 - n) * 45_000))
    assert pooled_seconds(study, "probabilities") == pytest.approx(45, abs=1)
    replan(round_, planner)
    assert round_.context["budget"] == 13  # 600 s at 45 s each.
    assert len(listed(round_, panel[0])) == 13


def test_the_team_is_told_what_would_close_the_gap(study, panel, team_client):
    confirm_structure(study)
    url = reverse("probabilities:minutes", args=[study.pk])
    page = team_client.post(url, {"minutes": 2}, follow=True).text
    for words in ("too many", "more panellist", "Allow ", "weakest link"):
        assert words in page
    assert "time to refine it" in team_client.post(url, {"minutes": 4}, follow=True).text


def test_the_page_takes_up_a_new_list_between_variables(live_server, new_page, study):
    round_, [first, *_] = start(study)
    Training.objects.create(panellist=first.panellist, done=5)
    old = listed(round_, first)
    page = as_clinician(new_page(phone=True), live_server, first)
    with page.expect_response("**/seen/"):
        page.goto(live_server.url + STAGE.url("answer", round_))
    assert Seen.objects.filter(item=old[0]).exists()
    round_.context["budget"] = 12
    round_.save()
    Round.objects.update(settings=round_.settings | {"minutes_each": 6})
    replan(round_, planner)
    for _ in range(5):
        page.get_by_role("button", name="Next").tap()
        page.wait_for_timeout(200)
    expect(page.locator("#position")).to_have_text("Question 6 of 12")


@pytest.mark.parametrize(
    ("treatment", "verdict"), [("Usual care", "not"), ("Exercise", "determined")]
)
def test_never_offering_usual_care_leaves_the_network_undetermined(study, treatment, verdict):
    round_, [clinician] = start(study, people=1, minutes=30)
    values = even(round_, items := listed(round_, clinician))
    values |= {item.key: {"never": True} for item in items if item.label.startswith(treatment)}
    clinician.answer(round_, values)
    assert STAGE.coverage(round_).startswith(f"The network is {verdict}")


def test_a_variable_pooled_row_by_row_needs_every_row(study, team_client):
    round_, _panel = start(study)
    url = reverse("bnbuild:amend", args=[study.pk, study.variables.get(name="Sciatica").pk])
    team_client.post(url, {"form": "model", "model-model": "table"})
    missing = planner.missing(study, chosen_in(round_), [])
    assert sum(question.variable == "Sciatica" for question in missing) == 3 * 3
    assert f"still needs: {len(missing)}." in STAGE.coverage(round_)
