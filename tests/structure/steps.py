"""Stage 2 in a real browser. Links are (cause, effect), by name."""

from playwright.sync_api import expect

from tests.browsing import expect_saved


def square(page, cause, effect):
    return page.get_by_role("gridcell", name=f"{cause} → {effect}:")


def chip(page, effect):
    return page.get_by_role("checkbox", name=effect, exact=True)


def score_grids(page, scores):
    """On the answer page, at either size: give these scores, set the rest to 0, and submit.

    A score of "x" is outside my expertise.
    """
    expect(page.locator("#scored")).to_contain_text("done")
    left = dict(scores)
    (_by_keyboard if page.locator("#whole-grid").is_visible() else _by_touch)(page, left)
    assert left == {}, "These links were not asked."
    expect_saved(page)
    page.get_by_role("link", name="Check and submit").click()
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("Your answers are submitted")).to_be_visible()


def _by_keyboard(page, left):
    for tab in page.locator("#grid-tabs button").all():
        for link in list(left):
            tab.click()
            if square(page, *link).count():
                square(page, *link).click()
                page.keyboard.press(str(left.pop(link)))
        tab.click()
        rows = page.locator(".score-grid tbody tr")
        rows.locator("[data-key]").first.click()
        for _ in range(rows.count()):
            page.keyboard.press("r")


def _by_touch(page, left):
    page.get_by_label("Go to").select_option(index=0)
    rest, onward = (page.get_by_role("button", name=name) for name in ("Set the rest", "Next"))
    while True:
        for card in page.locator("#factor-links fieldset").all():
            link = tuple(card.locator("legend b").all_text_contents())
            if link in left:
                if not card.is_visible():
                    chip(page, link[1]).tap()
                card.locator(f"input[value='{left.pop(link)}']").tap()
        if rest.is_visible():
            rest.tap()
        if not onward.is_visible():
            return
        onward.tap()


def review_links(page):
    """From the study page or a round's results."""
    page.get_by_role("link", name="Review the links").first.click()


def add_link(page, cause, effect, reason):
    page.get_by_role("link", name="Add a link").click()
    page.get_by_label("From", exact=True).fill(cause)
    page.get_by_label("To", exact=True).fill(effect)
    page.get_by_label("Reason").fill(reason)
    page.get_by_role("button", name="Add the link").click()


def decide_link(page, cause, effect, decision, reason):
    """The decision is "Keep" or "Drop"."""
    page.get_by_role("link", name=f"Decide {cause} → {effect}").first.click()
    page.get_by_label(f"{decision} this link").check()
    page.get_by_label("Reason").fill(reason)
    page.get_by_role("button", name="Record the decision").click()
    expect(page.get_by_text("The decision is recorded")).to_be_visible()


def confirm_structure(page):
    """From the page of links. Ends on the study page."""
    page.get_by_role("button", name="Confirm the structure").click()
    expect(page.get_by_text("The structure is confirmed.")).to_be_visible()
