"""A cited claim about one probability, and whether a network meets it."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from bnbuild.maths.inference import Engine, query
from elicitation.errors import InputError

MAX_TITLE, MAX_CITATION = 300, 1000


@dataclass(frozen=True)
class Claim:
    """An expectation in one network's words. Its limits are in percent."""

    findings: Mapping[str, str]
    variable: str
    state: str
    at_least: float | None = None
    at_most: float | None = None
    title: str = ""
    citation: str = ""
    state_words: str = field(default="", compare=False)  # Where the state's name would mislead.

    @property
    def name(self) -> str:
        return self.title or self.sentence

    @property
    def limits(self) -> str:
        if self.at_most is None:
            return f"at least {self.at_least:.12g}%"
        if self.at_least is None:
            return f"at most {self.at_most:.12g}%"
        return f"from {self.at_least:.12g}% to {self.at_most:.12g}%"

    @property
    def sentence(self) -> str:
        given = " and ".join(f"“{name}: {state}”" for name, state in self.findings.items())
        chance = f"the chance of “{self.variable}: {self.state_words or self.state}”"
        return f"With {given or 'no findings'}, {chance} should be {self.limits}."

    def problems(self) -> list[str]:
        """What is wrong with it, whatever the network."""
        found = limit_problems(self.at_least, self.at_most)
        if self.variable in self.findings:
            found.append(f"It is about “{self.variable}”, which cannot also be a finding.")
        if len(self.title) > MAX_TITLE:
            found.append(f"Its name may have {MAX_TITLE} characters at most.")
        if len(self.citation) > MAX_CITATION:
            found.append(f"Its citation may have {MAX_CITATION:,} characters at most.")
        return found


def limit_problems(at_least: float | None, at_most: float | None) -> list[str]:
    if not (limits := [limit for limit in (at_least, at_most) if limit is not None]):
        return ["Give a lower limit (at least), an upper limit (at most), or both."]
    if not all(0 <= limit <= 100 for limit in limits):
        return ["A limit must be a percentage, from 0 to 100."]
    if limits != sorted(limits):
        return [f"Nothing is at least {at_least:g}% and at most {at_most:g}%."]
    return []


@dataclass(frozen=True)
class Check:
    """There is either a probability, or the problems that keep the network from giving one."""

    claim: Claim
    probability: float | None = None
    problems: Sequence[str] = ()

    @property
    def percent(self) -> float | None:
        return None if self.probability is None else 100 * self.probability

    @property
    def percent_text(self) -> str:
        """Three figures, or as many as it takes not to round a result over a limit or to 100."""
        if self.percent is None:
            return ""
        edges = self.claim.at_least, self.claim.at_most, 100

        def sides(percent: float | None) -> list[tuple[bool, bool]]:
            return [(_is_under(percent, edge), _is_under(edge, percent)) for edge in edges]

        rounded = (float(f"{self.percent:.{figures}g}") for figures in range(3, 18))
        shown = next(each for each in rounded if sides(each) == sides(self.percent))
        return np.format_float_positional(shown, trim="-")

    @property
    def is_too_low(self) -> bool:
        return _is_under(self.percent, self.claim.at_least)

    @property
    def met(self) -> bool:
        is_too_high = _is_under(self.claim.at_most, self.percent)
        return self.probability is not None and not self.is_too_low and not is_too_high

    @property
    def failed(self) -> bool:
        return self.probability is not None and not self.met

    @property
    def verdict(self) -> str:
        return "Cannot be checked" if self.problems else "Met" if self.met else "Failed"


def _is_under(one: float | None, other: float | None) -> bool:
    """Figures that are equal on paper are equal, whatever floating point says."""
    return one is not None and other is not None and one < other and not math.isclose(one, other)


def check(engine: Engine, claim: Claim) -> Check:
    try:
        posteriors = query(engine, claim.findings, [claim.variable])
    except InputError as error:  # The findings are impossible, or the network is too dense.
        return Check(claim, problems=error.problems)
    return Check(claim, posteriors[claim.variable][claim.state])
