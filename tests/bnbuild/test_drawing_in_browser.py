from pathlib import Path

from playwright.sync_api import expect

from bnbuild.files.likelihoods import TEMPLATE
from tests.browsing import as_team, expect_accessible
from tests.navigating import go_to


def test_an_uploaded_network_is_highlighted_by_keyboard_and_saved_as_a_png(
    live_server, new_page, study, researcher
):
    page = as_team(new_page(), live_server, researcher)
    page.goto(live_server.url + study.get_absolute_url())
    go_to(page, "Network", "Upload a table")
    file = {"name": "t.csv", "mimeType": "text/csv", "buffer": TEMPLATE.encode()}
    page.get_by_label("Table, as CSV").set_input_files(file)
    page.get_by_label("Percentages").check()
    page.get_by_role("button", name="Make the network").click()
    page.get_by_role("button", name="Pain").press("Enter")
    expect(page.locator("[data-causes]")).to_have_text("Diagnosis")
    expect(page.locator("[data-effect=Smoker]")).to_have_css("opacity", "0.1")
    expect_accessible(page)
    page.get_by_text("Downloads", exact=True).click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="network.png").click()
    assert Path(saved.value.path()).read_bytes().startswith(b"\x89PNG")
