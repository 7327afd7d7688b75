"""One study from nothing to a validated network, through the browser alone."""

import csv
import io

import pytest
from playwright.sync_api import expect

from tests.navigating import go_to
from tests.probabilities.steps import answer_questions
from tests.site import delphinet, running_site
from tests.structure.steps import confirm_structure, review_links, score_grids
from tests.validation import steps as validation
from tests.variables.steps import confirm_variables, define, sort_and_rank, type_variables

LISTS = {
    "risk": ["Trauma"],
    "judgement": ["Fracture", "Cancer"],
    "sign": ["Night pain", "Pain"],
    "treatment": ["Exercise"],
}
SCORES = {
    ("Trauma", "Fracture"): 3,
    ("Fracture", "Night pain"): 3,
    ("Cancer", "Night pain"): 2,
    ("Fracture", "Pain"): 2,
    ("Trauma", "Cancer"): 1,  # Too weak to keep.
}
BELIEFS = {
    "Trauma": {(): 20},
    "Cancer": {(): 10},
    "Fracture": {(): 5, ("Trauma",): 40},
    "Night pain": {(): 10, ("Fracture",): 80, ("Cancer",): 60, ("Cancer", "Fracture"): 91},
    "Pain": {(): (30, 15, 45), ("Fracture",): (70, 55, 85)},
    "Usual care": {(): 50},
    "Exercise": {(): 65},
}
# Night pain: 0.9 × 0.8 + 0.1 × 0.91 = 0.811 with a fracture, 0.9 × 0.1 + 0.1 × 0.6 = 0.15 without.
# After trauma, with night pain: 0.4 × 0.811 ÷ (0.4 × 0.811 + 0.6 × 0.15).
FRACTURE_BY_HAND = 0.3244 / 0.4144


def believed(shown):
    causes = sorted(name for name in BELIEFS if any(name in text for text in shown.changed))
    return BELIEFS[shown.variable][tuple(causes)]


def press(page, name):
    page.get_by_role("button", name=name).first.click()


def follow_next_step(page):
    page.locator("#next").locator("a, button").click()


def create_account_and_study(page, site):
    page.goto(site.links["Create the first account"])
    page.get_by_label("Name").fill("Researcher")
    page.get_by_label("Email address").fill("researcher@example.org")
    for field in page.get_by_label("Password").all():
        field.fill("a long enough phrase")
    press(page, "Create account")
    page.get_by_role("link", name="Create a study").click()
    page.get_by_label("Title").fill("Back pain")
    page.get_by_label("Population").fill("adults with low back pain")
    press(page, "Create study")
    return page.url


def invite(page):
    follow_next_step(page)
    page.get_by_label("People to invite").fill("Panellist 1\nPanellist 2\nPanellist 3")
    press(page, "Invite")
    links = page.locator(".sign-in-link")
    expect(links).to_have_count(3)
    return links.all_inner_texts()


def join(page, link):
    page.goto(link)
    press(page, "Continue")
    page.get_by_label("I agree to take part").check()
    press(page, "Continue")
    expect(page.get_by_text("Nothing to do just now")).to_be_visible()
    return page


def run_round(team, study_url, clinicians, answer):
    team.goto(study_url)
    follow_next_step(team)
    press(team, "Open the round")
    expect(team.locator("#next")).to_contain_text("0 of 3 have finished")
    for page in clinicians:
        page.reload()
        page.locator("main .rows a").first.click()
        answer(page)
    team.reload()
    expect(team.locator("#next")).to_contain_text("Everyone has finished")
    follow_next_step(team)
    press(team, "Close the round")
    press(team, "Make it final")
    expect(team.get_by_role("heading", level=1)).to_contain_text("Results of", timeout=90_000)


@pytest.mark.engine
def test_three_clinicians_take_a_new_study_through_all_four_stages(new_page, tmp_path):
    with running_site(tmp_path) as site:
        team = new_page()
        study_url = create_account_and_study(team, site)
        clinicians = [join(new_page(phone=n > 0), link) for n, link in enumerate(invite(team))]

        team.goto(study_url)
        type_variables(team, [name for names in LISTS.values() for name in names] + ["Height"])
        go_to(team, "Variables", "Variables and definitions")
        define(team, "Pain", "ranked", ["mild", "moderate", "severe"], normal="mild")
        run_round(team, study_url, clinicians, lambda page: sort_and_rank(page, LISTS))
        confirm_variables(team)

        run_round(team, study_url, clinicians, lambda page: score_grids(page, SCORES))
        review_links(team)
        confirm_structure(team)

        run_round(team, study_url, clinicians, lambda page: answer_questions(page, believed))
        team.goto(study_url)
        validation.build_network(team)
        drawn = team.locator("svg [data-variable]")
        assert {node.get_attribute("data-variable") for node in drawn.all()} == set(BELIEFS)
        network = tmp_path / "network.xmlbif"
        network.write_text(validation.download(team, "XMLBIF"), encoding="utf-8")

        team.goto(study_url)
        follow_next_step(team)
        findings = {"Trauma": "yes", "Night pain": "yes"}
        validation.write_scenario(team, "A fall", "Fell, and now wakes with pain.", findings)
        judged = {"Fracture": 75, "Cancer": 15, "Usual care": 50, "Exercise": 60}
        run_round(team, study_url, clinicians, lambda p: validation.judge_and_submit(p, judged))
        shown = validation.network_figure(team, "Fracture")
        assert shown == pytest.approx(100 * FRACTURE_BY_HAND, abs=0.5)
        team.goto(study_url)
        expect(team.locator("#next")).to_contain_text("The study is complete")

    given = ["--given", "Trauma", "yes", "--given", "Night pain", "yes"]
    rows = csv.DictReader(io.StringIO(delphinet(site.env, "query", network, *given).stdout))
    answers = {(row["variable"], row["state"]): float(row["probability"]) for row in rows}
    assert answers["Fracture", "yes"] == pytest.approx(FRACTURE_BY_HAND, abs=1e-4)
