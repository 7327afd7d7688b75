import pytest
from django.db import transaction
from playwright.sync_api import expect

from elicitation.models import Assignment, Item, Round
from elicitation.models.round import State
from elicitation.rounds.actions.answering import sheet_for
from elicitation.rounds.stage import stage_of
from probabilities.maths.questions import core_questions
from probabilities.models import Training
from probabilities.queries.items import STAGE, chosen_in, definition_in, item_for, still_applying
from structure.handover import chosen_structure
from tests.browsing import as_clinician
from tests.cast import Clinician
from tests.examples import load_examples
from variables.maths.definitions import Kind

# Answers each question that others are compared with, so that they show that answer. A part is in
# view if it lies between the save bar and the foot of the screen, with nothing on top of it.
STEP_THROUGH = """() => {
  const find = (selector) => document.querySelector(selector);
  const isInView = (part) => {
    const { top, bottom, left, right } = part.getBoundingClientRect();
    return top >= find("#save-bar").getBoundingClientRect().bottom && bottom <= innerHeight
      && right <= innerWidth
      && part.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
  };
  const parts = [".patients", "#ask", ".figure input", ".figure-line", "#outside", "#comment"];
  const { questions } = JSON.parse(find("#asked").textContent);
  const compared = new Set(questions.map(({ usual, reference }) => usual ?? reference));
  const outOfView = {};
  for (;;) {
    const [key, isLast] = [find("#question").dataset.key, find("#next").hidden];
    const check = () => [...parts, isLast ? "#finish" : "#next"].filter((s) => !isInView(find(s)));
    outOfView[key] = check();
    if (compared.has(key)) {
      find(".figure input").value = 30;
      for (const type of ["input", "change"]) {
        find(".figure input").dispatchEvent(new Event(type, { bubbles: true }));
      }
    }
    outOfView[key].push(...check());
    if (isLast) return outOfView;
    find("#next").click();
    if (find("#question").dataset.key === key) throw new Error(`Next stays on ${key}.`);
  }
}"""


@pytest.fixture
def round_(transactional_db):
    """The example's open round, committed so that the live server sees it."""
    with transaction.atomic():
        load_examples()
    return Round.objects.filter(stage=STAGE, state=State.OPEN).earliest("pk")


def ask_every_one_figure_question(round_, clinician):
    """All that any round has asked, that a newcomer is given, or that the structure needs."""
    sheet_for(clinician.visitor, round_)
    questions = list(core_questions(chosen_in(round_).structure))
    for each in Round.objects.filter(stage=STAGE, study__population=round_.study.population):
        questions += still_applying(chosen_in(each), each.items.all()).values()
    chosen, known = chosen_structure(round_.study), {i.key: i for i in round_.items.all()}
    items = [item_for(chosen, question) for question in dict.fromkeys(questions)]
    for item in items:
        item.round = round_
    known |= {i.key: i for i in Item.objects.bulk_create(i for i in items if i.key not in known)}
    asked = [known[i.key] for i in items if definition_in(round_, i).kind is Kind.BINARY]
    person = clinician.panellist.pseudonym_id
    Assignment.objects.filter(pseudonym=person).delete()
    Assignment.objects.bulk_create(
        Assignment(pseudonym_id=person, item=item, position=i) for i, item in enumerate(asked)
    )
    return {item.key: item.label for item in asked}


def test_every_one_figure_question_of_the_example_fits_a_phones_first_screen(
    round_, live_server, new_page
):
    clinician = Clinician(round_.study)
    Training.objects.create(panellist=clinician.panellist, done=5)
    labels = ask_every_one_figure_question(round_, clinician)
    page = as_clinician(new_page(phone=True), live_server, clinician)
    page.goto(live_server.url + stage_of(round_).url("answer", round_))
    page.locator("#question").wait_for()
    assert page.locator(".example-notice").is_visible()

    out_of_view = page.evaluate(STEP_THROUGH)
    assert out_of_view.keys() == labels.keys()
    assert len(labels) > 100
    assert {labels[key]: parts for key, parts in out_of_view.items() if parts} == {}

    def turn_to(label):
        [key] = (key for key in labels if labels[key] == label)
        page.goto(f"{page.url.partition('#')[0]}#{key}")
        expect(page.locator("#question")).to_have_attribute("data-key", key)

    # The question before this one gives cauda equina syndrome alone.
    turn_to("Leg weakness (Nerve root pain: yes)")
    expect(page.locator("#given li")).to_have_text(
        ["have nerve root pain changed"], use_inner_text=True
    )
    expect(page.locator("#absent")).to_have_text(
        "Absent: Cauda equina syndrome changedSpinal cancerSpinal stenosis", use_inner_text=True
    )
    definition = page.get_by_text("Are the nerves of the cauda equina being compressed?")
    expect(definition).to_be_hidden()
    page.get_by_role("button", name="Definitions").tap()
    expect(definition).to_be_visible()
