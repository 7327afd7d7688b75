import pytest

from elicitation.errors import InputError
from tests.folders import folder_of
from variables.files.definitions import read_definitions, read_starting_variables, variables_table
from variables.files.rankings import read_rankings
from variables.maths.consensus import Placement
from variables.maths.definitions import Category, Definition, Kind


def table(text):
    return variables_table(("variables.csv", text.encode()))


def test_every_column_reaches_the_definition():
    text = (
        "Variable;Category;Kind;States;Normal;Question;Unit;Model;Serious;Cut points;Phrases\n"
        "CRP;Sign or symptom;Ranked;None | High;high;Today?;mg/L;WMean;Yes;0|7,5|200;are well|ail"
    )
    described = ("Today?", "mg/L", "wmean", True, (0, 7.5, 200), ("are well", "ail"))
    expected = Definition("CRP", Category.SIGN, Kind.RANKED, ("None", "High"), 1, *described)
    assert read_definitions(table(text)) == (expected,)


def test_starting_variables_need_only_a_name_but_a_network_needs_categories():
    (age,) = read_starting_variables(table("variable\nAge"))
    assert (age.definition.name, age.definition.states, age.category) == (
        "Age",
        ("no", "yes"),
        None,
    )
    with pytest.raises(InputError, match="row 2: “category” is blank"):
        read_definitions(table("variable,category\nAge,"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("AGE,risk", "already in row 2"),
        ("X,cause", "“category” must be one of"),
        ("X,risk,ordinal", "“kind” must be one of"),
        ("X,risk,ranked", "needs its states"),
        ("X,risk,binary,a|b|c", "2 states, not 3"),
        ("X,risk,labelled,a", "2 to 50 states, not 1"),
        ("X,risk,labelled,a|b|A", "more than once"),
        ("X,risk,labelled,a||b", "State 2 is blank"),
        ("X,treatment,ranked,a|b|c", "treatment must be binary"),
        ("X,risk,,,maybe", "no state called “maybe”"),
        ("X,risk,,,,wmin", "only for ranked"),
        ("X,risk,,,,neural", "model must be blank or"),
        ("X,risk,ranked,a|b,,,0|1", "need 3 cut-points"),
        ("X,risk,ranked,a|b,,,0|5|5", "larger than the one before"),
        ("X,risk,binary,,,,0|1|2", "Only a ranked"),
        ("X,risk,,,,,,smoke", "one phrase for each"),
        ("X" * 201 + ",risk", "longer than 200"),
    ],
)
def test_a_bad_definition_names_its_row_and_cause(row, message):
    header = "variable,category,kind,states,normal,model,cut_points,phrases"
    with pytest.raises(InputError, match=f"variables.csv, row 3: .*{message}"):
        read_definitions(table(f"{header}\nAge,risk\n{row}"))


RANKINGS = "panellist,variable,category,position\nP1,Age,risk,1\n"


def test_a_repeated_row_counts_once(tmp_path):
    folder = folder_of(tmp_path, rankings=RANKINGS + "p1,age,Risk,1.0")
    assert read_rankings(folder, ()) == [Placement("p1", "Age", Category.RISK, 1, round=1)]


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("P1,Age,sign,1", "two places.*row 2"),
        ("P1,Sex,risk,1", "two variables at position 1.*row 2"),
        ("P1,Agee,risk,2", "Did you mean “Age”"),
        ("P1,Sex,risk,", "“position” is blank"),
        ("P1,Sex,risk,1.5", "whole number"),
    ],
)
def test_a_bad_ranking_names_its_row_and_cause(tmp_path, row, message):
    variables = [Definition(name, Category.RISK) for name in ("Age", "Sex")]
    with pytest.raises(InputError, match=f"rankings.csv, row 3: .*{message}"):
        read_rankings(folder_of(tmp_path, rankings=RANKINGS + row), variables)
