import pytest

from elicitation.errors import InputError
from elicitation.maths.names import Names


def test_names_match_whatever_their_case_spacing_or_accent_encoding():
    assert Names(["Sévérité max"])[" SE\u0301VE\u0301RITE\u0301\u00a0 max "] == "Sévérité max"


def test_an_unknown_name_is_offered_the_nearest():
    with pytest.raises(InputError, match=r"“Fractur”\. Did you mean “Fracture”"):
        Names(["Age", "Fracture"])["Fractur"]


def test_nothing_is_offered_when_nothing_is_near():
    assert Names(["yes"], "state").unknown("mild") == "There is no state called “mild”."
