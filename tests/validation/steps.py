"""What people do with the network and in stage 4, in a real browser."""

from playwright.sync_api import expect

from tests.browsing import expect_saved

OUTSIDE = "Outside my expertise"


def build_network(page, run_jobs=lambda: None):
    """From the study page to the network's. With no worker running, pass `run_waiting`."""
    page.get_by_role("button", name="Build the network").click()
    page.wait_for_url(lambda url: "/jobs/" in url or "/bnbuild/" in url)
    run_jobs()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Network, version", timeout=90_000)


def download(page, name):
    """From the network's page, the text of one of its files."""
    link = page.get_by_role("link", name=name)
    if not link.is_visible():
        page.get_by_text("Downloads", exact=True).click()
    with page.expect_download() as started:
        link.click()
    return started.value.path().read_text(encoding="utf-8")


def write_scenario(page, title, vignette, findings):
    """Starts and ends on the list of scenarios."""
    page.get_by_role("link", name="Add a scenario").click()
    page.get_by_label("Title").fill(title)
    page.get_by_label("Vignette").fill(vignette)
    for variable, state in findings.items():
        page.get_by_label(variable, exact=True).select_option(state)
    page.get_by_role("button", name="Save the scenario").click()
    expect(page.get_by_role("heading", name=title)).to_be_visible()


def question(page, variable):
    return page.get_by_role("group", name=variable, exact=True)


def judge_scenario(page, judgements):
    """By variable: a number, a list with one a state, or `OUTSIDE`."""
    for variable, answer in judgements.items():
        if answer == OUTSIDE:
            question(page, variable).get_by_label(OUTSIDE).check()
            continue
        for index, number in enumerate(answer if isinstance(answer, list) else [answer]):
            box = question(page, variable).get_by_role("textbox").nth(index)
            box.fill(str(number))
            box.blur()
    expect_saved(page)


def judge_and_submit(page, *scenarios):
    """From the first scenario back to the task list."""
    for index, judgements in enumerate(scenarios):
        if index:
            next_scenario(page, index + 1)
        judge_scenario(page, judgements)
    page.get_by_role("link", name="Check and submit").click()
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("Your answers are submitted")).to_be_visible()


def next_scenario(page, number):
    page.get_by_role("button", name="Next scenario").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(f"Scenario {number} of")


def network_figure(page, variable, scenario=0):
    """From the results page, what the network says, out of 100."""
    for summary in page.locator("details:has(.comparison):not([open]) > summary").element_handles():
        summary.click()
    header = page.get_by_role("rowheader", name=variable, exact=True)
    row = page.locator("table.comparison").get_by_role("row").filter(has=header).nth(scenario)
    return float(row.get_by_role("cell").first.inner_text().lstrip("<>"))
