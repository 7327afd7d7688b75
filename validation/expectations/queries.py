"""A study's expectations in one version's words, and how many that version meets."""

from dataclasses import dataclass, replace

from bnbuild.handover import NetworkVersion
from bnbuild.maths.inference import Engine
from bnbuild.wording import state_words
from validation.maths.expectations import Check, Claim, check
from validation.models import Expectation
from validation.scenarios.queries.findings import resolve_among

MOST_EARLIER = 5  # Versions shown beside one. Each older one has a page of its own.


@dataclass(frozen=True)
class Tally:
    met: int
    total: int

    def __str__(self) -> str:
        return f"{self.met} of {self.total} met"


def claim_in(row: Expectation, version: NetworkVersion) -> tuple[Claim, list[str]]:
    """With a problem for each variable that the version lacks, which keeps its stored words."""
    parts, problems = [], []
    for stored in (*row.findings, row.target):
        found, lost = resolve_among([stored], version, version.network.nodes)
        parts.append(found.popitem() if found else (stored["variable"], stored["state"]))
        problems += lost
    *findings, (name, state) = parts
    claim = Claim(dict(findings), name, state, row.at_least, row.at_most, row.title, row.citation)
    if not problems:
        claim = replace(claim, state_words=state_words(version.network[name], state))
    return claim, problems


def usable_claims(version: NetworkVersion) -> list[Claim]:
    """Those whose variables the version has."""
    resolved = (claim_in(row, version) for row in version.study.expectations.all())
    return [claim for claim, problems in resolved if not problems]


def checks_of(version: NetworkVersion, *only: Expectation) -> dict[Expectation, Check]:
    """Those named or else all, on the version's own tables, without local prevalences."""
    if not (rows := only or list(version.study.expectations.all())):
        return {}
    engine, checks = Engine(version.network), {}
    for row in rows:
        claim, problems = claim_in(row, version)
        checks[row] = Check(claim, problems=problems) if problems else check(engine, claim)
    return checks


def earlier_checks(version: NetworkVersion) -> dict[NetworkVersion, dict[Expectation, Check]]:
    """The latest first."""
    versions = version.study.networks.only("study", "number", "variable_keys", "data")
    earlier = versions.filter(number__lt=version.number).reverse()[:MOST_EARLIER]
    return {other: checks_of(other) for other in earlier}


def tally(checks: dict[Expectation, Check]) -> Tally:
    return Tally(sum(each.met for each in checks.values()), len(checks))


def expectations_met(version: NetworkVersion) -> Tally:
    """One that the version cannot check counts in the total, and is not met."""
    return tally(checks_of(version))
