"""The tutorial, followed from an empty site with the names and the tables that it prints."""

import re
from pathlib import Path

from playwright.sync_api import expect

from tests.browsing import expect_saved
from tests.pictures import photograph
from tests.probabilities.steps import give, shown
from tests.site import running_site
from tests.structure.steps import square

TUTORIAL = (Path(__file__).parents[1] / "docs/tutorial.md").read_text(encoding="utf-8")
FINDINGS = {"Recent fall": "yes", "Bone tenderness": "yes", "Fever": "no"}
# No fever: 0.02 × 0.4 = 0.008 with an infection, and 0.98 × 0.95 = 0.931 without.
# Tender with both causes, by noisy-OR: 1 − 0.2 × 0.4 ÷ 0.9 = 0.911.
# Fracture: 0.2 × (0.931 × 0.8 + 0.008 × 0.911) = 0.1504.
# None: 0.8 × (0.931 × 0.1 + 0.008 × 0.6) = 0.0783. And 0.1504 ÷ 0.2287 = 0.658.
FRACTURE_BY_HAND = "66 in 100"


def table_under(heading):
    section = TUTORIAL.split(f"## {heading}")[1].split("\n## ")[0]
    return [row.split(" | ") for row in re.findall(r"(?m)^\| (.*) \|$", section)[1:]]


class Tab:
    """Notes the name of each control that it uses."""

    def __init__(self, page, used):
        self.page, self.used = page, used

    def control(self, name):
        self.used.add(name)
        # A hint for screen readers may follow the name.
        named = {"name": re.compile(rf"^{re.escape(name)}( \(.*\))?$")}
        return self.page.get_by_role("button", **named).or_(self.page.get_by_role("link", **named))

    def press(self, *names):
        for name in names:
            self.control(name).last.click()

    def field(self, name):
        self.used.add(name)
        return self.page.get_by_label(name, exact=True)

    def says(self, text):
        expect(self.page.locator("main")).to_contain_text(text, timeout=90_000)


class Reader:
    """One browser, with a tab for the researcher and a tab for the whole panel."""

    def __init__(self, page):
        self.used, self.links = set(), []
        self.team, self.panel = Tab(page, self.used), Tab(page.context.new_page(), self.used)

    def as_each_panellist(self):
        for link in self.links:
            self.panel.page.goto(link)
            self.panel.press("Continue")
            yield self.panel

    def run_round(self, task, answer):
        """From its draft to its results."""
        self.team.press("Open the round")
        for panel in self.as_each_panellist():
            panel.press(task)
            answer(panel)
            panel.press("Check and submit", "Submit")
            panel.says("Your answers are submitted")
        self.team.page.reload()
        self.team.press("Close the round", "Close the round", "Make it final")
        self.team.says("Results of round 1")


def create_study(team):
    team.page.get_by_label("Name").fill("Researcher")
    team.page.get_by_label("Email address").fill("researcher@example.org")
    for field in team.page.get_by_label("Password").all():
        field.fill("a long enough phrase")
    team.press("Create account", "Create a study")
    team.field("Title").fill("Back pain")
    team.field("Population").fill("adults with low back pain")
    team.press("Create study")


def invite(reader):
    team = reader.team
    team.press("Invite the panel")
    team.field("People to invite").fill("A\nB\nC")
    team.press("Invite")
    reader.links = team.page.locator(".sign-in-link").all_inner_texts()
    team.press("See what comes next")
    for panel in reader.as_each_panellist():
        panel.field("I agree to take part").check()
        panel.press("Continue")
    team.press("Panel")
    team.page.get_by_role("link", name="A", exact=True).click()
    expect(team.control("New link to print")).to_be_visible()
    team.press("Overview")


def sort_and_rank(panel):
    panel.page.locator(".confirm:not(:empty)").first.wait_for(state="attached")
    for variable, category in table_under("Stage 1"):
        panel.page.get_by_role("group", name=variable, exact=True).get_by_label(category).check()
    panel.press("Next: rank your lists")
    for first in ("Fracture", "Bone tenderness"):
        top = panel.page.get_by_role("button", name=f"Move {first} to the top")
        if top.is_enabled():
            top.click()
    while panel.control("Confirm this order").count():
        panel.press("Confirm this order")


def score(panel):
    expect(panel.page.locator("#scored")).to_contain_text("done")
    for cause, effect, points in table_under("Stage 2"):
        square(panel.page, cause, effect).click()
        panel.page.keyboard.press(points)
    expect_saved(panel.page)


def estimate(panel):
    for onward in ["Next puzzle"] * 4 + ["Go to the questions"]:
        panel.page.get_by_role("radio").first.click()
        panel.press("Show the answer")
        with panel.page.expect_navigation():
            panel.press(onward)
    left = {(variable, cause): int(number) for variable, cause, number in table_under("Stage 3")}
    while left:
        question = shown(panel.page)
        causes = re.findall("“(.*?)”", "".join(question.changed)) or ["none"]
        give(panel.page, left.pop((question.variable, *causes)))
        if left:
            panel.press("Next")


def judge(panel):
    for variable, number in (("Fracture", "60"), ("Infection", "5")):
        panel.page.get_by_role("group", name=variable, exact=True).get_by_role("textbox").fill(
            number
        )


def enter_findings(page, role):
    for variable, state in FINDINGS.items():
        group = page.get_by_role("group", name=variable, exact=True).last
        group.get_by_role(role, name=state, exact=True).click()


def test_the_tutorial_leads_from_an_empty_site_to_a_published_calculator(new_page, tmp_path):
    with running_site(tmp_path, embedded=True) as site:
        reader = Reader(new_page())
        team, page = reader.team, reader.team.page
        page.goto(site.links["Create the first account"])
        create_study(team)
        invite(reader)

        team.press("Add variables")
        names = "\n".join(variable for variable, _ in table_under("Stage 1"))
        page.get_by_label("Variables, one on each line").fill(names)
        team.press("Add variables", "See what comes next", "Prepare a round")
        reader.run_round("Sort and rank what matters", sort_and_rank)
        team.press("Tidy and confirm", "Confirm what goes forward", "Prepare a round")

        reader.run_round("Score the links", score)
        team.press("Review the links")
        photograph(page, "structure")
        team.press("Confirm the structure", "Prepare a round")

        expect(team.control("Proofread the questions")).to_be_visible()
        reader.run_round("Say how common things are", estimate)
        team.press("See what comes next", "Build the network")
        team.says("1 fit is flagged")
        team.press("Try a case")
        team.says("about 4 in 100")
        enter_findings(page, "radio")
        team.says(FRACTURE_BY_HAND)
        page.evaluate("scrollTo(0, 0)")
        photograph(page, "case")

        team.press("Overview", "Write scenarios", "Add a scenario")
        team.field("Title").fill("A fall")
        team.field("Vignette").fill("Fell yesterday. Tender spine, no fever.")
        for variable, state in FINDINGS.items():
            page.get_by_label(variable, exact=True).select_option(state)
        team.press("Save the scenario", "Prepare a round")
        reader.run_round("Judge some scenarios", judge)
        team.says("Passed.")

        team.press("See what comes next", "Publish a calculator", "Publish a version")
        team.field("Intended use").fill("Practice only")
        team.field("Review date").fill("2099-01-01")
        team.field("Name of clinic 1").fill("Practice")
        team.press("Publish")
        expect(team.control("Protocol and report")).to_be_visible()
        visitor = new_page()  # With no account.
        visitor.goto(site.url + team.control("Open the calculator").get_attribute("href"))
        enter_findings(visitor, "button")
        expect(visitor.get_by_role("region", name="Results")).to_contain_text(FRACTURE_BY_HAND)
        visitor.evaluate("scrollTo(0, 0)")
        photograph(visitor, "calculator")

    assert set(re.findall(r"\*\*(.+?)\*\*", TUTORIAL)) == reader.used
    assert FRACTURE_BY_HAND in TUTORIAL
