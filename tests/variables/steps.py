"""Stage 1 in a real browser, and the same answers without one."""

from playwright.sync_api import expect

from variables.actions.definitions import add_variables
from variables.files.definitions import StartingVariable
from variables.maths.definitions import Category, Definition
from variables.queries.answers import is_order, order_key
from variables.wording import LISTS


def listed(study, by, *names):
    new = [StartingVariable(Definition(name, Category.RISK), None) for name in names]
    return add_variables(study=study, variables=new, by=by)


def answers_for(round_, lists):
    """`lists` maps a category to names, top first. A name that is not asked is suggested."""
    items = {item.label: item for item in round_.items.all() if not is_order(item.key)}
    values = {item.key: "out" for item in items.values() if not item.payload["fixed"]}
    for category, names in lists.items():
        order = []
        for name in names:
            key = items[name].key if name in items else f"new:{len(values)}"
            values[key] = category if name in items else {"name": name, "category": category}
            order.append(key)
        values[order_key(category)] = order
    return values


def type_variables(page, lines):
    """From the study's page, and back to it."""
    page.get_by_role("link", name="Add variables").click()
    page.get_by_label("Variables, one on each line").fill("\n".join(lines))
    page.get_by_role("button", name="Add variables").click()
    page.get_by_role("link", name="See what comes next").click()


def define(page, name, kind, states, normal=""):
    """From the page "Variables and definitions", and back to it."""
    page.get_by_role("link", name=name, exact=True).click()
    page.get_by_role("radio", name=f"{kind.title()}:").check()
    page.get_by_label("States", exact=True).fill("\n".join(states))
    page.get_by_label("Normal state").fill(normal)
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Variables and definitions")


def confirm_variables(page, accept=()):
    """From the results or the study's page, to the study's page."""
    page.get_by_role("link", name="Tidy and confirm").click()
    for name in accept:
        page.get_by_role("button", name=f"Accept {name}").click()
    page.get_by_role("button", name="Confirm what goes forward").click()
    expect(page.locator("#part-variables .tag")).to_have_text("Done")


def sort_and_rank(page, lists):
    """From the answer page to the task list. A name that is not on the page is suggested."""
    page.locator("#sort:visible, #rank:visible").wait_for()
    page.locator(".confirm:not(:empty)").first.wait_for(state="attached")
    if page.locator("#sort").count():
        sort(page, lists)
        page.get_by_role("link", name="Next: rank your lists").click()
    for category, names in lists.items():
        section = page.locator(f".ranking[data-category={category}]")
        if len(names) > 1:
            for name in reversed(names):
                top = section.get_by_role("button", name=f"Move {name} to the top")
                if top.get_attribute("aria-disabled") == "false":
                    top.click()
            section.locator(".confirm").click()
        expect(section.locator("strong")).to_have_text(list(names))
    page.get_by_role("link", name="Check and submit").click()
    page.get_by_role("button", name="Submit").click()
    expect(page.get_by_text("Your answers are submitted")).to_be_visible()


def sort(page, lists):
    for category, names in lists.items():
        label = str(LISTS[category].one)
        for name in names:
            card = page.get_by_role("group", name=name, exact=True)
            if card.count():
                card.get_by_label(label).check()
            elif page.locator("#suggest").count():
                suggest(page, name, label)
    if (rest := page.locator("#rest button")).is_visible():
        rest.click()


def suggest(page, name, label):
    form = page.locator("#suggest")
    if not form.is_visible():
        page.get_by_text("Suggest a variable").click()
    form.get_by_label("Name").fill(name)
    form.get_by_label(label).check()
    form.get_by_role("button", name="Add my suggestion").click()
