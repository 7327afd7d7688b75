"""The example's scenarios, and how its simulated panel judges them without the network."""

from collections.abc import Iterator
from random import Random

from scipy.special import expit, logit

from elicitation.example.content import content
from elicitation.example.simulation import (
    OUTSIDE_EXPERTISE,
    Simulation,
)
from elicitation.models import Round
from probabilities.handover import asked_questions
from probabilities.sending_back import send_back
from structure.handover import chosen_structure
from validation.patients.example import add_patients
from validation.scenarios.actions import add_scenario
from validation.scenarios.stage import ValidationStage
from validation.stored import TargetPayload, ValidationContext
from validation.triage.example import add_letters

NOISE = 0.45  # In log-odds.
OUTSIDE_RATE = 0.02
SENT_BACK = 2  # Questions for each variable.
UNLISTED = 0.5  # In 100.


def respond(round_: Round, person: int, chance: Random) -> Iterator[tuple[str, object]]:
    by_title = {scenario["title"]: scenario["expected"] for scenario in content()["scenarios"]}
    expected = {each.key: by_title[each.title] for each in ValidationContext.of(round_).scenarios}
    for item in round_.items.all():
        asked = TargetPayload.of(item)
        believed = expected[asked.scenario].get(asked.name, UNLISTED) / 100
        given = round(100 * float(expit(chance.gauss(logit(believed), NOISE))))
        yield item.key, OUTSIDE_EXPERTISE if chance.random() < OUTSIDE_RATE else [given]


def _send_back(simulation: Simulation) -> None:
    study, keys = simulation.study, list[str]()
    chosen = chosen_structure(study)
    asked = asked_questions(study, chosen) if chosen else {}
    for name in content()["sent_back"]:
        keys += [key for key, question in asked.items() if question.variable == name][:SENT_BACK]
    send_back(study=study, keys=keys, by=simulation.by)


def complete(simulation: Simulation) -> None:
    for scenario in content()["scenarios"]:
        written = {field: scenario[field] for field in ("title", "vignette", "findings")}
        add_scenario(study=simulation.study, by=simulation.by, **written)
    simulation.hold_round(ValidationStage.key, respond)
    _send_back(simulation)
    add_letters(simulation)
    add_patients(simulation)
