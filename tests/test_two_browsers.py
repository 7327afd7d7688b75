"""A clinician with a phone and a laptop, in real browsers."""

from unittest import mock

import pytest
from django.core.servers.basehttp import WSGIRequestHandler
from playwright.sync_api import expect

from elicitation.people.panel.links import issue_link
from elicitation.rounds.actions.answering import sheet_for
from elicitation.rounds.queries import responses
from elicitation.rounds.stage import stage_of
from elicitation.rounds.workshops import actions
from tests.browsing import as_clinician, expect_accessible, expect_saved
from tests.cast import finalised, opened, owner_of
from tests.elicitation.workshops.rooms import AGE, Room
from tests.structure.steps import chip, square
from tests.structure.studies import confirm_variables, keys_of, scored_round
from tests.test_never_lost import hang_up
from tests.variables.steps import answers_for, listed

LISTS = {"risk": ["Age", "Smoking"], "judgement": ["Cancer", "Fracture"]}
CANCER, FRACTURE = ("Age", "Cancer"), ("Age", "Fracture")


@pytest.fixture
def devices(live_server, new_page, panel):
    """Opens a round on the phone and on the laptop. The phone is as old as the site supports."""

    def open_both(round_):
        phone = new_page(phone=True)
        phone.add_init_script("delete AbortSignal.timeout")
        phone.add_init_script("navigator.storage.persist = () => (window.askedToPersist = true)")
        as_clinician(phone, live_server, panel[0])
        laptop = new_page(storage_state={"cookies": phone.context.cookies()})
        for page in (phone, laptop):
            page.goto(live_server.url + stage_of(round_).url("answer", round_))
        return phone, laptop

    return open_both


def stored(round_):
    return {r.key: (r.value, r.comment) for r in responses.current(responses.on_time(round_))}


def card(page, name):
    return page.get_by_role("group", name=name, exact=True)


def refocus(page):
    page.evaluate("dispatchEvent(new Event('focus'))")  # A headless window never loses it.


def test_a_stale_laptop_changes_nothing_that_the_phone_sorted(devices, study, researcher):
    listed(study, researcher, "Age", "Trauma", "Mood", "Diet")
    round_ = opened(study, "variables")
    key = dict(round_.items.values_list("label", "key"))
    phone, laptop = devices(round_)
    for name in ("Age", "Trauma"):
        card(phone, name).get_by_label("Risk factor").tap()
    expect_saved(phone)
    phone.context.set_offline(True)
    card(phone, "Mood").get_by_label("Risk factor").tap()

    card(laptop, "Age").locator("summary").click()
    card(laptop, "Age").get_by_role("textbox").fill("Over 70")
    card(laptop, "Age").get_by_role("textbox").blur()
    laptop.get_by_role("button", name="Leave out the rest (4)").click()
    expect(card(laptop, "Trauma").get_by_label("Risk factor")).to_be_checked()
    assert phone.evaluate("window.askedToPersist")
    phone.context.set_offline(False)
    expect_saved(phone)
    assert [stored(round_)[key[name]] for name in ("Age", "Trauma", "Mood", "Diet")] == [
        ("risk", "Over 70"),
        ("risk", ""),
        ("risk", ""),
        ("out", ""),
    ]

    refocus(phone)
    card(phone, "Age").get_by_role("textbox").fill("Over 80")
    card(laptop, "Age").get_by_role("textbox").focus()
    phone.get_by_role("link", name="Next: rank your lists").tap()
    phone.get_by_role("button", name="Confirm this order").tap()
    expect_saved(phone)
    refocus(laptop)
    expect(card(laptop, "Age").get_by_role("textbox")).to_have_value("Over 80")
    laptop.get_by_role("link", name="Next: rank your lists").click()
    expect(laptop.get_by_role("button", name="Order confirmed")).to_be_visible()
    phone.get_by_role("link", name="Your tasks").tap()
    phone.goto(laptop.url.split("#")[0])
    expect(phone.locator("#rank")).to_be_visible()
    phone.go_back()
    expect(phone.locator("#sort")).to_be_visible()


def test_r_spares_the_phones_score_and_neither_back_nor_no_signal_leaves_the_page(devices, study):
    confirm_variables(study, LISTS)
    round_ = opened(study, "structure")
    phone, laptop = devices(round_)
    chip(phone, "Cancer").tap()
    phone.get_by_role("radio", name="3: Always").first.tap()
    expect_saved(phone)
    for press, scores in [("r", ["3", "0", "", ""]), ("u", ["3", "", "", ""])]:
        laptop.keyboard.press(press)
        expect(laptop.locator("[data-key]")).to_have_text(scores)
        expect_saved(laptop)
        assert stored(round_)[keys_of(round_)[CANCER]] == (3, "")

    phone.get_by_role("button", name="Next factor").tap()
    expect(phone.locator("#one-factor h2")).to_contain_text("Smoking")
    phone.go_back()
    expect(phone.locator("#one-factor h2")).to_contain_text("Age")
    phone.context.set_offline(True)
    phone.get_by_role("link", name="Check and submit").tap()
    expect(phone.locator("#save-status")).to_contain_text("the next page cannot open")
    phone.context.set_offline(False)
    phone.get_by_role("link", name="Check and submit").tap()
    expect(phone.get_by_role("heading", level=1)).to_contain_text("Check your answers")


def test_a_later_rounds_shortcut_keeps_earlier_scores(devices, study, panel):
    confirm_variables(study, LISTS)
    scored_round(study, panel, {CANCER: [3, 0, 0], FRACTURE: [2, 0, 3]}, release=True)
    round_ = opened(study, "structure")
    phone, laptop = devices(round_)
    expect(laptop.get_by_role("button", name="Keep my earlier answers")).to_be_visible()
    phone.get_by_role("button", name="Keep my earlier answers").tap()
    expect_saved(phone)
    assert [stored(round_)[keys_of(round_)[link]][0] for link in (CANCER, FRACTURE)] == [3, 2]
    refocus(laptop)
    expect(square(laptop, *CANCER)).to_have_text("3")


def test_a_later_rounds_shortcut_keeps_earlier_lists(devices, study, researcher, panel):
    listed(study, researcher, "Age", "Mood")
    first = opened(study, "variables")
    for clinician, category in zip(panel, ("risk", "sign", "judgement"), strict=True):
        clinician.answer(first, answers_for(first, {"treatment": ["Age"], category: ["Mood"]}))
    finalised(first, release=True)
    round_ = opened(study, "variables")
    phone, _laptop = devices(round_)
    phone.get_by_role("button", name="Keep my earlier answers (1)").tap()
    expect_saved(phone)
    assert stored(round_) == {round_.items.get(label="Mood").key: ("risk", "")}


def test_no_shortcut_overrides_an_earlier_score_that_a_new_link_hides(devices, study, panel):
    confirm_variables(study, LISTS)
    scored_round(study, panel, {CANCER: [3, 0, 0]}, release=True)
    panel[0].path = issue_link(panellist=panel[0].panellist, by=owner_of(study))
    phone, _laptop = devices(opened(study, "structure"))
    expect(phone.locator("#one-factor [data-rest]")).to_have_attribute("hidden", "")


def test_a_suggestion_is_kept_without_add(devices, study, researcher, panel):
    listed(study, researcher, "Age")
    round_ = opened(study, "variables")
    phone, _laptop = devices(round_)
    form, onward = phone.locator("#suggest"), phone.get_by_role("link", name="Next: rank")
    phone.get_by_text("Suggest a variable").tap()
    form.get_by_label("Name").fill("Night sweats")
    onward.tap()  # It has no list yet, so the form asks for one.
    expect(form.get_by_role("radio").first).to_be_focused()
    phone.reload()
    expect(form.get_by_label("Name")).to_have_value("Night sweats")
    form.get_by_label("Risk factor").tap()
    form.get_by_label("Unit").fill("nights")
    onward.tap()
    expect(phone.locator("#rank li strong")).to_have_text(["Night sweats"])
    expect_saved(phone)
    [own] = sheet_for(panel[0].visitor, round_).own.values()
    assert own.value == {
        "name": "Night sweats",
        "question": "",
        "unit": "nights",
        "category": "risk",
    }


def test_a_voter_is_told_of_a_late_vote_until_they_have_read_it(study, live_server, new_page):
    room = Room(study).open()
    room.do(actions.open_vote, keys=[room.keys[AGE]])
    phone = as_clinician(new_page(phone=True), live_server, room.panel[0])
    phone.get_by_role("link", name="Join the workshop").tap()
    expect(phone.get_by_role("heading", name="Vote now")).to_be_visible()
    phone.wait_for_load_state()
    phone.context.set_offline(True)
    phone.locator("input[value='3']").tap()
    room.do(actions.close_vote)
    phone.context.set_offline(False)
    expect(phone.get_by_role("heading", name="Vote now")).to_be_hidden(timeout=15_000)
    notice = phone.get_by_role("alert")
    for _ in range(2):
        expect(notice).to_contain_text("did not count. Age → Fracture: it arrived after closing.")
        phone.reload()
    expect_accessible(phone)
    notice.get_by_role("button", name="OK").tap()
    expect(notice).to_be_hidden()


def test_a_re_vote_that_counts_takes_away_the_word_of_a_late_one(study, live_server, new_page):
    room = Room(study).open()
    room.do(actions.open_vote, keys=[room.keys[AGE]])
    phone = as_clinician(new_page(phone=True), live_server, room.panel[0])
    phone.goto(live_server.url + room.url("workshop"))
    phone.context.set_offline(True)
    phone.locator("input[value='3']").tap()
    room.do(actions.close_vote)
    ballot = room.do(actions.open_vote)
    with phone.expect_navigation():  # It follows the room to the new vote.
        phone.context.set_offline(False)
    expect(phone.get_by_role("alert")).to_contain_text("did not count")
    phone.locator("input[value='2']").tap()
    expect(phone.get_by_role("alert")).to_be_hidden()
    assert ballot.answers.get().value == 2


def test_a_page_never_opened_says_in_our_words_that_it_is_offline(live_server, new_page, panel):
    phone = as_clinician(new_page(phone=True), live_server, panel[0])
    phone.evaluate("navigator.serviceWorker.ready.then(() => true)")
    phone.reload()
    with mock.patch.object(WSGIRequestHandler, "parse_request", hang_up):
        phone.get_by_role("link", name="The study so far").tap()
        expect(phone.get_by_role("heading", level=1)).to_have_text("No connection")
    phone.get_by_role("link", name="Try again").tap()
    expect(phone.get_by_role("heading", level=1)).to_contain_text("The study so far")


def test_only_a_browser_that_is_too_old_is_told_so(live_server, new_page):
    def as_if_unsupported(route):
        css = route.fetch()
        route.fulfill(response=css, body=css.text().replace(":has(", ":unknown("))

    page = new_page(phone=True)
    page.goto(f"{live_server.url}/sign-in/")
    expect(page.get_by_text("This browser is too old")).to_be_hidden()
    page.route("**/base.css", as_if_unsupported)
    page.reload()
    expect(page.get_by_text("This browser is too old")).to_be_visible()
