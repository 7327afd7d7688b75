"""Stage 2 on a phone: tap the related ones, score those, and confirm that the rest are 0."""

from random import Random

from playwright.sync_api import expect

from elicitation.exchange.example.simulation import OUTSIDE_EXPERTISE, candidates
from elicitation.rounds.queries import responses
from structure.exchange.example import respond
from structure.stage import StructureStage
from tests.browsing import as_clinician, expect_accessible, expect_saved, tab_to
from tests.cast import opened
from tests.structure.steps import chip
from tests.structure.studies import confirm_variables, keys_of
from variables.models import Variable

MOST_SCREENS = 185 / 3  # A card for every link of the example takes 185.


def round_like_the_examples(study):
    lists = {}
    for name, entry in candidates().items():
        if not entry.get("dropped"):
            Variable.objects.create(
                study=study, name=name, question=entry["question"], unit=entry.get("unit", "")
            )
            lists.setdefault(entry["category"], []).append(name)
    confirm_variables(study, lists)
    return opened(study, "structure")


def on_phone(new_page, server, person, round_):
    page = as_clinician(new_page(phone=True), server, person)
    page.goto(server.url + StructureStage().url("answer", round_))
    expect(page.locator("#scored")).to_contain_text("done")
    return page


def stored(round_):
    return {r.key: r.value for r in responses.current(responses.on_time(round_))}


# Inside the page, because some 400 taps from outside it would take a minute.
ANSWER_EVERY_FACTOR = """async (marks) => {
  const press = async (selector) => document.querySelector(selector)?.click();
  let screens = 0;
  for (;;) {
    for (const { value: key } of document.querySelectorAll("#related input")) {
      if (!marks[key]) continue;
      await press(`#related [value="${key}"]`);
      await press(`[name="${key}"][value="${marks[key]}"]`);
    }
    await press("#one-factor [data-rest]");
    screens += document.documentElement.scrollHeight / innerHeight;
    if (document.querySelector('[data-step="1"]').hidden) return screens;
    await press('[data-step="1"]');
  }
}"""


def test_the_example_takes_a_third_of_the_screens(live_server, new_page, study, panel):
    round_ = round_like_the_examples(study)
    simulated = [dict(respond(round_, n, Random(f"structure 1 {n}"))) for n in range(12)]
    given = sorted(simulated, key=lambda each: sum(v != 0 for v in each.values()))[6]
    page = on_phone(new_page, live_server, panel[0], round_)
    marks = {key: "x" if v is OUTSIDE_EXPERTISE else v for key, v in given.items()}
    screens = page.evaluate(ANSWER_EVERY_FACTOR, marks)
    assert screens <= MOST_SCREENS
    expect_saved(page)
    assert stored(round_) == {key: None if v == "x" else v for key, v in marks.items()}


def test_only_a_score_or_a_confirmation_answers(live_server, new_page, study, panel):
    effects = ["Cancer", "Fracture", "Infection"]
    confirm_variables(study, {"risk": ["Age", "Smoking"], "judgement": effects})
    round_ = opened(study, "structure")
    page = on_phone(new_page, live_server, panel[0], round_)
    cancer, fracture, infection = (chip(page, name) for name in effects)
    card = page.get_by_role("group", name="How much does Age affect Cancer?")

    def expect_marks(*marks):
        expect(page.locator("#related b")).to_have_text(list(marks))

    box = cancer.bounding_box()
    swipe = {"x": box["x"] + 20, "y": box["y"] + 20, "yDistance": -80, "gestureSourceType": "touch"}
    page.context.new_cdp_session(page).send("Input.synthesizeScrollGesture", swipe)
    expect_marks("", "", "")
    page.get_by_role("button", name="Definitions").tap()
    expect(page.locator("#related").get_by_text("What about cancer?")).to_be_visible()
    cancer.tap()
    tab_to(page, fracture)
    page.keyboard.press("Space")
    page.get_by_role("button", name="Next factor").tap()
    page.go_back()
    page.reload()
    expect_marks("✓", "✓", "")
    expect(page.locator("#scored")).to_have_text("0 of 6 done")

    expect(page.get_by_text("Effect of Age:")).to_be_visible()
    page.context.set_offline(True)
    card.get_by_label("2: Sometimes").tap()
    card.get_by_text("Comment").tap()
    card.get_by_role("textbox").fill("Over 50")
    page.get_by_role("button", name="Set the rest to 0 (1)").tap()
    expect_marks("2", "✓", "0")
    expect_accessible(page)
    for tapped, marks in [
        (cancer, ("", "✓", "0")),
        (cancer, ("2", "✓", "0")),
        (infection, ("2", "✓", "✓")),
        (infection, ("2", "✓", "0")),
    ]:
        tapped.tap()
        expect_marks(*marks)
    page.context.set_offline(False)
    expect_saved(page)
    keys = keys_of(round_)
    assert stored(round_) == {keys["Age", "Cancer"]: 2, keys["Age", "Infection"]: 0}

    other = new_page(phone=True, storage_state={"cookies": page.context.cookies()})
    other.goto(page.url)
    expect(other.locator("#related b")).to_have_text(["2", "", "0"])
    expect(other.get_by_role("textbox")).to_have_value("Over 50")
