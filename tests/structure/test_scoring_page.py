import pytest
from django.urls import reverse
from playwright.sync_api import expect

from elicitation.rounds.queries import responses
from structure.queries.proposal import proposal_for
from structure.stage import StructureStage
from tests.browsing import as_clinician, expect_accessible, expect_saved, press_by_keyboard
from tests.cast import finalised, opened
from tests.structure.steps import chip, square
from tests.structure.studies import confirm_variables, keys_of, scored_round

LISTS = {"risk": ["Age", "Smoking"], "judgement": ["Cancer", "Fracture"]}
LINK = ("Age", "Cancer")


@pytest.fixture
def round_(live_server, study, panel):
    confirm_variables(study, LISTS)
    return opened(study, "structure")


def submitted(page, round_):
    expect(page.get_by_text("Your answers are submitted")).to_be_visible()
    stored = {response.key: response.value for response in responses.counted(round_)}
    return [stored[key] for key in keys_of(round_).values()]


def test_by_keyboard_alone_r_never_reaches_an_unread_row_and_can_be_undone(
    live_server, new_page, round_, panel
):
    page = as_clinician(new_page(), live_server, panel[0])

    press_by_keyboard(page, "link", "Score the links")
    expect(square(page, *LINK)).to_be_focused()
    for keys, scores in [("32r", "32  "), ("r", "3200"), ("u", "32  "), ("xr", "32X0")]:
        page.keyboard.type(keys)
        expect(page.locator("[data-key]")).to_have_text([score.strip() for score in scores])
    page.keyboard.type("cRare under 30")
    page.keyboard.press("Escape")
    expect(square(page, "Smoking", "Fracture")).to_be_focused()
    expect_accessible(page)
    press_by_keyboard(page, "link", "Check and submit")
    press_by_keyboard(page, "button", "Submit")
    assert submitted(page, round_) == [3, 2, None, 0]
    assert "Rare under 30" in [response.comment for response in responses.counted(round_)]


def test_by_touch_alone_with_an_undo_and_a_break(live_server, new_page, round_, panel):
    page = as_clinician(new_page(phone=True), live_server, panel[0])

    def tap(role, name):
        page.get_by_role(role, name=name).first.tap()

    tap("link", "Score the links")
    tap("checkbox", "Cancer")
    tap("radio", "3: Always")
    tap("button", "Set the rest")
    expect_accessible(page)
    tap("button", "Undo")
    expect(page.locator("#scored")).to_have_text("1 of 4 done")
    tap("button", "Next factor")
    tap("link", "Your tasks")
    tap("link", "Score the links")
    expect(page.locator("#one-factor h2")).to_contain_text("Smoking")
    tap("button", "Set the rest")
    tap("link", "Check and submit")
    tap("link", "No answer yet for Fracture")
    expect(chip(page, "Fracture")).to_be_focused()
    tap("button", "The rest are outside my expertise")
    tap("link", "Check and submit")
    tap("button", "Submit")
    assert submitted(page, round_) == [3, None, 0, 0]


@pytest.mark.parametrize("phone", [True, False])
def test_a_later_round_shows_their_score_beside_the_panels(
    live_server, new_page, study, panel, phone
):
    confirm_variables(study, LISTS)
    scored_round(study, panel, {LINK: [0, 3, 3]}, release=True)
    round_ = opened(study, "structure")
    page = as_clinician(new_page(phone), live_server, panel[0])
    page.goto(live_server.url + StructureStage().url("answer", round_))
    expect(page.locator(".earlier")).to_contain_text("You said: 0 (no relationship)")
    expect(page.locator(".earlier-bar b")).to_have_text(["1", "0", "0", "2"])
    expect_accessible(page)


def test_no_spread_rests_on_two_people(study, panel):
    confirm_variables(study, LISTS)
    round_ = opened(study, "structure")
    first, *others = keys_of(round_).values()
    for person in panel:
        person.answer(round_, dict.fromkeys([first, *others], 2))
    panel[0].send(round_, panel[0].revision(first, status="outside_expertise"))
    assert set(StructureStage().spreads(finalised(round_, release=True))) == set(others)


def test_one_rating_raised_from_2_to_3_keeps_a_kept_link(live_server, new_page, round_, panel):
    for person in panel:
        person.answer(round_, dict.fromkeys(keys_of(round_).values(), 2))
    page = as_clinician(new_page(), live_server, panel[0])
    page.goto(live_server.url + StructureStage().item_url(round_, keys_of(round_)[LINK]))
    expect(square(page, *LINK)).to_be_focused()
    page.keyboard.press("3")
    expect_saved(page)
    proposal = proposal_for(finalised(round_).study)
    assert proposal.cells[LINK].counts == (0, 0, 2, 1)
    assert {LINK, ("Age", "Fracture")} <= set(proposal.selection.links)


def test_the_page_of_links_counts_those_that_treatments_inherit(study, panel, team_client):
    confirm_variables(study, {"judgement": ["Fracture"], "treatment": ["Usual care", "Rest"]})
    scored_round(study, panel, {("Fracture", "Usual care"): 3})
    page = team_client.get(reverse("structure:links", args=[study.pk])).text
    assert "<dt>Links kept</dt><dd>1</dd>" in page
    assert "The network will have 2 links" in page
