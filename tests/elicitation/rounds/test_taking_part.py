import csv
import uuid

import pytest
from django.core.exceptions import PermissionDenied
from django.urls import reverse
from playwright.sync_api import expect

from elicitation.errors import InputError
from elicitation.models import Answer, Panellist, Submission
from elicitation.people.panel import consent
from elicitation.people.panel.consent import revise_text
from elicitation.rounds.actions import lifecycle
from tests.browsing import as_clinician
from tests.cast import Clinician, finalised, opened

THROWS = {"a": 3, "b": 4}


def post(clinician, name, query="", **form):
    url = reverse(name, args=[clinician.panellist.study_id]) + query
    return clinician.client.post(url, form, follow=True).text


def test_a_new_version_asks_again_and_loses_no_queued_answer(round_, study, panel, team_client):
    form = {"information": "New risks.", "statement": "I accept."}
    for _ in range(2):
        team_client.post(reverse("consent_wording", args=[study.pk]), form)
    clinician = panel[0]
    assert clinician.get("tasks").url.endswith("/consent/")
    queued = {"id": uuid.uuid4(), "device": uuid.uuid4(), "sequence": 1, "key": "a", "value": 2}
    reply = clinician.client.post(
        reverse("save_answers", args=[study.pk, round_.pk]),
        {"panellist": clinician.panellist.pk, "answers": [queued]},
        content_type="application/json",
    )
    assert reply.json()["receipts"][0]["fate"] == "saved"
    assert "In progress" in post(clinician, "consent", agree="on", version=2)


def test_consent_is_to_the_version_that_was_shown(study, researcher):
    clinician = Clinician(study, consents=False)
    revise_text(study=study, by=researcher, information="New risks.", statement="I accept.")
    page = post(clinician, "consent", agree="on", version=1, profession="GP", years=12)
    assert "New risks." in page
    kept = Panellist.objects.values_list(
        "consents__text__version", "profession", "years_of_practice"
    )
    assert kept.get() == (1, "GP", 12)


def test_someone_ineligible_is_not_counted_and_can_correct_a_slip(
    round_, study, researcher, team_client
):
    revise_text(study=study, by=researcher, information="I", statement="S", eligibility="A GP?")
    clinician = Clinician(study, consents=False)
    assert "Choose yes or no" in post(clinician, "consent", agree="on", version=2)
    assert "Thank you for your interest" in post(clinician, "consent", version=2, eligible_0="no")
    assert "0 of 3" in team_client.get(round_.get_absolute_url()).text
    assert "Throw two" in post(
        clinician, "consent", "?again", agree="on", version=2, eligible_0="yes"
    )


def test_a_late_joiner_sees_only_what_is_released(round_, study, panel, team_client, monkeypatch):
    monkeypatch.setattr("tests.elicitation.conftest.Dice.decided", lambda *_: ["Sixes win"])
    for clinician in panel:
        clinician.answer(round_, THROWS)
    finalised(round_)
    early = Clinician(study).get("so_far").text
    assert "Sixes win" not in early
    assert "/dice/feedback/" not in early
    lifecycle.release_round(round_=round_, by=None)
    page = post(Clinician(study, consents=False), "consent", agree="on", version=1)
    assert "Sixes win" in page
    assert "/dice/feedback/" in page
    assert "3 of 3" in team_client.get(round_.get_absolute_url()).text
    assert "0 of 5" in team_client.get(opened(study, "dice").get_absolute_url()).text


def test_a_download_holds_their_own_answers_as_text(round_, panel):
    panel[0].send(round_, panel[0].revision("a", 3, comment="=1+1"))
    panel[1].answer(round_, {"a": 6, "b": 6})
    lifecycle.close_round(round_=round_, by=None)
    panel[0].send(round_, panel[0].revision("b", 5))
    saved = panel[0].get("download_answers").getvalue().decode()
    assert list(csv.reader(saved.splitlines()))[1:] == [
        ["Dice", "1", "Die a", "Threw 3", "'=1+1", ""],
        ["Dice", "1", "Die b", "Threw 5", "", "Arrived after closing"],
    ]


def test_stopping_keeps_answers_and_can_be_undone(round_, panel, team_client):
    panel[0].answer(round_, {"a": 3}, submits=False)
    assert "You have stopped" in post(panel[0], "choices", action="stop")
    assert "0 of 2" in team_client.get(round_.get_absolute_url()).text
    assert "In progress" in post(panel[0], "choices", action="rejoin")


@pytest.mark.engine
def test_erasure_leaves_only_final_answers_joined_to_no_name(round_, study, panel):
    leaver, pseudonym = panel[0], panel[0].panellist.pseudonym_id
    for clinician in panel:
        clinician.answer(round_, THROWS)
    finalised(round_)
    leaver.answer(cancelled := opened(study, "dice"), THROWS)
    lifecycle.close_round(round_=cancelled, by=None)
    lifecycle.cancel_round(round_=cancelled, by=None)
    leaver.answer(under_way := opened(study, "dice"), THROWS)
    assert "You have been erased" in post(leaver, "choices", action="erase")
    with pytest.raises(PermissionDenied):
        leaver.answer(under_way, THROWS)
    for model in (Answer, Submission):
        left = model.objects.filter(pseudonym=pseudonym).values_list("ballot__round", flat=True)
        assert set(left) == {round_.pk}
    assert not Panellist.objects.filter(pseudonym=pseudonym).exists()
    blank = Panellist.objects.filter(pk=leaver.panellist.pk)
    assert blank.values_list("name", "consents", "sign_in_links").get() == ("", None, None)


def test_no_reload_after_erasure_says_that_their_answers_are_safe(study, panel):
    client = panel[0].client
    reply = client.post(reverse("choices", args=[study.pk]), {"action": "erase"})
    assert "You have been erased" in client.get(reply.url).text
    old_tab = panel[0].get("tasks").text
    assert "once you have been erased" in old_tab and "safe" not in old_tab


@pytest.mark.parametrize("leave", [consent.stop, consent.erase])
def test_removing_the_others_does_not_expose_one_person(leave, round_, panel, researcher):
    panel[0].answer(round_, THROWS)
    for other in panel[1:]:
        leave(panellist=other.panellist, by=researcher)
    with pytest.raises(InputError, match="from 1 of the panel, and needs 3"):
        finalised(round_)


def test_names_are_in_natural_order(study, team_client):
    for name in ("Panellist 10", "panellist 2"):
        Clinician(study, name)
    page = team_client.get(reverse("panel", args=[study.pk])).text
    assert page.index("panellist 2") < page.index("Panellist 10")


def test_signing_out_warns_of_unsent_answers_and_keeps_them(live_server, study, new_page):
    clinician = Clinician(study)
    page = as_clinician(new_page(phone=True), live_server, clinician)
    page.get_by_role("link", name="Your data and choices").tap()
    page.route("**/unreachable/", lambda route: route.abort())
    page.evaluate("""async () => {
        (await import("/static/js/outbox.js")).post("/unreachable/", { key: "a" });
        (await import("/static/js/device.js")).shelf("sent").set("a", { value: 3 });
    }""")
    page.get_by_role("button", name="Sign out").tap()
    expect(page.get_by_text("Some answers have not been sent")).to_be_visible()
    page.get_by_role("button", name="Sign out").tap()
    expect(page.get_by_role("heading", level=1)).to_have_text("You are signed out")
    mine = f"delphinet:{clinician.panellist.pk}:"
    kept = [key for key in page.evaluate("Object.keys(localStorage)") if key.startswith(mine)]
    assert [key.split(":")[2] for key in kept] == ["outbox"]
    assert page.goto(live_server.url + reverse("tasks", args=[study.pk])).status == 404


@pytest.mark.parametrize("fetched", ["tasks", "worker", "missing icon"])
def test_a_background_request_leaves_a_message_for_the_page_on_screen(round_, panel, fetched):
    person, tasks = panel[0], reverse("tasks", args=[round_.study_id])
    person.answer(round_, {"a": 1, "b": 2})
    person.client.post(reverse("check", args=[round_.study_id, round_.pk]))
    thanks = "Your answers are submitted"
    url, accepted = {
        "tasks": (tasks, "*/*"),
        "worker": (reverse("offline_worker"), "*/*"),
        "missing icon": ("/favicon.ico", "image/webp,image/*,*/*;q=0.8"),
    }[fetched]
    assert thanks not in person.client.get(url, headers={"Accept": accepted}).text
    assert thanks in person.client.get(tasks, headers={"Accept": "text/html,*/*;q=0.8"}).text
