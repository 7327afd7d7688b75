"""Stage 4 and the decision rule in a study folder, including scenarios typed by hand."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from bnbuild.handover import build_version, current_network
from elicitation.errors import InputError
from elicitation.exchange.transfer.base import Record, Rows, Store, Transfer, check_shape
from elicitation.exchange.transfer.people import OWN_PAGE, AnswerSet, TypedPanel, labelled
from elicitation.exchange.transfer.rounds import final_rounds, settled_people, typed_round
from elicitation.files.folder import StudyFolder
from elicitation.files.groups import read_groups
from elicitation.maths.names import Names
from elicitation.models import Round, Study, User
from elicitation.models.ids import Ids
from elicitation.rounds.stage import stages
from structure.files.study import read_structure
from validation.expectations import exchange as expectations
from validation.files.scenarios import (
    JUDGEMENTS,
    SCENARIOS,
    Judged,
    not_asked,
    read_judgements,
    read_scenarios,
)
from validation.models import DecisionRule, Scenario
from validation.publishing import exchange as publishing
from validation.scenarios.actions import add_scenario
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


def typed_scenarios(folder: StudyFolder) -> Store | None:
    """Scenarios are made of a network's findings, so storing them builds one."""
    if not (folder.has("scenarios") or folder.has("judgements")):
        return None
    states = {variable.name: variable.states for variable in read_structure(folder).variables}
    scenarios = read_scenarios(folder, states)
    titles = Names(scenarios, "scenario")
    judged = read_judgements(folder, states, titles) if folder.has("judgements") else {}

    def store(study: Study, by: User) -> None:
        build_version(study, lambda done, total: None)
        problems: list[str] = []
        for title, typed in scenarios.items():
            vignette = typed.vignette or "; ".join(map(": ".join, typed.findings.items()))
            try:
                add_scenario(
                    study=study, title=title, vignette=vignette, findings=typed.findings, by=by
                )
            except InputError as error:
                problems += (f"scenarios, “{title}”: {problem}" for problem in error.problems)
        if problems:
            raise InputError(*problems)
        for number in sorted({key[0] for key in judged}):
            _store_round(
                study,
                {key: v for key, v in judged.items() if key[0] == number},
                TypedPanel(read_groups(folder)),
            )

    return store


def _store_round(study: Study, judged: dict[Judged, dict[str, float]], typed: TypedPanel) -> None:
    plan = stages()["validation"].plan(study)
    titles = {each.key: each.title for each in ValidationContext.read(plan.context).scenarios}
    asked = ((item.key, TargetPayload.of(item)) for item in plan.items)
    items = {(titles[p.scenario], p.name): (key, p.states) for key, p in asked}
    if unasked := sorted({key[2:] for key in judged} - items.keys()):
        raise not_asked(unasked)
    said: dict[str, dict[str, Any]] = defaultdict(dict)
    for (_, who, title, name), percents in judged.items():
        item_key, states = items[title, name]
        said[who][item_key] = [percents[state] for state in states]
    typed_round(
        study,
        "validation",
        items=plan.items,
        context=plan.context,
        people=typed.people(said),
        panel_size=len(said),
    )


def _scenario(record: Record, ids: Ids) -> None:
    check_shape(record, findings=list[FindingShape])
    for finding in record["findings"]:
        finding["key"] = variable_key(finding["key"], ids)


def _rule(record: Record, ids: Ids) -> None:
    check_shape(record, variables=dict[str, RuleVariableShape])
    check_shape(record, actions=list[str], cutoffs=list[float])
    record["variables"] = {variable_key(k, ids): v for k, v in record["variables"].items()}


class ValidationTransfer(Transfer):
    stage, typed_tables = "validation", ("scenarios", "judgements", "expectations")
    rows = (
        Rows(
            Scenario, "title vignette findings version", translate=_scenario, template="scenarios"
        ),
        expectations.ROWS,
        Rows(DecisionRule, "variables actions cutoffs", translate=_rule),
        *publishing.ROWS,
    )
    stored = (ValidationContext, TargetPayload, ValidationSnapshot)

    def key(self, key: str, ids: Ids) -> str:
        return remapped_key(key, ids)

    def settle(self, round_: Round, people: list[AnswerSet]) -> list[AnswerSet]:
        """What lies outside someone's expertise is private."""
        for person in people:
            person.by_ballot = {OWN_PAGE: {key: v for key, v in person.answers.items() if v}}
        return people

    def imported(self, study: Study) -> None:
        publishing.check_imported(study)

    def tables(self, study: Study) -> dict[str, str]:
        version = current_network(study)
        files = expectations.tables(study)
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
        return [lambda: typed_scenarios(folder), lambda: expectations.typed_expectations(folder)]


def _judgements(round_: Round) -> list[list[Any]]:
    titles = {scenario.key: scenario.title for scenario in ValidationContext.of(round_).scenarios}
    asked = {item.key: TargetPayload.of(item) for item in round_.items.all()}
    people = (
        (
            person.group,
            [
                (titles[asked[key].scenario], asked[key].name, state, percent)
                for key, value in person.answers.items()
                for state, percent in zip(asked[key].states, value, strict=True)
            ],
        )
        for person in settled_people(round_)
    )
    return list(labelled(round_, people))
