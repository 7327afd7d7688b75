from collections import Counter
from itertools import product

import pytest

from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder
from elicitation.files.groups import read_groups
from elicitation.maths.groups import may_export, shown_groups


def panel(none=0, **sizes):
    return list(Counter(sizes | {"": none}).elements())


@pytest.mark.parametrize(
    ("people", "shown"),
    [
        (panel(a=3, b=3), ["a", "b"]),
        (panel(a=8, b=2), []),
        (panel(a=8, b=4, c=1), ["a"]),
        (panel(a=8, b=2, c=1), ["a"]),
        (panel(a=4, b=3, none=1), ["a"]),
        (panel(a=4, b=3, none=3), ["a", "b"]),
    ],
)
def test_the_groups_shown(people, shown):
    assert shown_groups(people) == shown


def test_no_group_shown_and_no_remainder_has_one_or_two_answers():
    for a, b, c, none in product(range(5), repeat=4):
        people = panel(a=a, b=b, c=c, none=none)
        sizes = [people.count(name) for name in shown_groups(people)]
        assert not sizes or not {1, 2} & {*sizes, len(people) - sum(sizes)}


def test_an_export_needs_five_of_each():
    assert may_export(panel(a=5, b=5), ["a", "b"])
    assert not may_export(panel(a=9, b=4), ["a", "b"])
    assert not may_export(panel(a=5, b=5, none=1), ["a", "b"])
    assert not may_export(panel(a=9, none=7), ["a", "b", "c"])


def test_the_table_of_groups_ignores_case_and_refuses_two_groups_for_one_person(tmp_path):
    table = tmp_path / "groups.csv"
    table.write_text("Panellist;Group\nP1;GP\nP2; gp.\nP3;\nP1;GP\n")
    assert read_groups(StudyFolder(tmp_path)) == {"p1": "GP", "p2": "GP"}
    table.write_text("panellist,group\nP1,GP\nP1,Nurse\n")
    with pytest.raises(InputError, match="row 3: P1 is in both “GP” and “Nurse”"):
        read_groups(StudyFolder(tmp_path))
