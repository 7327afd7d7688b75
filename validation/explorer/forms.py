"""A case as the page posts it, and the list from which findings are entered. None is stored."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.http import QueryDict
from django.utils.translation import gettext as _

from bnbuild.maths.network import Network
from validation.maths.shown import in_category
from validation.maths.targets import targets_of
from variables.maths.definitions import Category

FINDING, SKIP = "finding:", "skip:"


@dataclass(frozen=True)
class Case:
    findings: dict[str, str]
    chosen: list[str]  # The variables to work out, of which some may since have been entered.
    lost: list[str]  # Findings carried from another version, which this one lacks.
    skipped: tuple[str, ...] = ()  # Questions put aside, and not since answered.

    @property
    def targets(self) -> list[str]:
        return [name for name in self.chosen if name not in self.findings]


def read_case(network: Network, posted: QueryDict) -> Case:
    findings, lost = {}, []
    states = {n.name: n.states for n in network.nodes if n.category != Category.TREATMENT}
    for field in posted:
        name, state = field.removeprefix(FINDING), str(posted[field])
        if field.startswith(FINDING) and state:
            if state in states.get(name, ()):
                findings[name] = state
            else:
                lost.append(f"{name}: {state}")
    ticked = posted.getlist("target") if posted else [t.name for t in targets_of(network)]
    picked = [name for name in states if name in ticked]
    skipped = tuple(name for name in states if posted.get(SKIP + name) and name not in findings)
    return Case(findings, in_category(network, Category.JUDGEMENT) or picked, lost, skipped)


@dataclass(frozen=True)
class FindingField:
    name: str
    place: int
    states: tuple[str, ...]
    chosen: str

    @property
    def field(self) -> str:
        return FINDING + self.name

    @property
    def skip_field(self) -> str:
        return SKIP + self.name


def entry_for(network: Network, case: Case, name: str) -> FindingField:
    return FindingField(
        name, network.names.index(name), network[name].states, case.findings.get(name, "")
    )


def entry_groups(
    network: Network, case: Case, own: Mapping[str, str]
) -> list[tuple[str, list[FindingField]]]:
    """`own` is from `role_titles`."""
    titles = {
        Category.RISK: own.get(Category.RISK) or _("Risk factors"),
        Category.SIGN: own.get(Category.SIGN) or _("Signs and symptoms"),
        "": _("Variables"),
        Category.JUDGEMENT: _("Already confirmed or ruled out"),
    }
    names = sorted(network.names, key=str.casefold)
    return [
        (title, [entry_for(network, case, name) for name in members])
        for category, title in titles.items()
        if (members := [name for name in names if network[name].category == category])
    ]
