import pytest

from elicitation.errors import InputError
from structure.files.study import read_structure
from tests.folders import folder_of

VARIABLES = (
    "variable,category\nAge,risk\nFracture,judgement\nPain,sign\n"
    "Usual care,treatment\nSurgery,treatment"
)
RATINGS = "panellist,cause,effect,score\nP1,Age,Fracture,3\n"


def structure(path, **tables):
    return read_structure(folder_of(path, variables=VARIABLES, **tables))


def test_ratings_give_the_structure_and_discard_unlinked_variables(tmp_path):
    found = structure(tmp_path, ratings=RATINGS + "P1,fracture,PAIN,1")
    assert found.links == (("Age", "Fracture"),)
    assert set(found.order) == {"Age", "Fracture", "Usual care", "Surgery"}


def test_links_win_over_ratings_and_discard_nothing(tmp_path):
    found = structure(tmp_path, ratings=RATINGS, links="cause,effect\nage,pain\nAge,Pain")
    assert (found.links, len(found.variables)) == ((("Age", "Pain"),), 5)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("Age,Fracture\nAge,Surgery\nFracture,Pain\nPain,Age", "rows 2, 4, 5: .*cycle"),
        ("Age,Usual care\nSurgery,Age", "rows 2, 3: .*cycle"),
        ("Age,age", "row 2: .*itself"),
        ("Age,Fractur", "row 2: .*“Fractur”. Did you mean “Fracture”"),
    ],
)
def test_bad_links_name_their_rows_and_cause(tmp_path, rows, message):
    with pytest.raises(InputError, match=f"links.csv, {message}"):
        structure(tmp_path, links="cause,effect\n" + rows)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("P2,Age,Fracture,7", "from 0 to 3, or “reversed”, not 7"),
        ("P2,Age,Fracture,2.5", "whole number"),
        ("p1,age,Fracture,2", "two scores in round 1.*row 2"),
        ("P2,Sex,Fracture,2", "no variable called “Sex”"),
        (",Age,Fracture,2", "“panellist” is blank"),
    ],
)
def test_a_bad_rating_names_its_row_and_cause(tmp_path, row, message):
    with pytest.raises(InputError, match=f"ratings.csv, row 3: .*{message}"):
        structure(tmp_path, ratings=RATINGS + row)
