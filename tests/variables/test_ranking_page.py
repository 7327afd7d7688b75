import pytest
from playwright.sync_api import expect

from elicitation.rounds.actions.answering import sheet_for
from elicitation.rounds.queries import responses
from elicitation.rounds.stage import stage_of
from tests.browsing import as_clinician, expect_accessible, expect_saved, press_by_keyboard, tab_to
from tests.cast import opened
from tests.variables import steps

MANY = [f"Factor {n:02}" for n in range(38)]


@pytest.fixture
def begin(live_server, new_page, study, researcher, panel):
    def begin(names, phone):
        steps.listed(study, researcher, *names)
        round_ = opened(study, "variables")
        return round_, as_clinician(new_page(phone), live_server, panel[0])

    return begin


def task(page):
    return page.get_by_role("link", name="Sort and rank what matters")


def submitted_order(page, round_):
    expect(page.get_by_text("Your answers are submitted")).to_be_visible()
    names = dict(round_.items.values_list("key", "label"))
    [order] = [r.value for r in responses.counted(round_) if r.key == "order:risk"]
    return [names[key] for key in order]


def drag_by_touch(page, grip, onto):
    grip.evaluate("grip => grip.scrollIntoView({block: 'center'})")
    start, end = grip.bounding_box(), onto.bounding_box()
    touch, x, y = page.context.new_cdp_session(page), start["x"] + 15, start["y"] + 20
    path = [("touchMove", y + (end["y"] + 3 - y) * step / 4) for step in range(1, 5)]
    for kind, at in [("touchStart", y), *path]:
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": at}]})
    page.wait_for_timeout(200)  # A finger lifted while moving is a flick, which eats the next tap.
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def test_38_variables_are_ranked_on_a_phone_by_touch_and_then_by_keyboard(begin):
    round_, page = begin(MANY, phone=True)
    task(page).tap()
    expect(page.locator("#sorted")).to_have_text("0 of 38 sorted")
    for choice in page.locator(".sort-item [value=risk]").all():
        choice.tap()
    page.get_by_role("link", name="Next: rank").tap()
    names, grips = page.locator(".ranking strong"), page.locator(".grip")
    order = names.all_text_contents()
    assert order != MANY == sorted(order)
    drag_by_touch(page, grips.nth(20), grips.nth(18))
    order.insert(18, order.pop(20))
    expect(names).to_have_text(order)
    page.get_by_role("button", name=f"Move {order[-1]} to the top").tap()
    order.insert(0, order.pop())
    expect(names).to_have_text(order)
    tab_to(page, page.get_by_role("button", name=f"Move {order[1]} up"))
    for key in ["End", "ArrowUp"]:
        page.keyboard.press(key)
    order.insert(36, order.pop(1))
    expect(names).to_have_text(order)
    expect_accessible(page)
    page.get_by_role("link", name="Check and submit").tap()
    page.get_by_role("button", name="Submit").tap()
    assert submitted_order(page, round_) == order


def test_the_order_shown_is_confirmed_by_keyboard_alone_without_moving_anything(begin):
    round_, page = begin(["Age", "Trauma", "Smoking"], phone=False)
    press_by_keyboard(page, "link", "Sort and rank what matters")
    expect(page.locator("#sorted")).to_have_text("0 of 3 sorted")
    for choice in page.locator(".sort-item [value=risk]").all():
        tab_to(page, choice)
        page.keyboard.press("Space")
    press_by_keyboard(page, "link", "Next: rank")
    shown = page.locator(".ranking strong").all_text_contents()
    press_by_keyboard(page, "button", "Confirm this order")
    press_by_keyboard(page, "link", "Check and submit")
    press_by_keyboard(page, "button", "Submit")
    assert submitted_order(page, round_) == shown


def test_search_hints_comments_and_coming_back(begin):
    round_, page = begin(["Sévérité", "Night pain", "Smoking"], phone=True)
    task(page).tap()
    page.locator("#sort-search").fill("severi")
    expect(page.locator(".sort-item:visible legend")).to_have_text(["Sévérité"])
    expect(page.locator("#rest")).to_be_hidden()
    page.locator("#sort-search").fill("")
    page.get_by_text("Suggest a variable").tap()
    for typed, hint in [("Pain at night", "Night pain"), ("Smokeing", "Smoking")]:
        page.locator("#new-name").fill(typed)
        expect(page.locator("#alike")).to_contain_text(hint)
    expect_accessible(page)
    page.locator("#new-name").fill("Fever")
    expect(page.locator("#alike")).to_be_empty()
    other = page.context.new_page()
    other.goto(page.url)
    card = page.locator(".sort-item", has_text="Smoking")
    card.locator("summary").tap()
    card.locator("textarea").fill("Pack years?")
    card.get_by_label("Risk factor").tap()
    expect(other.locator("input:checked")).to_have_count(1)
    expect_saved(page)
    [stored] = responses.current(responses.on_time(round_))
    assert (stored.value, stored.comment) == ("risk", "Pack years?")
    page.get_by_role("link", name="Your tasks").tap()
    task(page).tap()
    expect(card.get_by_label("Risk factor")).to_be_focused()
    page.locator("#new-name").fill("")  # A half-made suggestion would hold them in step 1.
    page.get_by_role("link", name="Next: rank").tap()
    page.locator("#rank-search").fill("smo")
    page.get_by_role("link", name="Smoking").tap()
    expect(page.get_by_role("button", name="Move Smoking to the top")).to_be_focused()


def test_a_later_round_shows_the_spread_and_lets_an_agreed_variable_be_passed(
    live_server, new_page, study, researcher, panel, first_round
):
    study.variables.filter(standing="suggested").update(standing="declined")
    round_ = opened(study, "variables")
    page = as_clinician(new_page(phone=True), live_server, panel[0])
    page.goto(live_server.url + stage_of(round_).url("answer", round_))
    expect(page.locator("#sort .earlier")).to_contain_text("You said: Risk factor")
    bars = ["Risk factor1", "Sign or symptom1", "In no list1"]
    expect(page.locator("#sort .earlier-bar")).to_have_text(bars)
    page.get_by_role("link", name="Next: rank").tap()
    page.get_by_text("Comment on an agreed variable").tap()
    page.get_by_role("group", name="Age", exact=True).get_by_label("Outside my").tap()
    expect(page.locator("[data-category=risk] li strong")).to_have_text(["Trauma"])
    expect_accessible(page)
    expect_saved(page)


def test_time_left_counts_sorting_and_ranking_and_ends_at_nothing(study, rows, panel):
    round_ = opened(study, "variables")

    def left():
        return stage_of(round_).seconds_left(sheet_for(panel[0].visitor, round_))

    keys = [row.key for row in rows.values()]
    assert left() == 5 * 10
    panel[0].answer(round_, dict.fromkeys(keys, "risk"), submits=False)
    assert left() == 5 * 5
    panel[0].answer(round_, {"order:risk": keys})
    assert left() == 0
