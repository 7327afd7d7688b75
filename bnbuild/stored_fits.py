"""A build's fits and bias, to and from a JSON column."""

from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from bnbuild.maths.fitting.bias import Bias
from bnbuild.maths.fitting.report import Fit
from probabilities.maths.answers import Question


def fits_to_json(fits: Iterable[Fit]) -> list[dict[str, Any]]:
    return [asdict(fit) for fit in fits]


def fits_from_json(stored: Iterable[dict[str, Any]]) -> list[Fit]:
    return [Fit(**fit | _sequences(fit)) for fit in stored]


def bias_from_json(stored: dict[str, Any] | None) -> Bias | None:
    return Bias(**stored) if stored else None


def _sequences(fit: dict[str, Any]) -> dict[str, Any]:
    return {
        "flags": tuple(fit["flags"]),
        "dropped": tuple((_question(question), count) for question, count in fit["dropped"]),
        "camps": tuple(map(_question, fit["camps"])),
        "not_advised": tuple(map(_question, fit["not_advised"])),
        "surprises": tuple(fit["surprises"]),
        "weights": tuple(map(tuple, fit["weights"])),
    }


def _question(stored: dict[str, Any]) -> Question:
    return Question(stored["variable"], tuple((parent, state) for parent, state in stored["given"]))
