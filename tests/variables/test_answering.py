import csv
import io
import uuid

import pytest

from elicitation.errors import InputError
from elicitation.rounds.actions.answering import SaveResult, sheet_for
from elicitation.rounds.feedback import earlier_for
from elicitation.rounds.stage import stage_of
from elicitation.rounds.views.own_data import answers_csv
from tests.cast import finalised, opened
from tests.variables.steps import answers_for, listed

JUNK = [None, True, 7, 1e999, "", "\0", [[]], ["nobody"], {}, {"category": []}]
JUNK += [{"category": "risk", "name": name} for name in (" ", 3, "a\0", "\ud800", "x" * 201)]


def test_an_answer_of_the_wrong_shape_is_refused(study, rows, panel):
    round_, age = opened(study, "variables"), rows["Age"].key
    sent = [(key, value) for key in (age, "order:risk", "new:a") for value in JUNK]
    sent.append(("order:risk", [age, age]))
    receipts = panel[0].send(round_, *(panel[0].revision(*each) for each in sent))
    assert {receipt.fate for receipt in receipts} == {SaveResult.REFUSED}


def test_an_order_that_lacks_a_placed_variable_is_a_named_missing_answer(study, rows, panel):
    round_ = opened(study, "variables")
    panel[0].answer(round_, answers_for(round_, {"risk": ["Age", "Trauma"]}), submits=False)
    with pytest.raises(InputError, match=r"^Risk factors: Confirm the order of this list$"):
        panel[0].answer(round_, {rows["Mood"].key: "risk"})
    panel[0].answer(round_, {rows["Mood"].key: "sign"})
    assert "1. Age<br>2. Trauma" in panel[0].get("check", round_.pk).text


def test_each_person_starts_from_an_order_of_their_own(study, researcher, panel):
    listed(study, researcher, *"abcdefghijkl")
    round_ = opened(study, "variables")
    one, again, two = (stage_of(round_).items_for(round_, uuid.UUID(int=n)) for n in (1, 1, 2))
    assert one == again != two


def test_the_download_and_the_next_round_give_what_they_last_said_in_words(study, rows, panel):
    round_, visitor = opened(study, "variables"), panel[0].visitor
    for clinician in panel:
        clinician.answer(round_, answers_for(round_, {"risk": ["Age", "Trauma", "Sleep"]}))
    panel[0].answer(round_, {rows["Age"].key: "out"})
    said = {row[2]: row[3] for row in csv.reader(io.StringIO(answers_csv(visitor)))}
    assert [said[question] for question in ("Age", "Risk factors", "Your suggestion")] == [
        "Left out",
        "1. Trauma\n2. Sleep",
        "Sleep; Risk factor",
    ]
    finalised(round_, release=True)
    study.variables.filter(standing="suggested").update(standing="declined")
    earlier = earlier_for(visitor, sheet_for(visitor, opened(study, "variables")))
    assert earlier["order:risk"]["own"] == "1. Trauma\n2. Sleep"
