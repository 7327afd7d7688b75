import pytest
from playwright.sync_api import expect

from elicitation.jobs import run_waiting
from elicitation.rounds.actions.answering import sheet_for
from tests.browsing import as_clinician, as_team, expect_accessible, expect_saved, tab_to
from tests.cast import finalised, opened
from tests.navigating import go_to
from tests.pressing import pressing
from tests.validation import steps, studies
from validation.scenarios.stage import ValidationStage

stage = ValidationStage()
JUDGEMENTS = {
    "Distress": [70, 20, 10],
    "Fracture": steps.OUTSIDE,
    "Sciatica": 60,
    "Exercise": 55,
    "Usual care": 40,
}


def fits_the_screen(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_a_network_is_built_judged_and_reported(live_server, new_page, study, panel, researcher):
    studies.confirm_structure(study)
    studies.elicit(study, panel)
    team = as_team(new_page(), live_server, researcher)
    team.goto(live_server.url + study.get_absolute_url())
    go_to(team, "Network")
    steps.build_network(team, run_waiting)
    expect(team.locator("svg [data-variable]")).to_have_count(7)
    assert "Sciatica" in steps.download(team, "tables.csv")
    go_to(team, "Validation")
    team.get_by_role("link", name="Write scenarios").click()
    steps.write_scenario(team, "After a fall", "Slipped on ice.", studies.FINDINGS)
    steps.write_scenario(team, "No leg pain", "Woke with a stiff back.", {"Leg pain": "no"})
    round_ = opened(study, "validation")

    phone = as_clinician(new_page(phone=True), live_server, panel[0])
    phone.goto(live_server.url + stage.url("answer", round_))
    steps.judge_and_submit(phone, JUDGEMENTS, JUDGEMENTS)
    for clinician in panel[1:]:
        studies.judge(round_, clinician)
    finalised(round_, release=True)

    team.goto(live_server.url + stage.url("results", round_))
    assert steps.network_figure(team, "Sciatica") == 66.7
    assert steps.network_figure(team, "Sciatica", scenario=1) == 5.3  # 0.04 ÷ (0.04 + 0.72)
    phone.goto(live_server.url + stage.url("feedback", round_))
    expect(phone.get_by_role("row", name="Exercise").first).to_contain_text("55")
    assert fits_the_screen(phone)


def test_a_phone_saves_what_is_shown_and_restores_it(live_server, new_page, study, panel):
    studies.build_from_scratch(study, panel)
    studies.write(study)
    studies.write(study, "Second")
    round_ = opened(study, "validation")
    page = as_clinician(new_page(phone=True), live_server, panel[0])
    page.goto(live_server.url + stage.url("answer", round_))
    distress = round_.items.get(label="After a fall: Distress").key
    expect(page.get_by_role("textbox")).to_have_count(7)
    assert {box.input_value() for box in page.get_by_role("textbox").all()} == {""}

    steps.question(page, "Sciatica").locator(".figure-line").tap()
    steps.judge_scenario(page, {"Fracture": "0,5", "Distress": [70, 20, 10]})
    steps.question(page, "Distress").get_by_role("textbox").first.fill("50")
    expect(steps.question(page, "Distress")).to_contain_text("These total 80")
    page.keyboard.press("Tab")
    expect_saved(page)
    assert fits_the_screen(page)

    page.reload()
    expect(steps.question(page, "Sciatica").get_by_role("textbox")).to_have_value("50")
    expect(steps.question(page, "Fracture").get_by_role("textbox")).to_have_value("0.5")
    expect(steps.question(page, "Distress").get_by_role("textbox").first).to_have_value("50")
    expect(steps.question(page, "Distress")).to_contain_text("last saved answer stands: 70, 20, 10")
    expect(page.get_by_text("All answers saved")).to_be_hidden()
    expect(page.locator("#unfinished")).to_have_text("1 unfinished, not saved")
    assert sheet_for(panel[0].visitor, round_).value(distress) == [70, 20, 10]
    expect_accessible(page)
    page.goto(live_server.url + stage.item_url(round_, round_.items.last().key))
    expect(page.get_by_role("heading", level=1)).to_contain_text("Second")
    expect(steps.question(page, "Usual care").get_by_role("textbox")).to_be_focused()

    page.get_by_role("button", name="Put 0 for those I left blank").click()
    expect(steps.question(page, "Fracture").get_by_role("textbox")).to_have_value("0")
    expect(steps.question(page, "Exercise").get_by_role("textbox")).to_have_value("")


@pytest.mark.parametrize("phone", [True, False], ids=["touch", "keyboard"])
def test_the_stage_is_completed_by_one_means_alone(live_server, new_page, study, panel, phone):
    studies.build_from_scratch(study, panel)
    studies.write(study)
    round_ = opened(study, "validation")
    page = as_clinician(new_page(phone=phone), live_server, panel[0])
    press = pressing(page, phone)
    with page.expect_navigation():
        press(page.locator("main a[href*='/validation/']").first)
    expect_accessible(page)
    for name in JUDGEMENTS:
        question = steps.question(page, name)
        if name == "Distress":
            press(question.get_by_label(steps.OUTSIDE))
        elif phone:
            question.locator(".figure-line").tap()
        else:
            tab_to(page, question.get_by_role("textbox"))
            page.keyboard.type("50")
    press(page.get_by_role("link", name="Check and submit"))
    press(page.get_by_role("button", name="Submit"))
    expect(page.get_by_text("Your answers are submitted")).to_be_visible()
    sciatica = round_.items.get(label="After a fall: Sciatica").key
    assert sheet_for(panel[0].visitor, round_).value(sciatica) == [50]


def test_a_later_rounds_shortcut_keeps_earlier_answers(live_server, new_page, study, panel):
    studies.build_from_scratch(study, panel)
    studies.write(study)
    first = opened(study, "validation")
    for clinician in panel:
        studies.judge(first, clinician)
    finalised(first)
    round_ = opened(study, "validation")
    page = as_clinician(new_page(phone=True), live_server, panel[0])
    page.goto(live_server.url + stage.url("answer", round_))
    steps.question(page, "Sciatica").get_by_role("textbox").fill("35")
    page.get_by_role("button", name="Keep my earlier answers").tap()
    expect_saved(page)
    sheet = sheet_for(panel[0].visitor, round_)
    said = {item.payload["name"]: sheet.value(item.key) for item in sheet.items}
    assert [said[name] for name in ("Distress", "Fracture", "Sciatica")] == [
        [70, 20, 10],
        [12],
        [35],
    ]
