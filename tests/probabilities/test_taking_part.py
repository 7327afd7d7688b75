import re

import pytest
from django.urls import reverse
from playwright.sync_api import expect

from bnbuild.queries import planner
from elicitation.people.panel.consent import erase
from elicitation.rounds.actions.answering import sheet_for
from elicitation.rounds.actions.lifecycle import draft_round
from probabilities.models import Training
from probabilities.stage import ProbabilitiesStage
from tests.browsing import as_clinician, expect_accessible, tab_to
from tests.cast import Clinician, finalised, opened, owner_of
from tests.pressing import pressing
from tests.probabilities.steps import go_on, warm_up
from tests.probabilities.studies import answer_all, confirm_structure, keys, percent

stage = ProbabilitiesStage(planner)
JARGON = re.compile(r"\b(mean|variance|nodes?|parents?|IPR|median|distribution)\b", re.IGNORECASE)


@pytest.fixture
def round_(study, panel):
    confirm_structure(study)
    return opened(study, "probabilities")


@pytest.mark.parametrize("phone", [True, False], ids=["touch", "keyboard"])
def test_the_stage_is_completed_in_plain_words(live_server, new_page, study, phone):
    clinician = Clinician(study)
    confirm_structure(study, [("Sciatica", "Pain")], ("Sciatica", "Pain", "Usual care"))
    round_ = opened(study, "probabilities")
    page = as_clinician(new_page(phone=phone), live_server, clinician)
    press = pressing(page, phone)
    with page.expect_navigation():
        press(page.locator("main a[href*='/probabilities/']").first)
    expect_accessible(page)
    warm_up(page, press)
    for number in range(1, round_.items.count() + 1):
        expect(page.locator("#position")).to_contain_text(f"Question {number} of")
        for figure in page.locator(".figure").all():
            if phone:
                figure.locator(".figure-line").tap()
            else:
                tab_to(page, figure.get_by_role("textbox"))
                page.keyboard.type("50")
        assert not JARGON.search(page.content().split("<main")[1])
        if number <= 2:
            expect_accessible(page)
        go_on(page, page.locator("#next:visible, #finish:visible"), press)
    press(page.get_by_role("button", name="Submit"))
    expect(page.get_by_text("Your answers are submitted")).to_be_visible()
    assert sheet_for(clinician.visitor, round_).value(keys(round_)["Sciatica"]) == percent(50)


def test_the_warm_up_resumes_and_counts_in_the_time_left(live_server, new_page, round_, panel):
    before = stage.seconds_left(sheet_for(panel[0].visitor, round_))
    assert before == 30 * round_.items.count() + 5 * 45
    page = as_clinician(new_page(phone=True), live_server, panel[0])
    page.goto(live_server.url + stage.url("answer", round_))
    expect(page.locator("#explanation")).to_be_hidden()
    page.get_by_role("radio").last.tap()
    page.get_by_role("button", name="Show the answer").tap()
    expect(page.locator("#explanation")).to_contain_text("You got it")
    expect_accessible(page)
    with page.expect_response(lambda response: response.request.method == "POST"):
        page.get_by_role("button", name="Next puzzle").tap()
    page.goto(live_server.url + stage.url("answer", round_))
    expect(page.get_by_role("heading", level=1)).to_contain_text("Warm-up 2 of 5")
    assert stage.seconds_left(sheet_for(panel[0].visitor, round_)) == before - 45

    page.context.set_offline(True)
    for number in (2, 3, 4, 5):
        expect(page.get_by_role("heading", level=1)).to_contain_text(f"Warm-up {number} of 5")
        page.get_by_role("radio").last.tap()
        page.get_by_role("button", name="Show the answer").tap()
        page.locator("#explanation button").tap()
    expect(page.get_by_text("the questions will open as soon as")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#position")).to_contain_text("Question 1 of", timeout=15_000)


def test_erasing_a_clinician_forgets_their_warm_up_and_nobody_elses(panel):
    for clinician in panel[:2]:
        Training.objects.create(panellist=clinician.panellist, done=3)
    erase(panellist=panel[0].panellist, by=None)
    assert Training.objects.get().panellist == panel[1].panellist


def test_a_draft_counts_the_warm_up_and_links_to_proofreading(study, panel, team_client):
    confirm_structure(study, [], ("Sciatica",))
    draft = draft_round(study=study, stage="probabilities", by=owner_of(study))
    page = team_client.get(draft.get_absolute_url()).text
    assert "Questions that the network needs: 1." in page
    assert "about 5 minutes" in page  # 30 s, and five puzzles of 45 s.
    assert reverse("probabilities:proofread", args=[study.pk]) in page


def test_the_team_previews_the_questions_and_the_warm_up(round_, study, team_client):
    url = reverse("preview", args=[study.pk, round_.pk])
    assert "?page=training&amp;exercise=1" in team_client.get(url).text
    assert team_client.get(url + "?page=training&exercise=3").context["number"] == 3


def test_a_phrase_edited_while_proofreading_words_the_round(study, panel, team_client):
    confirm_structure(study)
    url, pk = (
        reverse("probabilities:proofread", args=[study.pk]),
        study.variables.get(name="Sciatica").pk,
    )
    refused = team_client.post(url, {"variable": pk, "phrase": ["", "have nerve pain"]})
    assert "one phrase for each" in refused.text
    assert 'value="have nerve pain"' in refused.text
    phrases = ["have no nerve pain", "have nerve pain"]
    page = team_client.post(url, {"variable": pk, "phrase": phrases}, follow=True).text
    assert "<mark>have nerve pain</mark>" in page
    round_ = opened(study, "probabilities")
    assert page.count("Think of 100") == 11
    assert round_.context["wording"]["variables"][str(pk)]["phrases"] == phrases


def test_the_spread_of_too_few_answers_is_not_shown(round_, panel):
    label = "Sciatica (reference group)"
    for clinician, yes, job in zip(panel, (10, 20, 30), ({}, {}, {"Job": None}), strict=True):
        answer_all(round_, clinician, **{label: percent(yes)}, **job)
    spreads = stage.spreads(finalised(round_, release=True))
    assert spreads[keys(round_)[label]].text == "20 in 100 (most said 12 to 28)"
    few = spreads[keys(round_)["Job"]].text
    assert "most said" not in few
    assert few.endswith("2 answers, too few to show a spread.")
