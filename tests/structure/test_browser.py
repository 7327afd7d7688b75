import pytest
from playwright.sync_api import expect

from elicitation.rounds.queries import responses
from structure.handover import chosen_structure
from structure.stage import StructureStage
from tests.browsing import as_clinician, as_team, expect_saved
from tests.cast import opened
from tests.navigating import go_to
from tests.structure import steps
from tests.structure.studies import AGREED, confirm_variables, keys_of, scored_round


def answer_page(page, server, person, round_):
    as_clinician(page, server, person)
    page.goto(server.url + StructureStage().url("answer", round_))
    return page


@pytest.mark.parametrize("phone", [True, False])
def test_a_clinician_scores_every_grid(live_server, new_page, study, panel, phone):
    confirm_variables(study)
    round_ = opened(study, "structure")
    page = answer_page(new_page(phone), live_server, panel[0], round_)
    expect(page.locator("#scored")).to_have_text("0 of 5 done")
    assert page.evaluate("document.documentElement.scrollWidth") == page.viewport_size["width"]
    steps.score_grids(page, AGREED | {("Smoking", "Fracture"): "x"})
    stored = {response.key: response.value for response in responses.counted(round_)}
    assert [stored[key] for key in keys_of(round_).values()] == [3, None, 0, 2, 0]


def test_the_grid_takes_keys_refuses_a_seven_and_resumes(live_server, new_page, study, panel):
    confirm_variables(study)
    round_ = opened(study, "structure")
    page = answer_page(new_page(), live_server, panel[0], round_)
    expect(steps.square(page, "Age", "Fracture")).to_be_focused()
    expect(page.locator("#prompt")).to_contain_text("How much does Age affect Fracture?")
    expect(page.locator("#prompt")).to_contain_text("Age: What about age?")
    page.keyboard.press("7")
    expect(page.get_by_role("alert")).to_have_text(
        "Age → Fracture: a score is 0, 1, 2 or 3, not 7."
    )
    for key in ["1", "ArrowUp", "2"]:
        page.keyboard.press(key)
    expect_saved(page)
    page.reload()
    expect(steps.square(page, "Age", "Fracture")).to_have_text("2")
    expect(steps.square(page, "Smoking", "Fracture")).to_be_focused()
    key = keys_of(round_)["Fracture", "Usual care"]
    page.goto(live_server.url + StructureStage().item_url(round_, key))
    expect(page.locator("#prompt")).to_contain_text("Fracture affect the response to Usual care?")


def test_the_team_decides_adds_and_confirms(live_server, new_page, study, panel, researcher):
    confirm_variables(study)
    scored_round(study, panel, AGREED | {("Smoking", "Fracture"): [0, 2, 3]})
    page = as_team(new_page(), live_server, researcher)
    page.goto(live_server.url + study.get_absolute_url())
    steps.review_links(page)
    expect(page.get_by_role("region", name="Open and kept")).to_contain_text("Smoking → Fracture")
    steps.decide_link(page, "Smoking", "Fracture", "Drop", "No agreement")
    steps.add_link(page, "Tenderness", "Age", "A slip")
    expect(page.get_by_role("alert")).to_contain_text("form a cycle")
    go_to(page, "Structure", "Links that go forward")
    steps.add_link(page, "Age", "Night pain", "In the guideline")
    expect(page.locator("svg [data-cause]")).to_have_count(3)
    steps.confirm_structure(page)
    assert set(chosen_structure(study).scores) == {*AGREED, ("Age", "Night pain")}


def test_arrow_keys_skip_cells_that_are_already_agreed(live_server, new_page, study, panel):
    confirm_variables(study, {"risk": ["Age", "Smoking"], "judgement": ["Fracture", "Cancer"]})
    split = [("Age", "Fracture"), ("Smoking", "Cancer")]
    scored_round(study, panel, {link: [0, 2, 3] for link in split})
    page = answer_page(new_page(), live_server, panel[0], opened(study, "structure"))
    expect(page.get_by_title("Already agreed")).to_have_count(2)
    for key in ["ArrowRight", "ArrowDown", "3", "1"]:
        page.keyboard.press(key)
    expect(page.locator("[data-key]")).to_have_text(["3", "1"])
    expect_saved(page)
