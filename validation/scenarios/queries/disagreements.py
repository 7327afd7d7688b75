"""Where the network and the validators differ, and the questions behind each difference."""

from collections.abc import Sequence

from bnbuild.handover import NetworkVersion
from bnbuild.maths.inference import Engine, TooDenseError
from probabilities.handover import asked_questions
from probabilities.maths.answers import Question
from probabilities.maths.questions import describe
from probabilities.maths.wording import label
from structure.handover import ChosenStructure, chosen_structure
from validation.maths.comparison import Comparison, disagreement
from validation.maths.drivers import Driver, drivers
from validation.stored import AskedScenario, Disagreement, WordedDriver


class Tracer:
    def __init__(self, version: NetworkVersion) -> None:
        self._engine, chosen = Engine(version.network), chosen_structure(version.study)
        self._structure = chosen.structure if chosen else None
        self._keys: dict[Question, str] = {}
        if chosen and version.elicited.origin == NetworkVersion.Origin.BUILT:
            self._keys = {
                question: key
                for key, question in asked_questions(version.study, chosen).items()
                if _is_unchanged(version, chosen, question.variable)
            }

    def disagreements(
        self, scenario: AskedScenario, comparisons: Sequence[Comparison]
    ) -> list[Disagreement]:
        return [
            Disagreement(
                scenario=scenario.title,
                variable=comparison.variable,
                state=row.state,
                network=row.network,
                median=row.validators.median,
                difference=row.validators.difference,
                drivers=[
                    self._worded(driver, row.validators.difference)
                    for driver in self._drivers(scenario, comparison.variable, row.state)
                ],
            )
            for comparison in comparisons
            if (row := disagreement(comparison)) and row.validators
        ]

    def _drivers(self, scenario: AskedScenario, variable: str, state: str) -> list[Driver]:
        findings, asked = dict(scenario.findings), list(self._keys)
        try:
            return drivers(self._engine, findings, (variable, state), self._structure, asked)
        except TooDenseError:  # The round's verdict does not need them.
            return []

    def _worded(self, driver: Driver, difference: float) -> WordedDriver:
        key, question = self._keys.get(driver.question), driver.question
        return WordedDriver(
            key=key,
            label=label(self._structure, question)
            if key and self._structure
            else describe(question),
            state=driver.state,
            percent=driver.percent,
            points=abs(driver.points),
            higher=driver.points * difference < 0,
        )


def _is_unchanged(version: NetworkVersion, chosen: ChosenStructure, name: str) -> bool:
    """Whether today's questions on this variable are those that its table was built from."""
    parents = chosen.structure.parents(name)
    baseline = chosen.structure.baseline_of(name)
    return (
        all(version.variable_keys.get(n) == chosen.rows[n].states_key for n in (name, *parents))
        and version.network[name].parents == parents
        and (baseline is None or _is_unchanged(version, chosen, baseline))
    )
