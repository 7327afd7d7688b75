"""What the tests of a room in a browser share."""

import os
from pathlib import Path

from playwright.sync_api import expect

ILLEGIBLE = """(smallest) => [...document.querySelectorAll("#room *")].filter((element) => {
  const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  if (!hasText || element.closest(".visually-hidden, [hidden]")) return false;
  const { bottom, right } = element.getBoundingClientRect();
  const floor = element.closest(".stage")?.getBoundingClientRect().bottom ?? innerHeight;
  const isOff = right > innerWidth || (bottom > floor + 1 && !element.closest(".words"));
  return isOff || parseFloat(getComputedStyle(element).fontSize) < smallest;
}).map((element) => element.textContent)"""
WAIT = {"timeout": 20_000}


def press(page, name):
    with page.expect_navigation():
        page.get_by_role("button", name=name, exact=True).click()


def photograph(page, name):
    if folder := os.environ.get("DELPHINET_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"workshop-{name}.png"))


def expect_legible(projector, text, name, smallest=24):
    expect(projector.locator("#room")).to_contain_text(text, **WAIT)
    photograph(projector, name)
    assert projector.evaluate(ILLEGIBLE, smallest) == []
