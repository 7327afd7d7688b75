"""Stage 4 and the decision rule in a study folder."""

from collections.abc import Callable
from typing import Any

from bnbuild.handover import current_network
from elicitation.exchange.transfer.base import Record, Rows, Store, Transfer
from elicitation.exchange.transfer.people import OWN_PAGE, Person, labelled
from elicitation.exchange.transfer.records import check_shape
from elicitation.exchange.transfer.rounds import final_rounds, rekeyed, settled_people
from elicitation.files.folder import StudyFolder
from elicitation.models import Round, Study
from elicitation.models.ids import Ids
from validation.files.scenarios import JUDGEMENTS, SCENARIOS
from validation.models import DecisionRule, Scenario
from validation.scenarios.exchange.importing import typed_scenarios
from validation.scenarios.queries.findings import resolve
from validation.stored import (
    FindingShape,
    RuleVariableShape,
    TargetPayload,
    ValidationContext,
    ValidationSnapshot,
    remapped_key,
)
from variables.stored import variable_key


def _scenario(record: Record, ids: Ids) -> None:
    check_shape(record, findings=list[FindingShape])
    for finding in record["findings"]:
        finding["key"] = variable_key(finding["key"], ids)


def _rule(record: Record, ids: Ids) -> None:
    check_shape(record, variables=dict[str, RuleVariableShape])
    check_shape(record, actions=list[str], cutoffs=list[float])
    record["variables"] = rekeyed(record["variables"], lambda key: variable_key(key, ids))


class ValidationTransfer(Transfer):
    stage, typed_tables = "validation", ("scenarios", "judgements")
    rows = (
        Rows(
            Scenario, "title vignette findings version", translate=_scenario, template="scenarios"
        ),
        Rows(DecisionRule, "variables actions cutoffs", translate=_rule),
    )
    stored = (ValidationContext, TargetPayload, ValidationSnapshot)

    def key(self, key: str, ids: Ids) -> str:
        return remapped_key(key, ids)

    def settle(self, round_: Round, people: list[Person]) -> list[Person]:
        """What lies outside someone's expertise is private."""
        for person in people:
            person.said = {OWN_PAGE: {key: v for key, v in person.answers.items() if v}}
        return people

    def tables(self, study: Study) -> dict[str, str]:
        version = current_network(study)
        files: dict[str, str] = {}
        if version and (
            findings := [
                [scenario.title, *finding, scenario.vignette]
                for scenario in study.scenarios.all()
                for finding in resolve(scenario, version)[0].items()
            ]
        ):
            files |= SCENARIOS.write(findings)
        if rows := [row for r in final_rounds(study, self.stage) for row in _judgements(r)]:
            files |= JUDGEMENTS.write(rows)
        return files

    def read(self, folder: StudyFolder) -> list[Callable[[], Store | None]]:
        return [lambda: typed_scenarios(folder)]


def _judgements(round_: Round) -> list[list[Any]]:
    titles = {scenario.key: scenario.title for scenario in ValidationContext.of(round_).scenarios}
    asked = {item.key: TargetPayload.of(item) for item in round_.items.all()}
    people = (
        [
            (titles[asked[key].scenario], asked[key].name, state, percent)
            for key, value in person.answers.items()
            for state, percent in zip(asked[key].states, value, strict=True)
        ]
        for person in settled_people(round_)
    )
    return list(labelled(round_.number, people))
