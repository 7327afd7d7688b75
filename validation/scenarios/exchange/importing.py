"""Typed scenarios, and the judgements of them."""

from collections import defaultdict
from typing import Any

from bnbuild.handover import build_version
from elicitation.errors import InputError
from elicitation.exchange.transfer.base import Store
from elicitation.exchange.transfer.people import Typed
from elicitation.exchange.transfer.rounds import typed_round
from elicitation.files.folder import StudyFolder
from elicitation.maths.names import Names
from elicitation.models import Study, User
from elicitation.rounds.stage import stages
from structure.files.study import read_structure
from validation.files.scenarios import Judged, read_judgements, read_scenarios
from validation.scenarios.actions import add_scenario
from validation.stored import TargetPayload, ValidationContext


def typed_scenarios(folder: StudyFolder) -> Store | None:
    """Scenarios are made of a network's findings, so storing them builds one."""
    if not (folder.has("scenarios") or folder.has("judgements")):
        return None
    structure = read_structure(folder)
    scenarios = read_scenarios(folder, structure)
    titles = Names(scenarios, "scenario")
    judged = read_judgements(folder, structure, titles) if folder.has("judgements") else {}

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
            _store_round(study, {key: v for key, v in judged.items() if key[0] == number})

    return store


def _store_round(study: Study, judged: dict[Judged, dict[str, float]]) -> None:
    plan = stages()["validation"].plan(study)
    titles = {each.key: each.title for each in ValidationContext.read(plan.context).scenarios}
    asked = ((item.key, TargetPayload.of(item)) for item in plan.items)
    items = {(titles[p.scenario], p.name): (key, p.states) for key, p in asked}
    if unasked := sorted({key[2:] for key in judged} - items.keys()):
        cause = "is not a judgement factor or treatment that the scenario leaves open"
        raise InputError(*(f"judgements, “{title}”: “{name}” {cause}." for title, name in unasked))
    said: dict[str, dict[str, Any]] = defaultdict(dict)
    for (_, who, title, name), percents in judged.items():
        item_key, states = items[title, name]
        said[who][item_key] = [percents[state] for state in states]
    typed_round(
        study,
        "validation",
        items=plan.items,
        context=plan.context,
        people=Typed().people(said),
        panel_size=len(said),
    )
