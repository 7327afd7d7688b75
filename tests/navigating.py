"""Getting about the team's pages in a browser."""


def go_to(page, section, tab=None):
    """Through the navigation, from any page of a study."""
    sections = page.locator(".sections")
    if sections.locator("summary").is_visible():
        sections.locator("summary").click()
    sections.get_by_role("link", name=section, exact=True).click()
    if tab:
        page.locator(".section-tabs").get_by_role("link", name=tab, exact=True).click()
