"""The method's thresholds. A round freezes a copy when it opens."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any, Self

from elicitation.errors import InputError

# What a study calls things, as study.toml, the API and the settings page name them.
OWN_WORDS = ("cases", "experts", "usual_care")


def _setting(default: Any, label: str, low: float = 0, high: float = math.inf) -> Any:
    return field(default=default, metadata={"label": label, "low": low, "high": high})


@dataclass(frozen=True)
class MethodSettings:
    quorum: int = _setting(3, "Answers needed before an item can be agreed", 1, 1000)
    agreement_percent: float = _setting(
        80.0, "A variable is agreed when more than this percentage choose one list", 50, 99
    )
    contested_percent: float = _setting(
        50.0, "Otherwise it is contested when more than this percentage place it at all", 0, 99
    )
    max_variables: int = _setting(50, "Variables that go forward, besides treatments", 1, 1000)
    fixed_ipr: float = _setting(1.0, "A link's score is fixed when its IPR is at most", 0, 3)
    keep_median: float = _setting(2.0, "A link is kept when its median is at least", 0.5, 3)
    max_parents: int = _setting(8, "Most links into one variable", 1, 12)
    carry_absentees: bool = _setting(False, "Count absentees' earlier scores in later rounds")
    probability_quorum: int = _setting(2, "People needed for each variable in stage 3", 1, 1000)
    minutes_each: int = _setting(30, "Minutes of probability questions for each panellist", 1, 600)
    outlier_min_answers: int = _setting(5, "Answers needed before outliers are dropped", 3, 1000)
    outlier_fence: float = _setting(1.5, "An outlier lies this many spreads past a quartile", 0, 10)
    outlier_floor_log_odds: float = _setting(0.5, "Smallest such spread, in log-odds", 0.01, 10)
    outlier_floor_points: float = _setting(5.0, "Smallest such spread, in scale points", 0.1, 100)
    correct_bias: bool = _setting(
        True, "Take out the bias that published figures show in the panel"
    )
    flat_percent: float = _setting(2.0, "Flat percentage mixed into rows from ranges", 0, 50)
    pass_mark: float = _setting(
        15.0, "Validation passes when the mean difference, in points, is at most", 0, 100
    )
    pass_baseline_percent: float = _setting(
        75.0, "And on targets, at most this percentage of the difference with no findings", 1, 99
    )
    appropriate_median: float = _setting(
        6.5, "A statement rated 1–9 is appropriate when its median is at least", 5, 9
    )
    inappropriate_median: float = _setting(
        3.5, "It is inappropriate when its median is under", 1, 5
    )
    statement_percent: float = _setting(
        75.0, "On other scales, a statement is agreed when this percentage choose one end", 51, 100
    )
    statement_band: int = _setting(
        0, "Scores that make up each end (0 for all on that side of the middle)", 0, 5
    )
    statement_counts_unsure: bool = _setting(
        True, "In a file of ratings, those percentages include “don't know”"
    )
    statement_scale_low: int = _setting(1, "Lowest score in a file of statement ratings", 0, 1)
    statement_scale_high: int = _setting(0, "Highest such score (0 to tell from the file)", 0, 10)

    def __post_init__(self) -> None:
        problems = [
            problem
            for setting in fields(self)
            if (problem := _problem(setting, getattr(self, setting.name)))
        ]
        if problems:
            raise InputError(*problems)

    @classmethod
    def from_mapping(cls, values: Mapping[str, Any]) -> Self:
        known = {setting.name for setting in fields(cls)}
        if unknown := sorted(set(values) - known):
            raise InputError(*(f"There is no setting called “{name}”." for name in unknown))
        return cls(**values)


def _problem(setting: Any, value: object) -> str | None:
    if setting.type is bool:
        return None if isinstance(value, bool) else f"{setting.name} must be true or false."
    low, high = setting.metadata["low"], setting.metadata["high"]
    whole = setting.type is int
    is_number = isinstance(value, int if whole else int | float) and not isinstance(value, bool)
    if is_number and low <= value <= high:
        return None
    kind = "a whole number" if whole else "a number"
    return f"{setting.name} must be {kind} from {low:g} to {high:g}, not {value!r}."
