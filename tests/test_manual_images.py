"""The manual's pictures of the example. `tests/pictures.py` says how to retake them."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browsing import expect_saved
from tests.pictures import photograph
from tests.probabilities.steps import give, shown, warm_up
from tests.site import running_site

ROOT = Path(__file__).parents[1]


def test_the_example_is_photographed(new_page, tmp_path):
    with running_site(tmp_path, "--demo", embedded=True) as site:
        team = new_page()
        team.goto(site.links["Researcher"])
        team.locator("main button").click()
        expect(team.locator("#next")).to_contain_text("The study is complete")
        team.locator(".summary-cards").evaluate("cards => scrollTo(0, cards.offsetTop - 16)")
        photograph(team, "overview")

        phone = new_page(phone=True)
        phone.goto(site.links["Clinician"])
        phone.get_by_role("button", name="Continue").click()
        phone.get_by_role("link", name="Say how common things are").first.click()
        warm_up(phone)
        while not shown(phone).changed or phone.locator(".figure input").count() > 1:
            phone.get_by_role("button", name="Next").click()
        give(phone, float(re.search(r"panel said:\D*([\d.]+)", phone.inner_text("#question"))[1]))
        expect_saved(phone)
        photograph(phone, "question")


def test_every_picture_is_shown_and_small():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    text = "".join(page.read_text(encoding="utf-8") for page in pages)
    sizes = {path.name: path.stat().st_size for path in (ROOT / "docs/images").iterdir()}
    assert set(re.findall(r"images/([\w.-]+)\)", text)) == set(sizes)
    assert max(sizes.values()) < 80_000
