"""A saved case under the version that it was saved from, and under the current one."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.utils.translation import gettext as _

from bnbuild.handover import NetworkVersion, current_network
from bnbuild.maths.inference import Engine, query
from bnbuild.maths.prevalence import Prevalences, with_prevalence
from elicitation.errors import InputError
from elicitation.maths.names import name_key
from elicitation.models import Study
from validation.drivers.queries import Tracer
from validation.files.saved_case import SavedCase
from validation.maths.targets import targets_of
from validation.publishing.queries import link_of
from validation.scenarios.queries.findings import counterparts, variable_key
from validation.stored import WordedDriver

ROUNDING = 0.006  # The most by which a figure in the file may differ from its version's.
MOST_NAMED = 5
Pair = tuple[str, str]  # A variable and one of its states.


@dataclass(frozen=True)
class Result:
    """Figures are percentages."""

    variable: str
    state: str
    saved: float | None  # None where the earlier version lacks it.
    current: float
    expected: float | None


@dataclass(frozen=True)
class OpenedCase:
    """All in the current version's words."""

    saved_from: NetworkVersion | None  # None if the calculator was not published on the site.
    current: NetworkVersion
    findings: dict[str, str]
    lost: list[str]  # Findings that the current version lacks.
    prevalences: Prevalences
    results: list[Result]
    doubted: Result | None
    note: str
    is_altered: bool  # The file's figures are not those that its version gives.

    @property
    def likeliest(self) -> Result:
        """Of the first category of results, which is the conditions if there are any."""
        network = self.current.network
        category = network[self.results[0].variable].category
        alike = (each for each in self.results if network[each.variable].category == category)
        return max(alike, key=lambda each: each.current)

    def drivers(self, result: Result, *, too_low: bool) -> list[WordedDriver]:
        tracer = Tracer(self.current, self.prevalences)
        return tracer.drivers(self.findings, result.variable, result.state, too_low=too_low)


def seems_too_low(result: Result) -> bool:
    """With no expected figure, a result that looks wrong is taken to be too near its extreme."""
    return result.current < (50 if result.expected is None else result.expected)


def open_case(study: Study, case: SavedCase) -> OpenedCase:
    """Nothing is stored."""
    if (current := current_network(study)) is None:
        raise InputError(_("This study has no network to open the case in."))
    then, prevalences = _origin(study, case)
    saved, is_altered = _by_pair(case.probabilities), False
    if then:
        _refuse_unknown(then, [*case.findings.items(), *prevalences])
        shown, saved = saved, _posteriors(then, case.findings, prevalences)
        is_altered = any(abs(saved.get(pair, p) - p) > ROUNDING for pair, p in shown.items())
    today = _renamed(then or current, current)
    findings = dict(today[pair] for pair in case.findings.items() if pair in today)
    if not findings:
        text = _("Version %(number)s of the network has none of this case's findings.")
        raise InputError(text % {"number": current.number})
    local = {today[pair]: share for pair, share in prevalences.items() if pair in today}
    now = _posteriors(current, findings, local)
    before = {today[pair]: 100 * share for pair, share in saved.items() if pair in today}
    wrong = today.get((case.wrong.variable, case.wrong.state)) if case.wrong else None
    expected = case.wrong.expected if case.wrong else None
    pairs = [(t.name, state) for t in targets_of(current.network) for state in t.states]
    results = {
        pair: Result(
            *pair,
            saved=before.get(pair),
            current=100 * now[pair],
            expected=100 * expected if pair == wrong and expected is not None else None,
        )
        for pair in (*pairs, wrong)
        if pair and pair in now
    }
    if not results:
        raise InputError(_("This case's findings leave nothing for the network to work out."))
    return OpenedCase(
        saved_from=then,
        current=current,
        findings=findings,
        lost=[": ".join(pair) for pair in case.findings.items() if pair not in today],
        prevalences=local,
        results=list(results.values()),
        doubted=results.get(wrong) if wrong else None,
        note=case.note,
        is_altered=is_altered,
    )


def _origin(study: Study, case: SavedCase) -> tuple[NetworkVersion | None, Prevalences]:
    """The version and the local prevalences. A publication is known whatever the study's title."""
    if case.publication and (link := link_of(study, case.publication)):
        return link.publication.version, link.shares
    if name_key(case.study) != name_key(study.title):
        text = _("This case is from another study, “%(title)s”. Open it there.")
        raise InputError(text % {"title": case.study})
    if case.publication:
        raise InputError(_("This case is from a calculator that this study did not publish."))
    return None, _by_pair(case.prevalences)


def _by_pair(shares: Mapping[str, Mapping[str, float]]) -> dict[Pair, float]:
    return {(name, state): share for name, own in shares.items() for state, share in own.items()}


def _refuse_unknown(version: NetworkVersion, pairs: list[Pair]) -> None:
    known = {(node.name, state) for node in version.network.nodes for state in node.states}
    text = _("The saved case is damaged: version %(number)s has no “%(finding)s”.")
    if unknown := [": ".join(pair) for pair in pairs if pair not in known][:MOST_NAMED]:
        raise InputError(*(text % {"number": version.number, "finding": f} for f in unknown))


def _posteriors(
    version: NetworkVersion, findings: Mapping[str, str], prevalences: Prevalences
) -> dict[Pair, float]:
    return _by_pair(query(Engine(with_prevalence(version.network, prevalences)), findings))


def _renamed(then: NetworkVersion, now: NetworkVersion) -> dict[Pair, Pair]:
    """A variable of a network from a file is known by its name, and any other by its key."""
    names, pairs = counterparts(then, now), dict[Pair, Pair]()
    for node in then.network.nodes:
        if name := names.get(node.name):
            states = list(zip(node.states, now.network[name].states, strict=True))
        elif (name := node.name) in now.network.names and not all(
            "." in variable_key(version, name) for version in (then, now)
        ):
            states = [(state, state) for state in node.states if state in now.network[name].states]
        else:
            continue
        pairs |= {(node.name, old): (name, new) for old, new in states}
    return pairs
