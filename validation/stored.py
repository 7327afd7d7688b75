"""The JSON that stage 4's rounds and items keep."""

from dataclasses import dataclass, replace
from typing import Self, TypedDict

from django.db.models import Q

from elicitation.models.ids import Ids
from elicitation.stored import Context, Payload, Snapshot, Stored
from validation.maths.comparison import Leaders, Overall, VariableComparison
from validation.maths.passing import Thresholds
from validation.models import Scenario
from variables.stored import variable_key


def remapped_key(item_key: str, ids: Ids) -> str:
    scenario, variable = item_key.split(":")
    return f"{ids.key(Scenario, scenario)}:{variable_key(variable, ids)}"


class FindingShape(Stored, frozen=True):
    key: str
    index: int
    variable: str
    state: str


class RuleVariableShape(Stored, frozen=True):
    name: str
    values: list[float | None]
    thresholds: list[float | None]
    prevalences: list[float | None]
    flag_actions: tuple[str, ...] = ()


class TargetPayload(Payload, frozen=True):
    """A `Target`, in the scenario that has this key."""

    scenario: str
    question: str
    name: str
    category: str
    states: tuple[str, ...]
    present: tuple[str, ...]

    def remapped(self, ids: Ids) -> Self:
        return self.replace(scenario=ids.key(Scenario, self.scenario))


class AskedScenario(Stored, frozen=True):
    key: str
    title: str
    vignette: str
    findings: list[tuple[str, str]]  # PostgreSQL would not keep the order of an object's keys.

    def remapped(self, ids: Ids) -> Self:
        return self.replace(key=ids.key(Scenario, self.key))


class Audience(Context, frozen=True):
    """The part of the context that the team chooses while the round is a draft."""

    validators_only: bool
    left_out: list[str]  # The factors and treatments that nobody is asked about.


class ValidationContext(Audience, frozen=True):
    network: int  # The version's number.
    scenarios: list[AskedScenario]
    improvement: str
    thresholds: Thresholds | None = None  # Of the flags. A round opened by 0.1.0 lacks them.

    def remapped(self, ids: Ids) -> Self:
        return self.replace(scenarios=[scenario.remapped(ids) for scenario in self.scenarios])


@dataclass(frozen=True)
class ItemComparison(VariableComparison):
    key: str

    def without_key(self) -> VariableComparison:
        return VariableComparison(
            **{name: value for name, value in vars(self).items() if name != "key"}
        )


class CategoryResult(Stored, frozen=True):
    variables: list[ItemComparison]
    leaders: Leaders | None

    def remapped(self, ids: Ids) -> Self:
        variables = [replace(each, key=remapped_key(each.key, ids)) for each in self.variables]
        return self.replace(variables=variables)


class ScenarioResult(AskedScenario, frozen=True):
    judgement: CategoryResult
    treatment: CategoryResult

    @property
    def variables(self) -> list[ItemComparison]:
        return self.judgement.variables + self.treatment.variables

    def remapped(self, ids: Ids) -> Self:
        judgement, treatment = self.judgement.remapped(ids), self.treatment.remapped(ids)
        return super().remapped(ids).replace(judgement=judgement, treatment=treatment)


class WordedDriver(Stored, frozen=True):
    key: str | None  # Of the stage 3 question, if it can be sent back.
    label: str
    state: str
    percent: float
    points: float
    higher: bool  # Whether raising it would close the gap.
    kept: bool = False  # Its table does not come from the panel.
    place: int | None = None  # Of its variable, in the version's order.
    published: bool = False  # A published figure stands in for the panel's answer.


class Disagreement(Stored, frozen=True):
    scenario: str
    variable: str
    state: str
    network: float
    median: float
    difference: float
    drivers: list[WordedDriver]

    def remapped(self, ids: Ids) -> Self:
        drivers = [d.replace(key=ids.hashed.get(d.key or "")) for d in self.drivers]
        return self.replace(drivers=drivers)


class Independence(TypedDict, total=False):
    """It is empty where nobody's role can be looked up."""

    people: int
    independent: int | None


class ValidationSnapshot(Snapshot, frozen=True):
    fewest: int
    overall: Overall
    scenarios: list[ScenarioResult]
    independence: Independence
    disagreements: list[Disagreement]
    present: dict[str, tuple[str, ...]] | None = None  # A snapshot from 0.1.0 lacks it.
    priors: dict[str, dict[str, float]] | None = None  # With no findings. It lacks these too.

    def remapped(self, ids: Ids) -> Self:
        return self.replace(
            scenarios=[scenario.remapped(ids) for scenario in self.scenarios],
            disagreements=[found.remapped(ids) for found in self.disagreements],
        )


# These select the rounds whose context holds an `Audience`, and a whole `ValidationContext`.
HAS_AUDIENCE = Q(context__has_key="validators_only")
HAS_SCENARIOS = Q(context__has_key="scenarios")
