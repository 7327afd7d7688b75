"""Giving a figure, which works alike in stages 3 and 4 and on paper."""

import pytest
from playwright.sync_api import expect

from elicitation.errors import InputError
from elicitation.exchange.paper.booklets import TypedBoxes
from elicitation.files.rows import Layout
from elicitation.rounds.actions.answering import sheet_for
from elicitation.rounds.stage import stage_of
from probabilities.models import Training
from probabilities.wording import frequency, notation
from tests.browsing import as_clinician, expect_accessible
from tests.cast import opened
from tests.probabilities.studies import confirm_structure
from tests.touching import swipe
from tests.validation import steps, studies

READINGS = {
    **dict.fromkeys(("5", " 5 ", "5%", "5 %", "5.", "5 in 100", "5 out of 100", "1/20"), 5),
    **dict.fromkeys(("0,5", ".5", "0.5%", "0,500", "1 IN 200", "5 per 1000"), 0.5),
    **dict.fromkeys(("1/1000", "1 / 1,000", "1 in 1 000", "1in1.000", "1\xa0in\xa01000"), 0.1),
    "1 in 75,000": 0.0013333333,
    **dict.fromkeys(("10-20", "1,000", "1 5", "1/", "1/0", "1 in", "<1", "five", "1.2.3"), None),
    **dict.fromkeys(("5%%", "0x10", "Infinity", "1:3", "1 in 7,50", "1/2/3", "%"), None),
}
WORDINGS = {
    0: "under 1 in 1,000",
    0.001: "1 in 100,000",
    0.0013333333: "1 in 75,000",
    0.001333: "1 in 75,000",  # As pages stored it when they kept six decimals.
    0.0013329956: "1 in 75,019",
    0.32: "1 in 313",
    1: "1 in 100",
    12.25: "12.3 in 100",
    99: "99 in 100",
    99.5: "all but 1 in 200",
    99.9986666667: "all but 1 in 75,000",
    100: "over 999 in 1,000",
}


def read_from_paper(text):
    try:
        return notation("en").share_in(TypedBoxes(Layout("", {"box": 0}, False), 1, [text]), "box")
    except InputError:
        return None


def test_paper_takes_a_figure_in_any_usual_form_and_guesses_at_none():
    assert {text: read_from_paper(text) for text in READINGS} == READINGS
    assert [read_from_paper(text) for text in ("101", "-1", "3 in 2")] == [None] * 3


def test_a_frequency_is_worded_plainly():
    assert {share: frequency(share) for share in WORDINGS} == WORDINGS


class Question:
    """Sciatica, open on a phone, with further screens after it."""

    def __init__(self, stage, server, page, study, panel):
        self.clinician, self.is_stage_3 = panel[0], stage == "probabilities"
        if self.is_stage_3:
            Training.objects.create(panellist=self.clinician.panellist, done=5)
            confirm_structure(study, [("Sciatica", "Pain")], ("Sciatica", "Pain", "Usual care"))
        else:
            studies.build_from_scratch(study, panel)
            for title in ("After a fall", "Second", "Third"):
                studies.write(study, title)
        self.round = opened(study, stage)
        label = "Sciatica" if self.is_stage_3 else "After a fall: Sciatica"
        self.key = self.round.items.get(label=label).key
        self.page = as_clinician(page, server, self.clinician)
        page.goto(server.url + stage_of(self.round).item_url(self.round, self.key))
        self.area = (
            page.locator("#question") if self.is_stage_3 else steps.question(page, "Sciatica")
        )
        self.box = self.area.locator("input").first
        self.line = self.area.locator(".figure-line")
        self.next = page.get_by_role("button", name="Next")
        self.back = page.get_by_role("button", name="Back" if self.is_stage_3 else "Previous")

    def type(self, text):
        self.box.focus()
        self.box.select_text()
        self.box.press_sequentially(text)

    def stored(self):
        self.page.wait_for_function("() => !Object.keys(localStorage).join().includes('outbox')")
        value = sheet_for(self.clinician.visitor, self.round).value(self.key)
        return value and (value["shares"][1] if self.is_stage_3 else value[0])

    def expect_screen(self, number):
        expect(self.page.get_by_role("heading", level=1)).to_contain_text(f" {number} of ")


@pytest.fixture(params=["probabilities", "validation"])
def question(request, live_server, new_page, study, panel):
    return Question(request.param, live_server, new_page(phone=True), study, panel)


def test_a_scroll_never_answers_and_a_tap_or_a_drag_of_the_handle_does(question):
    page, line = question.page, question.line
    scrolls = [[(0, -120)], [(0, 120)], [(-40, -100)], [(-30, -4), (-10, -150)]]
    for moves in [*scrolls, [(-100, 0)]]:
        swipe(page, line, *moves)
        expect(question.box).to_have_value("")
    assert question.stored() is None

    question.type("5")
    for at in (0.7, 0.05):  # Away from the handle, then on it.
        for moves in scrolls:
            swipe(page, line, *[(-right, down) for right, down in moves], at=at)
            expect(question.box).to_have_value("5")
    assert question.stored() == 5

    line.tap()
    assert question.stored() == 50
    swipe(page, line, (line.bounding_box()["width"] / 4, 3), at=0.5)
    assert question.stored() == 75


def test_only_a_whole_readable_figure_is_saved_and_back_turns_one_screen(question):
    page = question.page
    question.type("0,5\n")
    assert question.stored() == 0.5
    question.type("1/1000")
    expect(page.locator("#save-bar")).to_contain_text("Saves when you move on", use_inner_text=True)
    assert question.stored() == 0.5
    question.box.press("Enter")
    assert question.stored() == 0.1

    question.type("10-20")
    question.next.tap()
    expect(question.area).to_contain_text("“10-20” cannot be read as one number")
    expect(question.area).to_contain_text("Your last saved answer stands: 1 in 1,000")
    expect_accessible(page)
    for number in (2, 3):
        question.next.tap()
        question.expect_screen(number)
    assert question.stored() == 0.1

    page.goto(page.url.split("#")[0])  # They come back later, and carry on.
    question.expect_screen(3)
    question.back.tap()
    question.expect_screen(2)
    page.go_back()
    question.expect_screen(1)
    expect(question.box).to_have_value("10-20")
    question.type("1 in 75,000")
    page.reload()
    assert question.stored() == 0.0013333333
    expect(page.locator("#unfinished")).to_be_hidden()
    sheet = sheet_for(question.clinician.visitor, question.round)
    item = question.round.items.get(key=question.key)
    assert "1 in 75,000" in stage_of(question.round).describe(sheet, item, sheet.value(item.key))
    if question.is_stage_3:
        expect(page.get_by_role("textbox", name="1 in how many")).to_have_value("75000")
    else:
        expect(question.area).to_contain_text("That is 1 in 75,000")

    # The page reads and words a figure as the server does.
    read, worded = page.evaluate(
        """async ([texts, shares]) => {
          const { readShare, frequency } = await import("/static/js/figures/text.js");
          return [texts.map(readShare), shares.map(frequency)];
        }""",
        [list(READINGS), list(WORDINGS)],
    )
    assert read == [text if share is None else share for text, share in READINGS.items()]
    assert worded == list(WORDINGS.values())


def test_another_devices_answer_is_shown_unless_one_is_being_typed(question, new_page):
    page, laptop = (
        question.page,
        new_page(storage_state={"cookies": question.page.context.cookies()}),
    )
    laptop.goto(page.url)
    area = laptop if question.is_stage_3 else steps.question(laptop, "Sciatica")

    def answer_on_the_laptop(text):
        with laptop.expect_response(
            lambda response: (
                text in (response.request.post_data or "") and "answers" in response.url
            )
        ):
            area.get_by_role("textbox").first.fill(text)
            laptop.keyboard.press("Enter")
        with page.expect_response(lambda response: "panellist=" in response.url) as caught_up:
            page.evaluate("dispatchEvent(new Event('focus'))")
        caught_up.value.finished()

    answer_on_the_laptop("30.5")
    expect(question.box).to_have_value("30.5")
    question.type("4")
    answer_on_the_laptop("60.5")
    assert question.stored() == 60.5
    question.box.press_sequentially("5\n")
    assert question.stored() == 45
