"""What a clinician does on stage 3's page, in a real browser."""

from dataclasses import dataclass

from playwright.sync_api import expect

OUTSIDE = "Outside my expertise"
NEVER = "I would never offer this"


@dataclass(frozen=True)
class Shown:
    """A question as the page shows it."""

    variable: str
    changed: tuple[str, ...]  # The highlighted bullets, such as "are over 60".


def shown(page):
    expect(page.locator("#question")).to_be_visible()
    changed = page.locator("#given mark").all_inner_texts()
    return Shown(page.locator("#name").inner_text(), tuple(changed))


def give(page, answer):
    """A number for a binary variable, a list of shares, a tuple (most likely, low, high),
    `OUTSIDE` or `NEVER`."""
    if isinstance(answer, str):
        page.get_by_role("button", name=answer).click()
        return
    switch = page.get_by_role("button", name="Give a number for each group instead")
    if isinstance(answer, list) and switch.is_visible():
        switch.click()
    for index, number in enumerate(answer if isinstance(answer, list | tuple) else [answer]):
        box = page.locator(".figure input").nth(index)
        box.fill(str(number))
        box.blur()


def warm_up(page, press=lambda control: control.click()):
    """Through any exercises that are left, to the questions."""
    expect(page.locator("#exercise, #question")).to_be_visible()
    while page.locator("#exercise").count():
        press(page.get_by_role("radio").first)
        press(page.get_by_role("button", name="Show the answer"))
        with page.expect_navigation():
            press(page.locator("#explanation button"))


def go_on(page, control, press=lambda control: control.click()):
    """Next, or Check and submit, standing by an answer that the page queries."""
    press(control)
    if page.locator("#doubt").is_visible():
        press(page.get_by_role("button", name="Yes, keep it"))


def answer_questions(page, choose):
    """From the answer page, give `choose(shown)` to every question that is left, and submit."""
    warm_up(page)
    # A plan that arrives late adds to a short list, and the person is then asked to carry on.
    carry_on = page.get_by_role("link", name="Carry on")
    submit = page.get_by_role("button", name="Submit")
    thanks = page.get_by_text("Your answers are submitted")
    while True:
        give(page, choose(shown(page)))
        expect(page.locator("#problem")).to_be_empty()
        if page.locator("#next").is_visible():
            go_on(page, page.get_by_role("button", name="Next"))
            continue
        go_on(page, page.get_by_role("link", name="Check and submit"))
        expect(submit.or_(carry_on)).to_be_visible()
        if submit.is_visible():
            submit.click()
            expect(thanks.or_(carry_on)).to_be_visible()
        if not carry_on.is_visible():
            break
        carry_on.click()
    expect(page.get_by_text("Your answers are submitted")).to_be_visible()
