"""Whether a network passes stage 4, and how it does on each condition."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from bnbuild.maths.network import Network
from elicitation.maths.settings import MethodSettings
from elicitation.maths.summaries import exact
from validation.maths.comparison import (
    PLACES,
    PRESENT_ABOVE,
    Overall,
    Roc,
    VariableComparison,
    leaders,
    overall,
    rank_correlation,
    recompared,
    roc,
)
from validation.maths.decision import Flag, Probabilities, default_flags
from validation.maths.targets import Target
from variables.maths.definitions import Category

Compared = dict[str, list[VariableComparison]]  # By scenario title.
# By variable and state, as proportions. A serious condition that has no flag has no states.
Thresholds = dict[str, dict[str, float]]


@dataclass(frozen=True)
class CloseEnough:
    met: bool
    mean_difference: float
    pass_mark: float


@dataclass(frozen=True)
class BeatsBaseline:
    """Over the targets alone. The baseline is the same network with every finding ignored."""

    met: bool
    mean_difference: float | None
    baseline_difference: float | None
    percent_of_baseline: float | None
    at_most_percent: float


@dataclass(frozen=True)
class SeriousCase:
    """A serious condition that the validators think present. Figures are out of 100."""

    scenario: str
    condition: str
    median: float
    network: float
    threshold: float | None  # None where the condition has no flag.
    flagged: bool


@dataclass(frozen=True)
class NoneMissed:
    met: bool
    cases: int
    missed: tuple[SeriousCase, ...]
    untested: tuple[str, ...]  # Serious variables that the validators found in no scenario.


@dataclass(frozen=True)
class Criteria:
    pass_mark: CloseEnough
    beats_baseline: BeatsBaseline
    no_serious_missed: NoneMissed

    @property
    def met(self) -> bool:
        return self.pass_mark.met and self.beats_baseline.met and self.no_serious_missed.met


@dataclass(frozen=True)
class Condition:
    """A target, a treatment, or one state of a lone target whose states are rival diagnoses."""

    name: str
    category: str
    serious: bool
    scenarios: int
    mean_difference: float
    baseline_difference: float
    leading: tuple[int, int]  # Scenarios where both sides put it first, and where validators do.
    rank_correlation: float | None
    roc: Roc


@dataclass(frozen=True)
class Assessment:
    overall: Overall  # Its `passed` is the verdict.
    baseline: Overall
    criteria: Criteria | None  # None where no question has enough answers.
    conditions: tuple[Condition, ...]


def thresholds_of(network: Network, flags: Iterable[Flag] | None = None) -> Thresholds:
    """With no flags given, the default ones. Taking a flag away does not excuse missing it."""
    defaults = default_flags(network)
    found: Thresholds = {flag.variable: {} for flag in defaults}
    for flag in defaults if flags is None else flags:
        found.setdefault(flag.variable, {})[flag.state] = flag.threshold
    return found


def assess(
    compared: Compared,
    targets: Iterable[Target],
    priors: Probabilities,
    thresholds: Thresholds,
    settings: MethodSettings,
) -> Assessment:
    """`priors` are the network's probabilities with no finding entered."""
    named, mark = {target.name: target for target in targets}, settings.pass_mark
    ignoring = {
        title: [recompared(c, named[c.variable], priors[c.variable]) for c in comparisons]
        for title, comparisons in compared.items()
    }
    ours, baseline = (overall(list(side.values()), mark) for side in (compared, ignoring))
    if ours.mean_difference is None:
        return Assessment(ours, baseline, None, ())
    criteria = Criteria(
        CloseEnough(bool(ours.passed), ours.mean_difference, mark),
        _beats_baseline(compared, ignoring, settings.pass_baseline_percent),
        _none_missed(compared, named, thresholds),
    )
    return Assessment(
        replace(ours, passed=criteria.met),
        replace(baseline, passed=False),
        criteria,
        tuple(_conditions(compared, ignoring, thresholds)),
    )


def _mean_difference(comparisons: Iterable[VariableComparison]) -> float | None:
    gaps = [abs(r.validators.difference) for c in comparisons for r in c.rows if r.validators]
    return round(fmean(gaps), PLACES) if gaps else None


def _beats_baseline(compared: Compared, ignoring: Compared, at_most: float) -> BeatsBaseline:
    ours, baseline = (
        _mean_difference(c for cs in side.values() for c in cs if c.category == Category.JUDGEMENT)
        for side in (compared, ignoring)
    )
    if ours is None or not baseline:  # Nothing shows that the findings help.
        return BeatsBaseline(False, ours, baseline, None, at_most)
    percent = round(100 * ours / baseline, PLACES - 3)
    return BeatsBaseline(percent <= at_most, ours, baseline, percent, at_most)


def _none_missed(
    compared: Compared, targets: Mapping[str, Target], thresholds: Thresholds
) -> NoneMissed:
    cases, tested = list[SeriousCase](), set()
    for title, comparisons in compared.items():
        for c in comparisons:
            if c.variable in thresholds and (
                found := _serious_case(title, c, targets[c.variable], thresholds[c.variable])
            ):
                cases.append(found)
                tested.add(c.variable)
    missed = tuple(case for case in cases if not case.flagged)
    return NoneMissed(not missed, len(cases), missed, tuple(sorted(thresholds.keys() - tested)))


def _serious_case(
    title: str, comparison: VariableComparison, target: Target, flags: Mapping[str, float]
) -> SeriousCase | None:
    """A flagged state that the validators think present, or else the condition in any degree."""
    figures = {r.state: (r.validators.median, r.network) for r in comparison.rows if r.validators}
    if comparison.validators_present is None:
        return None
    if len(target.states) == 1:  # Of two states, the one that was not asked has the rest.
        [(median, network)] = figures.values()
        figures = dict.fromkeys(flags, (100 - median, round(100 - network, PLACES))) | figures
    points = {state: float(100 * exact(threshold)) for state, threshold in flags.items()}
    raised = {state for state in flags if figures[state][1] > points[state]}
    for state in flags:
        if figures[state][0] > PRESENT_ABOVE:
            name = target.name if (state,) == target.present else f"{target.name}: {state}"
            return SeriousCase(title, name, *figures[state], points[state], state in raised)
    if comparison.validators_present > PRESENT_ABOVE and set(flags) in (set(), set(target.present)):
        whole = comparison.validators_present, comparison.network_present
        least = min(points.values(), default=None)
        return SeriousCase(title, target.name, *whole, least, bool(raised))
    return None


def _by_condition(comparisons: Sequence[VariableComparison]) -> dict[str, VariableComparison]:
    """Those that have the validators' figures, with a lone target's states each on its own."""
    factors = [c for c in comparisons if c.category == Category.JUDGEMENT]
    found = {}
    for c in comparisons:
        if factors == [c] and len(c.rows) > 2:
            for row in c.rows:
                if row.validators:
                    found[row.state] = replace(
                        c,
                        rows=(row,),
                        network_present=row.network,
                        validators_present=row.validators.median,
                    )
        elif c.validators_present is not None:
            found[c.variable] = c
    return found


def _conditions(
    compared: Compared, ignoring: Compared, thresholds: Thresholds
) -> Iterator[Condition]:
    ours, baseline = defaultdict(list), defaultdict(list)
    led: dict[str, list[bool]] = defaultdict(list)
    for title, comparisons in compared.items():
        for name, comparison in _by_condition(comparisons).items():
            ours[name].append(comparison)
        for name, comparison in _by_condition(ignoring[title]).items():
            baseline[name].append(comparison)
        for kind in (Category.JUDGEMENT, Category.TREATMENT):
            if first := leaders(comparisons, kind):
                for name in first.validators:
                    led[name].append(first.agree and name in first.network)
    for name in sorted(ours, key=lambda name: ours[name][0].category != Category.JUDGEMENT):
        own, variable = ours[name], ours[name][0].variable
        network = [c.network_present for c in own]
        medians = [c.validators_present or 0 for c in own]
        yield Condition(
            name=name,
            category=own[0].category,
            serious=name in (thresholds if name == variable else thresholds.get(variable, ())),
            scenarios=len(own),
            mean_difference=_mean_difference(own) or 0,
            baseline_difference=_mean_difference(baseline[name]) or 0,
            leading=(sum(led[name]), len(led[name])),
            rank_correlation=rank_correlation(network, medians),
            # A round often has one scenario for a condition, so its count is shown beside the area.
            roc=roc(network, [median > PRESENT_ABOVE for median in medians], fewest=1),
        )
