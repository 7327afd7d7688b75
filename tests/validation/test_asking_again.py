import csv

import pytest

from probabilities.actions.next_round import send_back
from probabilities.exchange.transfer import ProbabilitiesTransfer
from probabilities.queries.answers import answers_for
from structure.handover import chosen_structure
from tests.cast import Clinician, finalised, opened
from tests.validation.studies import confirm_structure


@pytest.mark.parametrize(("absent", "standing"), [(6, [80] * 3), (7, [8] * 7 + [80] * 3)])
def test_absentees_answers_give_way_to_half_as_many_new_ones(study, researcher, absent, standing):
    confirm_structure(study)

    def ask(people, percent):
        round_ = opened(study, "probabilities")
        key = round_.items.get(label="Sciatica").key
        for clinician in people:
            clinician.answer(round_, {key: {"shares": [100 - percent, percent]}}, submits=False)
        finalised(round_, count_unsubmitted=True)
        return key

    key = ask([Clinician(study) for _ in range(absent)], 8)
    send_back(study=study, keys=[key], by=researcher)
    ask([Clinician(study) for _ in range(3)], 80)

    answers = answers_for(study, chosen_structure(study))
    assert sorted(answer.value.to_json()["shares"][1] for answer in answers) == standing
    exported = csv.DictReader(ProbabilitiesTransfer().tables(study)["answers.csv"].splitlines())
    assert sorted(float(row["percent"]) for row in exported if row["state"] == "yes") == standing
