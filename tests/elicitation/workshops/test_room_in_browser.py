from playwright.sync_api import expect

from elicitation.rounds.workshops.actions import open_vote
from elicitation.rounds.workshops.stage import Vote
from elicitation.rounds.workshops.views.shared_device import card_code, shared_path
from elicitation.rounds.workshops.votes import decided
from tests.browsing import as_clinician, as_team, expect_accessible, expect_saved
from tests.elicitation.workshops.rooms import AGE, SMOKING, Room
from tests.elicitation.workshops.screens import WAIT, expect_legible, photograph, press


def test_a_facilitator_a_projector_and_phones_run_a_workshop(study, live_server, new_page):
    room = Room(study)
    control = as_team(new_page(), live_server, room.by)
    control.goto(f"{live_server.url}/studies/{study.pk}/rounds/{room.online.pk}/")
    control.get_by_role("link", name="See the results").click()
    press(control, "Hold a workshop")
    expect(control.get_by_text("3 topics lack consensus")).to_be_visible()
    press(control, "Open the workshop")
    room.round = study.rounds.get(is_workshop=True)
    projector = control.context.new_page()
    projector.goto(live_server.url + room.url("workshop_projector"))
    phones = [as_clinician(new_page(phone=True), live_server, one) for one in room.panel[:3]]
    for phone in phones[:2]:
        phone.get_by_role("link", name="Join the workshop").click()

    press(control, "Age → Fracture")
    control.get_by_text("Clarify “Age”").click()
    control.get_by_label("Definition of Age").fill("Years since birth at the first visit. " * 4)
    press(control, "Save the wording")
    expect(phones[0].get_by_text("Years since birth")).to_be_visible(**WAIT)
    control.get_by_label("Notes for the minutes").fill("Mostly past 70.")
    press(control, "3 min")
    press(control, "Open the vote")
    phones[2].get_by_role("link", name="Join the workshop").click()  # A latecomer.
    for phone in phones:
        phone.locator("input[value='3']").tap()
        expect_saved(phone)
    photograph(phones[0], "phone")
    expect_accessible(phones[0])
    shared = new_page(phone=True)
    shared.goto(live_server.url + shared_path(room.round))
    shared.get_by_label("The code on your card").fill(card_code(room.panel[3].path))
    shared.locator("[type=radio][value='3']").tap()
    press(shared, "Send my vote")
    shared.go_back()
    expect(shared.locator(":checked")).to_have_count(0)
    shared.close()
    projector.reload()
    expect_legible(projector, "4 voted", "voting")
    press(control, "Close the vote and reveal")
    expect_legible(projector, "After", "revealed")
    expect(projector.get_by_text("min ahead")).to_be_visible()
    expect(phones[0].get_by_text("Link kept")).to_be_visible(**WAIT)
    expect_accessible(phones[0])
    photograph(control, "control")
    expect_accessible(control)
    assert decided(room.round) == {room.keys[AGE]: Vote((0, 0, 0, 4))}
    assert room.round.agenda.get(key=room.keys[AGE]).notes == "Mostly past 70."

    long = "Long-term use of oral corticosteroids → Osteoporotic vertebral compression fracture"
    room.round.agenda.update(group="all", label=long)
    phones[2].context.set_offline(True)  # It sleeps while the room moves on.
    control.reload()
    control.get_by_text("Choose which topics share this vote").click()
    for box in control.get_by_role("checkbox").all():
        box.check()
    press(control, "Show these together")
    control.locator("button[value=vote]").click()
    phones[2].context.set_offline(False)
    for phone in phones:
        expect(phone.locator(".vote")).to_have_count(3, **WAIT)
        expect(phone.locator(":checked")).to_have_count(0)
        for choice in phone.locator("input[value='1']").all():
            choice.tap()
        expect_saved(phone)
    expect(control.locator(".headcount")).to_contain_text("3 voted", **WAIT)
    press(control, "Close the vote and reveal")
    expect_legible(projector, "After (3)", "together")
    assert decided(room.round)[room.keys[SMOKING]].counts == (0, 3, 0, 0)
    press(control, "Project the network")
    expect(projector.locator(".picture svg").first).to_be_visible(**WAIT)
    photograph(projector, "picture")
    press(control, "End the workshop")
    expect(phones[0].get_by_role("heading", level=1)).to_have_text("The workshop has ended", **WAIT)


def test_a_vote_tapped_before_the_script_arrives_is_saved(study, live_server, new_page):
    room, held = Room(study).open(), []
    ballot = room.do(open_vote, keys=[room.keys[AGE]])
    phone = as_clinician(new_page(phone=True, service_workers="block"), live_server, room.panel[0])
    phone.route("**/workshop/vote.js", lambda route: held.append(route))
    phone.goto(live_server.url + room.url("workshop"), wait_until="commit")
    phone.wait_for_selector("input[value='3']").tap()  # A locator would wait for the script.
    held[0].continue_()
    expect_saved(phone)
    assert ballot.answers.get().value == 3
