"""What each of the demo's three links leads to."""

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse

from elicitation.exchange.example.load import demo_links, load_under_way
from elicitation.exchange.example.simulation import VISITOR
from elicitation.models import Study, User
from elicitation.registry import parts
from elicitation.rounds.stage import stage_of
from elicitation.rounds.workshops import actions
from elicitation.rounds.workshops.votes import decided
from tests.cast import finalised, owner_of

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def under_way(django_db_setup, django_db_blocker):
    with django_db_blocker.unblock(), transaction.atomic():
        yield load_under_way().study
        transaction.set_rollback(True)


@pytest.fixture
def arrive(settings):
    settings.DEMO = True

    def follow(role):
        client = Client()
        return client, client.post(demo_links()[role], follow=True)

    return follow


def test_nothing_is_out_of_date_and_the_next_step_is_to_chase(under_way, arrive):
    assert not any(part.status(under_way).stale for part in parts())
    page = arrive("Researcher")[1].text
    assert "9 of 12 have finished" in page and "simulated panel" in page
    assert "A short tour" not in page


def test_the_clinician_can_try_each_stage_and_the_workshop(under_way, arrive):
    client, tasks = arrive("Clinician")
    assert tasks.request["PATH_INFO"] == reverse("tasks", args=[under_way.pk])
    assert not any(task.started for task in tasks.context["tasks"])
    stages = [task.round.stage for task in tasks.context["tasks"]]
    assert stages == ["variables", "structure", "probabilities", "validation"]
    [workshop] = tasks.context["workshops"]
    urls = [task.url for task in tasks.context["tasks"]]
    for url in (*urls, reverse("workshop", args=[under_way.pk, workshop.pk])):
        assert client.get(url, follow=True).status_code == 200


def test_the_clinician_has_figures_of_their_own_in_the_feedback_after_any_restart(
    under_way, arrive
):
    round_ = under_way.rounds.get(stage="probabilities", state="released")
    for _ in range(2):
        page = arrive("Clinician")[0].get(stage_of(round_).url("feedback", round_))
        assert page.context["questions"] and "You gave no figures" not in page.text
    assert (Study.objects.count(), under_way.panellists.filter(name=VISITOR).count()) == (1, 1)


def test_the_facilitator_arrives_at_a_workshop_that_takes_simulated_votes(under_way, arrive):
    client, page = arrive("Facilitator")
    round_, by = under_way.rounds.get(is_workshop=True), owner_of(under_way)
    assert page.request["PATH_INFO"] == reverse("workshop_control", args=[under_way.pk, round_.pk])
    actions.go_on(round_=round_, by=by)
    actions.open_vote(round_=round_, by=by)
    client.post(reverse("workshop_simulate", args=[under_way.pk, round_.pk]))
    actions.close_vote(round_=round_, by=by)
    assert {sum(vote.counts) for vote in decided(round_).values()} == {11}


def test_every_open_round_can_be_made_final_and_links_are_left_for_a_workshop(under_way, arrive):
    client = arrive("Researcher")[0]
    for round_ in under_way.rounds.filter(state="open", is_workshop=False):
        assert client.get(stage_of(round_).url("results", finalised(round_))).status_code == 200
    assert actions.draft_workshop(study=under_way, stage="structure", by=owner_of(under_way))


def test_a_later_start_finds_an_account_that_was_renamed(under_way, arrive):
    User.objects.filter(name="Example researcher").update(name="Renamed")
    assert "9 of 12 have finished" in arrive("Researcher")[1].text
    assert User.objects.count() == 2
