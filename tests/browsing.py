"""What every test in a real browser needs."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.cast import PASSWORD

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]


def as_clinician(page, server, clinician):
    page.goto(f"{server.url}{clinician.path}")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Your tasks")
    return page


def as_team(page, server, user):
    page.goto(f"{server.url}/sign-in/")
    page.get_by_label("Email address").fill(user.email)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Your studies")
    return page


def expect_saved(page):
    expect(page.locator("#save-status")).to_have_text("All answers saved", timeout=15_000)


def tab_to(page, target, most=400):
    """Move the focus there by the Tab key alone."""
    handle = target.element_handle()
    for _ in range(most):
        if handle.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {target}.")


def press_by_keyboard(page, role, name):
    tab_to(page, page.get_by_role(role, name=name))
    page.keyboard.press("Enter")


def faults_in(page, most_rows=None):
    """What axe finds against WCAG 2.2 AA, and whether the page scrolls sideways.

    `most_rows` cuts long tables short on the page, because axe takes seconds over them.
    """
    is_wide = page.evaluate("document.documentElement.scrollWidth") > page.viewport_size["width"]
    if most_rows:
        later = page.locator(f"tbody > tr:nth-child(n + {most_rows + 1})")
        later.evaluate_all("rows => rows.forEach((row) => row.remove())")
    options = {"runOnly": WCAG_22_AA, "resultTypes": ["violations"]}
    faults = [
        f"{violation['id']}: {violation['nodes'][0]['html'][:150]}"
        for violation in Axe().run(page, options=options).response["violations"]
    ]
    return faults + ["It scrolls sideways."] * is_wide


def expect_accessible(page):
    assert faults_in(page) == []
