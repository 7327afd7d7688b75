"""From a case that looks wrong in a clinic to the next published version."""

from playwright.sync_api import expect

from elicitation.jobs import run_waiting
from structure.actions import confirm_structure, decide_link
from tests.browsing import as_team, expect_accessible
from tests.navigating import go_to
from tests.structure.studies import confirm_variables
from tests.validation.studies import VARIABLES, build, elicit
from tests.validation.test_saved_cases import published

LISTS = {"risk": ["Fall"], "judgement": ["Fracture", "Sciatica"], "sign": ["Leg pain"]}


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def test_a_saved_case_leads_to_a_new_published_version(
    live_server, new_page, study, panel, researcher, monkeypatch
):
    # The panel says that 8 in 100 with sciatica have leg pain, where it means 80.
    monkeypatch.setitem(VARIABLES, "Leg pain", ("sign", "Sciatica", [[90, 10], [92, 8]]))
    confirm_variables(study, LISTS)
    for cause, effect in (("Fall", "Fracture"), ("Sciatica", "Leg pain")):
        link = {"cause": cause, "effect": effect, "decision": "keep", "reason": "Well known"}
        decide_link(study=study, **link, by=researcher)
    confirm_structure(study=study, by=researcher)
    elicit(study, panel)
    assert build(study).problems == []
    link = published(study.networks.get(), researcher).links.get()

    def enter_the_case():
        finding = clinic.locator(".group").get_by_role("group", name="Leg pain")
        finding.get_by_role("button", name="yes").click()
        press(clinic, "See results")
        return clinic.locator("#conditions li", has_text="Sciatica")

    clinic = new_page(phone=True)
    clinic.goto(live_server.url + link.get_absolute_url())
    # By Bayes' rule, 0.2 × 0.08 ÷ (0.2 × 0.08 + 0.8 × 0.1) = 1/6.
    expect(enter_the_case()).to_contain_text("17")
    press(clinic, "This looks wrong")
    clinic.locator("#wrong").select_option(label="Sciatica")
    clinic.locator("#expected").fill("70")
    with clinic.expect_download() as saving:
        press(clinic, "Save this case")

    team = as_team(new_page(phone=True), live_server, researcher)

    def take_next_step(name):
        team.goto(live_server.url + study.get_absolute_url())
        team.locator("#next").get_by_text(name, exact=True).click()

    team.goto(live_server.url + study.get_absolute_url())
    go_to(team, "Publish", "Open a saved case")
    team.get_by_label("Saved case").set_input_files(saving.value.path())
    press(team, "Open the case")
    expect(team.get_by_role("row", name="Sciatica Looks wrong")).to_contain_text("16.7")
    expect(team.locator("main")).to_contain_text("The sender expected 70.0 in 100.")
    assert team.locator("main .notice.warning:visible").all_inner_texts() == []
    expect_accessible(team)
    with team.expect_popup() as explorer:
        press(team, "Open it in the explorer")
    expect(explorer.value.locator("[name='finding:Leg pain'][value=yes]")).to_be_checked()
    explorer.value.close()
    team.get_by_role("checkbox", name="Leg pain (Sciatica: yes)").check()
    press(team, "Send the ticked questions back")
    press(team, "Open the round")
    expect(team.locator("#next")).to_contain_text("Round 2 is open")

    again = study.rounds.get(stage="probabilities", number=2)
    for clinician in panel:
        clinician.answer(again, {again.items.get().key: {"shares": [20, 80]}})
    take_next_step("Close the round")
    press(team, "Close the round")
    take_next_step("Go on")
    press(team, "Make it final")
    run_waiting()
    take_next_step("Build the network")
    run_waiting()
    take_next_step("Publish a version")
    team.get_by_label("Review date").fill("2099-01-01")
    team.get_by_label("What changed").fill("Leg pain counts for more.")
    press(team, "Publish")
    expect(team.get_by_role("heading", level=1)).to_have_text("Publication 2: version 2")

    clinic.reload()
    expect(clinic.locator("header")).to_contain_text("superseded by version 2")
    clinic.get_by_role("link", name="What changed").click()
    moved = clinic.get_by_role("row", name="Leg pain: yes")
    expect(moved.get_by_role("cell")).to_have_text(["8.0", "80.0"])
    clinic.get_by_role("link", name="Open the newest calculator").click()
    # 0.2 × 0.8 ÷ (0.2 × 0.8 + 0.8 × 0.1) = 2/3.
    expect(enter_the_case()).to_contain_text("67")
