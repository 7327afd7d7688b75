"""Links between any variables, in a study folder."""

import pytest
from django.core.management import CommandError

from elicitation.files.folder import StudyFolder
from structure.files.study import read_structure
from tests.folders import folder_of
from tests.structure.test_consensus_command import consensus

VARIABLES = "variable,category\nA,risk\nB,risk\nC,judgement\nD,sign"


def ratings(*rounds):
    """Each round gives, by a link's two letters, a digit or "r" for each person."""
    rows = [
        f"{number},P{person},{cause},{effect},{'Reversed' if score == 'r' else score}"
        for number, scores in enumerate(rounds, 1)
        for (cause, effect), given in scores.items()
        for person, score in enumerate(given)
    ]
    return "\n".join(["round,panellist,cause,effect,score", *rows])


def statuses(folder):
    rows = (line.split(",") for line in consensus(folder, "structure").splitlines()[1:])
    return {row[0] + row[1]: " ".join(row[-2:]) for row in rows}


def test_reversed_counts_as_0_and_over_a_quarter_proposes_the_opposite(tmp_path, capsys):
    folder_of(tmp_path, ratings=ratings({"AB": "r333", "CD": "rr00"}), proposed="cause,effect\nD,A")
    assert consensus(tmp_path, "structure").splitlines()[1:] == [
        "A,B,4,3.0,2.1,1.95,open,yes",
        "C,D,4,0.0,0.0,0.0,fixed,no",
        "D,A,0,,,,open,no",
    ]
    assert "runs this way: D → C." in capsys.readouterr().err


@pytest.mark.parametrize(
    ("scores", "weakest"),
    [
        ({"AB": "333", "BC": "222", "CA": "033"}, ["BC"]),  # By median, though CA scores 1.8.
        ({"AB": "222", "BC": "333", "CA": "223"}, ["CA"]),  # By score.
        ({"AB": "223", "BC": "333", "CA": "122"}, ["CA"]),  # By mean.
        ({"BA": "333", "AB": "333"}, ["AB"]),  # By name.
        # Leaving out BC breaks both cycles, so the still weaker CD stays.
        ({"AB": "333", "BC": "222", "CA": "333", "CD": "122", "DB": "333"}, ["BC"]),
    ],
)
def test_the_weakest_link_of_a_cycle_is_left_out(tmp_path, scores, weakest):
    folder_of(tmp_path, variables=VARIABLES, ratings=ratings(scores))
    assert [link for link, said in statuses(tmp_path).items() if said == "cycle no"] == weakest
    links = read_structure(StudyFolder(tmp_path)).links
    assert {"".join(link) for link in links} == scores.keys() - weakest


def test_a_later_round_can_settle_a_cycle(tmp_path):
    folder_of(tmp_path, ratings=ratings({"AB": "222", "BA": "223"}, {"BA": "333"}))
    assert statuses(tmp_path) == {"AB": "cycle no", "BA": "fixed yes"}


def test_a_proposed_link_must_join_two_variables(tmp_path):
    folder_of(
        tmp_path, variables=VARIABLES, ratings=ratings({"AB": "3"}), proposed="cause,effect\nA,Z"
    )
    with pytest.raises(CommandError, match=r"proposed\.csv, row 2.*Z"):
        consensus(tmp_path, "structure")


def test_a_cycle_through_a_link_that_a_treatment_inherits_is_broken(tmp_path):
    """Treatment T inherits A → U from usual care, U, so T → A closes a cycle."""
    files = {"study": 'usual_care = "U"', "variables": f"{VARIABLES}\nU,treatment\nT,treatment"}
    first = {"AU": "333", "TA": "222", "TU": "333"}
    folder_of(tmp_path, **files, ratings=ratings(first))
    assert statuses(tmp_path) == {"AU": "fixed yes", "TA": "cycle no", "TU": "cycle no"}
    assert read_structure(StudyFolder(tmp_path)).links == (("A", "U"),)
    folder_of(tmp_path, **files, ratings=ratings(first, {"TA": "000"}))
    assert statuses(tmp_path)["TA"] == "fixed no"
