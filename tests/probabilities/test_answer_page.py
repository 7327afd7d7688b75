from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from elicitation.rounds.actions.answering import sheet_for
from elicitation.rounds.stage import stage_of
from probabilities.maths.answers import read_value
from probabilities.models import Training
from probabilities.queries.items import definition_in
from tests.browsing import as_clinician, expect_accessible, expect_saved
from tests.cast import Clinician, finalised, opened
from tests.probabilities.steps import NEVER, OUTSIDE, answer_questions, give, shown
from tests.probabilities.studies import answer_all, confirm_structure, keys, percent

REFERENCE = "Sciatica (reference group)"


class Sitting:
    def __init__(self, study, server, page):
        self.clinician = Clinician(study)
        Training.objects.create(panellist=self.clinician.visitor.panellist, done=5)
        study.improvement = "a third less pain after 3 months"
        study.save()
        confirm_structure(study)
        self.round = opened(study, "probabilities")
        self.url = server.url + stage_of(self.round).url("answer", self.round)
        self.page = as_clinician(page, server, self.clinician)

    def open(self, label):
        key = keys(self.round)[label]
        self.page.goto(f"{self.url}#{key}")
        expect(self.page.locator("#question")).to_have_attribute("data-key", key)
        return self.page

    def stored(self, label):
        self.page.wait_for_function("() => !Object.keys(localStorage).join().includes('outbox')")
        return sheet_for(self.clinician.visitor, self.round).value(keys(self.round)[label])


@pytest.fixture
def sitting(live_server, study, new_page):
    return Sitting(study, live_server, new_page(phone=True))


def test_a_clinician_answers_every_kind_of_question_on_a_phone(sitting):
    def choose(question):
        assert sitting.page.evaluate("document.documentElement.scrollWidth") <= 360
        answers = {"Age": (45, 30, 62), "Job": [50, 30, 20], "Pain": OUTSIDE, "Exercise": NEVER}
        return answers.get(question.variable, 30 if question.changed == ("are over 60",) else 5)

    sitting.page.goto(sitting.url)
    answer_questions(sitting.page, choose)
    assert sitting.stored("Age") == {"range": [45, 30, 62]}
    assert sitting.stored("Sciatica (Age: over 60)") == {"shares": [70, 30]}
    assert sitting.stored("Exercise (Sciatica: yes)") == {"never": True}


def test_shares_that_total_80_are_not_stored_until_they_are_put_right(sitting):
    page = sitting.open("Job")
    give(page, [40, 20, 20])
    page.get_by_role("button", name="Next").tap()
    expect(page.locator("#problem")).to_contain_text("These total 80")
    expect(page.get_by_label("<b>none</b>", exact=True)).to_have_value("20")
    assert sitting.stored("Job") is None
    page.get_by_role("button", name="Scale them to total 100").tap()
    assert sitting.stored("Job") == {"shares": [50, 25, 25]}


def test_the_scale_reaches_1_in_100000_at_both_ends(sitting):
    page = sitting.open(REFERENCE)
    for end, shares in ((0, [99.999, 0.001]), (100, [0.001, 99.999])):
        give(page, end)
        assert sitting.stored(REFERENCE) == {"shares": [100 - end, end]}
        page.get_by_role("textbox", name="1 in how many").press_sequentially("100000\n")
        assert sitting.stored(REFERENCE) == {"shares": shares}
    page.reload()
    expect(page.get_by_role("textbox", name="1 in how many")).to_have_value("100000")


def test_a_rare_share_is_kept_exactly_and_leaves_the_total_alone(sitting):
    page = sitting.open("Job")
    give(page, [0, 45, 55])
    rare = page.get_by_role("textbox", name="1 in how many")
    rare.press_sequentially("20,000\n")  # On the way it is 1 in 2, which would leave no room.
    assert sitting.stored("Job") == {"shares": [0.005, 45, 54.995]}
    give(page, [0, 60, 40])
    rare.press_sequentially("75000\n")
    exact = {"shares": [0.0013333333, 59.9986666667, 40]}
    assert sitting.stored("Job") == exact
    rare.press_sequentially("0\n")
    page.reload()
    expect(rare).to_have_value("750000")
    expect(page.locator("#problem")).to_contain_text("stands: desk, 1 in 75,000;")
    assert sitting.stored("Job") == exact


def test_the_preview_is_the_distribution_that_is_stored(sitting):
    pain = "Pain (Sciatica: yes)"
    cases = [
        (pain, (100, 60, 100)),
        (pain, (0, 5, 74)),
        (pain, (40, 10, 85)),
        (pain, (0, 0, 80)),
        ("Age", (18, 18, 18)),
    ]
    for label, figures in [*cases, ("Age", (55, 35, 75))]:
        page = sitting.open(label)
        give(page, figures)
        assert sitting.stored(label) == {"range": list(figures)}
        variable = definition_in(sitting.round, sitting.round.items.get(label=label))
        stored = read_value(variable, sitting.stored(label)).as_shares(3).proportions
        bars = page.locator(".preview progress").evaluate_all("all => all.map(p => p.position)")
        assert bars == pytest.approx(stored, abs=1e-6)


def test_a_wide_range_is_saved_and_a_wrong_one_does_not_block_back(sitting):
    page = sitting.open("Pain (Sciatica: yes)")
    give(page, (50, 10, 80))
    give(page, (50, 10, 8))
    expect(page.locator("#problem")).to_contain_text("The range starts above where it ends")
    key = page.locator("#question").get_attribute("data-key")
    page.get_by_role("button", name="Back").tap()
    expect(page.locator("#question")).not_to_have_attribute("data-key", key)
    assert sitting.stored("Pain (Sciatica: yes)") == {"range": [50, 10, 80]}
    page.locator("#unfinished").tap()
    expect(page.get_by_label("High end")).to_have_value("8")
    give(page, [30, 40, 30])
    assert sitting.stored("Pain (Sciatica: yes)") == {"shares": [30, 40, 30]}


def test_a_treatment_is_asked_beside_usual_care_for_the_same_patients(sitting):
    give(sitting.open("Usual care (reference group)"), 70)
    give(sitting.open("Usual care (Sciatica: yes)"), 40)
    page = sitting.open("Exercise (Sciatica: yes)")
    expect(page.locator("#usual")).to_contain_text("you said that 40 ")
    expect(page.locator("#ask")).to_contain_text("a third less pain after 3 months")


def test_coming_back_opens_the_question_where_they_stopped(sitting):
    give(sitting.open("Age"), OUTSIDE)
    expect_saved(sitting.page)
    sitting.open("Pain (Sciatica: yes)")
    sitting.page.goto(sitting.url)
    assert shown(sitting.page).variable == "Pain"


def test_a_number_still_being_typed_is_saved_to_its_own_question_on_next(sitting):
    page = sitting.open(REFERENCE)
    page.get_by_label("Patients out of 100", exact=True).press_sequentially("12")
    page.get_by_role("button", name="Next").tap()
    assert sitting.stored(REFERENCE) == {"shares": [88, 12]}
    assert sitting.stored("Sciatica (Age: over 60)") is None


def test_a_further_round_recalls_usual_care_from_the_round_before(sitting, study, live_server):
    given = {"Usual care (Sciatica: yes)": percent(35), "Exercise (Sciatica: yes)": None}
    answer_all(sitting.round, sitting.clinician, **given)
    finalised(sitting.round)
    second = opened(study, "probabilities")
    sitting.page.goto(live_server.url + stage_of(second).url("answer", second))
    expect(sitting.page.locator("#position")).to_have_text("Question 1 of 1")
    expect(sitting.page.locator("#usual")).to_contain_text("you said that 35 ")


def test_half_given_shares_outlive_a_reload_and_leave_the_saved_answer(sitting):
    page = sitting.open("Job")
    give(page, [50, 30, 20])
    assert sitting.stored("Job") == {"shares": [50, 30, 20]}
    other = page.context.new_page()
    other.goto(page.url)
    page.get_by_label("desk", exact=True).fill("10")
    expect(other.get_by_label("desk", exact=True)).to_have_value("10")
    expect(page.get_by_text("All answers saved")).to_be_hidden()
    page.reload()
    expect(page.get_by_label("desk", exact=True)).to_have_value("10")
    expect(page.locator("#problem")).to_contain_text("Your last saved answer stands")
    assert sitting.stored("Job") == {"shares": [50, 30, 20]}
    expect_accessible(page)
    give(page, [10, 70, 20])
    expect(other.get_by_label("manual", exact=True)).to_have_value("70")
    expect(other.locator("#unfinished")).to_be_hidden()


def test_an_answer_that_looks_reversed_is_saved_and_queried_once(sitting):
    give(sitting.open(REFERENCE), 30)
    page = sitting.open("Sciatica (Age: over 60)")
    expect(page.locator("#usual")).to_contain_text("you said: 30 in 100")
    give(page, 10)
    expect(page.locator(".people i[style*=color]")).to_have_count(10)
    page.get_by_role("button", name="Next").tap()
    expect(page.get_by_text("Is that what you meant?")).to_be_visible()
    assert sitting.stored("Sciatica (Age: over 60)") == {"shares": [90, 10]}
    expect_accessible(page)
    page.get_by_role("button", name="Change it").tap()
    page.get_by_role("button", name="Next").tap()
    assert shown(page).changed != ("are over 60",)


def test_a_typed_comment_returns_beside_their_answer_and_the_spread(sitting, study):
    comment, key = "Depends on <b>age</b>", keys(sitting.round)[REFERENCE]
    answer_all(sitting.round, sitting.clinician, **{REFERENCE: percent(10)})
    page = sitting.open(REFERENCE)
    page.locator("#comment summary").tap()
    with page.expect_response(lambda response: comment in (response.request.post_data or "")):
        page.locator("#comment textarea").fill(comment)
    assert sheet_for(sitting.clinician.visitor, sitting.round).own[key].comment == comment

    for yes in (20, 30):
        answer_all(sitting.round, Clinician(study), **{REFERENCE: percent(yes)})
    finalised(sitting.round, release=True)
    later = opened(study, "probabilities")
    page.goto(urljoin(sitting.url, stage_of(later).item_url(later, key)))
    expect(page.locator("#earlier [data-part=own]")).to_contain_text("10 ")
    expect(page.locator("#earlier [data-part=spread]")).to_contain_text("20 in 100")
    expect(page.locator("#earlier blockquote")).to_have_text(comment)


def test_the_topic_on_screen_goes_when_it_is_ticked_as_outside_their_expertise(sitting):
    give(sitting.open(REFERENCE), 30)
    page = sitting.open("Sciatica (Age: over 60)")
    page.get_by_role("link", name="Leave out topics").tap()
    page.get_by_role("checkbox", name="Sciatica").check()
    page.get_by_role("button", name="Save and continue").tap()
    assert shown(page).variable != "Sciatica"
    labels = [item.label for item in sheet_for(sitting.clinician.visitor, sitting.round).items]
    assert [label for label in labels if label.startswith("Sciatica")] == [REFERENCE]
