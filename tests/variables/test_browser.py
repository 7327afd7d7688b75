from playwright.sync_api import expect

from tests.browsing import as_clinician, as_team, expect_saved
from tests.cast import finalised, opened
from tests.navigating import go_to
from tests.variables import steps
from variables.handover import chosen_variables

NAMES = ["Age", "Trauma", "Smoking"]


def test_a_team_and_a_phone_take_variables_from_typing_to_confirmed(
    live_server, new_page, study, researcher, panel
):
    team = as_team(new_page(), live_server, researcher)
    team.goto(live_server.url + study.get_absolute_url())
    steps.type_variables(team, ["Age | How old is the patient? | years", "Trauma", "Rest", "Diet"])
    round_ = opened(study, "variables")
    lists = {"risk": ["Trauma", "<b>Sleep</b>", "Age"], "treatment": ["Rest"]}
    phone = as_clinician(new_page(phone=True), live_server, panel[0])
    phone.goto(f"{live_server.url}/panel/{study.pk}/variables/{round_.pk}/")
    expect(phone.get_by_role("group", name="Age")).to_contain_text("patient? (years)")
    expect(phone.locator("input:checked")).to_have_count(0)
    assert phone.evaluate("document.documentElement.scrollWidth") == 360
    steps.sort_and_rank(phone, lists)
    for clinician in panel[1:]:
        clinician.answer(round_, steps.answers_for(round_, lists | {"risk": ["Trauma", "Age"]}))
    finalised(round_)
    team.reload()
    steps.confirm_variables(team, accept=["<b>Sleep</b>"])
    go_to(team, "Variables", "Variables and definitions")
    steps.define(team, "Age", "ranked", ["young", "middle", "old"], normal="Middle")
    chosen = chosen_variables(study).definitions
    assert [each.name for each in chosen] == ["Age", "Trauma", "Rest", "Usual care"]
    assert (chosen[0].states, chosen[0].normal) == (("young", "middle", "old"), 1)


def test_a_list_is_ranked_by_keyboard_and_by_drag_and_survives_a_reload(
    live_server, new_page, study, researcher, panel
):
    steps.listed(study, researcher, *NAMES)
    round_ = opened(study, "variables")
    page = as_clinician(new_page(), live_server, panel[0])
    page.goto(f"{live_server.url}/panel/{study.pk}/variables/{round_.pk}/")
    steps.sort(page, {"risk": NAMES})
    page.get_by_role("link", name="Next: rank your lists").click()
    names = page.locator(".ranking strong")
    a, b, c = names.all_text_contents()
    page.get_by_role("button", name=f"Move {a} down").focus()
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowDown")
    expect(names).to_have_text([b, c, a])
    grips = page.locator(".grip")
    grips.last.drag_to(grips.first, target_position={"x": 5, "y": 2})
    expect(names).to_have_text([a, b, c])
    page.get_by_role("button", name=f"Move {c} up").click()
    expect_saved(page)
    page.reload()
    expect(names).to_have_text([a, c, b])
    expect(page.get_by_role("button", name="Order confirmed")).to_be_visible()
