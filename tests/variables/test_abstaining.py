"""“Outside my expertise” is not a vote against."""

from fractions import Fraction

import pytest

from elicitation.errors import InputError
from elicitation.exchange.transfer.export import export_zip
from elicitation.exchange.transfer.importing import import_study
from elicitation.models import Answer
from elicitation.rounds.stage import stage_of
from tests.cast import Clinician, finalised, opened, owner_of
from tests.elicitation.exchange.test_transfer import consensus, files_in, zipped
from tests.variables.steps import answers_for
from variables.queries.results import results_of

# Age: 4 of 4. Trauma: 2 of 2, which is no quorum. Mood: 3 of 4. Diet: nobody can judge it.
PEOPLE = [
    ({"risk": ["Age", "Trauma", "Mood"]}, ["Diet"]),
    ({"risk": ["Age", "Trauma", "Mood"]}, ["Diet"]),
    ({"risk": ["Age", "Mood"]}, ["Diet", "Trauma"]),
    ({"risk": ["Age"]}, ["Diet", "Trauma"]),
    ({}, ["Diet", "Trauma", "Age", "Mood"]),
]


@pytest.fixture
def round_(study, rows):
    panel = [Clinician(study) for _ in PEOPLE]
    round_ = opened(study, "variables")
    for person, (lists, outside) in zip(panel, PEOPLE, strict=True):
        keys = [rows[name].key for name in outside]
        values = {k: v for k, v in answers_for(round_, lists).items() if k not in keys}
        person.send(
            round_, *(person.revision(k, status=Answer.Status.OUTSIDE_EXPERTISE) for k in keys)
        )
        person.answer(round_, values)
    return finalised(round_, release=True)


def standing(study):
    return {r.variable.name: (r.status, r.figures.share) for r in results_of(study)}


def through_an_export(study, tmp_path):
    exported = export_zip(study)
    imported = import_study(source=("study.zip", exported), by=owner_of(study))
    assert standing(imported) == standing(study)
    assert export_zip(imported) == exported
    rows = consensus(exported, "variables", tmp_path)
    return {row["variable"]: (row["status"], float(row["share"])) for row in rows}


def test_four_of_four_and_an_abstention_is_agreed(study, round_, team_client, tmp_path):
    assert standing(study) == {
        "Age": ("agreed", 1),
        "Trauma": ("contested", None),
        "Mood": ("contested", Fraction(3, 4)),
        "Diet": ("contested", None),
        "Rest": ("dropped", None),
    }
    text = team_client.get(stage_of(round_).url("results", round_)).text
    assert "Risk factor: 4 of 4." in text
    assert (text.count("Not placed"), "2 of 2" in text) == (2, False)  # Mood's one, and Rest.
    assert ",Age,outside,\n" in files_in(export_zip(study))["rankings.csv"].replace("\r", "")
    assert through_an_export(study, tmp_path) == {
        "Age": ("agreed", 1),
        "Trauma": ("contested", 1),
        "Mood": ("contested", 0.75),
    }


def test_a_later_round_says_what_the_panel_chose(round_, rows):
    assert stage_of(round_).spreads(round_)[rows["Mood"].key].text == "Risk factor (3 of 4)"


def test_a_round_made_final_by_the_first_release_keeps_its_shares(study, round_, tmp_path):
    round_.snapshot = {"suggestions": {}}
    round_.save()
    assert standing(study)["Age"] == ("contested", Fraction(4, 5))
    assert through_an_export(study, tmp_path)["Age"] == ("contested", 0.8)


def typed(*last):
    rows = ["panellist,variable,category,position", *(f"P{n},Age,risk,1" for n in range(4)), *last]
    return zipped({"rankings.csv": "\n".join(rows)})


def test_a_typed_folder_can_say_outside(researcher, tmp_path):
    source = typed("P5,Age,Outside,", "P5,Mood,sign,1")
    rows = consensus(source[1], "variables", tmp_path)
    assert [(r["status"], float(r["share"])) for r in rows] == [("agreed", 1), ("dropped", 0.2)]
    assert standing(import_study(source=source, by=researcher))["Age"] == ("agreed", 1)


def test_nobody_both_places_a_variable_and_abstains_on_it(researcher):
    with pytest.raises(InputError, match="row 6: P1 gives “Age” two places"):
        import_study(source=typed("P1,Age,outside,"), by=researcher)
