"""The examples: simulated scenarios, judgements, patients and letters, and the chest pain study.

The chest pain diagnoses, prevalences and utilities follow the pilot study “Bayesian intelligence
for medical diagnosis”. Its counts are model-written, as one simulated expert's 100 patients per
diagnosis.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
from scipy.special import expit, logit

from bnbuild.files.likelihoods import Unit, read_likelihoods
from bnbuild.handover import NetworkVersion, store_network
from bnbuild.maths.likelihoods import DIAGNOSIS
from bnbuild.maths.sampling import sample_patients
from elicitation.exchange.example.simulation import OUTSIDE_EXPERTISE, Simulation, content
from elicitation.files.output import csv_text
from elicitation.models import Round, Study, User
from elicitation.people.studies.actions import create_study
from probabilities.handover import asked_questions, send_back
from structure.handover import chosen_structure
from validation.decisions.actions import save_rule
from validation.expectations.actions import add_expectations
from validation.files.cases import Cases
from validation.files.expectations import read_expectations
from validation.files.lexicon import starter_lexicon
from validation.files.mapping import MappingRow, mapping_text
from validation.letters.actions import save_lexicon, store_batch
from validation.maths.decision import DecisionPolicy, Flag, Score, default_flags
from validation.patients.actions import complete_analysis, kinds, require_network, store_dataset
from validation.publishing.exchange import publish_example
from validation.scenarios.actions import add_scenario
from validation.scenarios.stage import ValidationStage
from validation.stored import TargetPayload, ValidationContext

VALUES = {
    "Not acute cardiac": 1,
    "Stable angina": 1,
    "Unstable angina": 2,
    "NSTEMI": 2,
    "Developing MI": 3,
    "Classic MI": 3,
}
THRESHOLDS = {"Unstable angina": 0.1, "NSTEMI": 0.05, "Developing MI": 0.02, "Classic MI": 0.02}
CHEST_PAIN_ACTIONS = {
    "Unstable angina": "Do not discharge: repeat the ECG and troponin",
    "NSTEMI": "Do not discharge: ask for a cardiology opinion",
    "Developing MI": "Repeat the ECG and call cardiology now",
    "Classic MI": "Call cardiology now",
}
BACK_PAIN_ACTIONS = {
    "Cauda equina syndrome": "Refer now for an emergency MRI",
    "Vertebral fracture": "Arrange spinal imaging today",
    "Spinal cancer": "Refer today for an urgent MRI",
    "Spinal infection": "Refer to hospital today",
}
MODEL_WRITTEN = "{} (model-written)"
RULE = DecisionPolicy(
    Score(DIAGNOSIS, VALUES, ("Discharge", "Observe", "Admit"), (1.5, 2.5)),
    tuple(
        Flag(DIAGNOSIS, state, threshold, MODEL_WRITTEN.format(CHEST_PAIN_ACTIONS[state]))
        for state, threshold in THRESHOLDS.items()
    ),
)
NAME = "Simulated patients (sampled from the network)"
# For each analysis. So few patients include enough of a common condition only.
OPTIONS = {"accuracy": {"condition": ["Nerve root pain", "yes"]}}
LETTERS = (
    "Reason for referral: rehabilitation.\nBack pain for a year. No trauma, but night pain.",
    "Reason for referral: surgical opinion.\nLeg pain below the knee. No bladder disturbance.",
    "Reason for referral: MRI.\nUnexplained weight loss. Her mother had cancer.",
    "Reason for referral: pain clinic.\nDenies weight loss or fever. Wants to return to work.",
    "Reason for referral: advice.\nSaddle anaesthesia: no. Warned to watch for incontinence.",
)
EXPECTATIONS = Path(__file__).with_name("model_written_expectations.csv")
NOISE = 0.45  # The simulated validators' error, in log-odds.
OUTSIDE_RATE = 0.02
SENT_BACK = 2  # Questions for each variable.
UNLISTED = 0.5  # In 100.


def load_chest_pain(by: User) -> Study:
    study = create_study(
        title="Chest pain, from one simulated expert",
        population="adults who come to an emergency department with chest pain",
        by=by,
        is_example=True,
    )
    network, uncertainty = read_likelihoods(Path(__file__).with_name("counts.csv"), Unit.COUNTS)
    version = store_network(
        study=study,
        network=network,
        origin=NetworkVersion.Origin.IMPORTED,
        by=by,
        uncertainty=uncertainty,
        source="one simulated expert's model-written counts",
    )
    save_rule(version=version, rule=RULE, by=by)
    return study


def add_patients(simulation: Simulation) -> None:
    study, version = simulation.study, require_network(simulation.study)
    network = version.network
    findings = sample_patients(network, simulation.patients, np.random.default_rng(1))
    cases = Cases(NAME, findings, tuple(range(2, len(findings) + 2)), (), ())
    dataset = store_dataset(study=study, name=NAME, network=network, cases=cases, by=simulation.by)
    study.mappings.create(name=NAME, text=mapping_text(MappingRow(n, n) for n in network.names))
    for key in kinds():
        options = OPTIONS.get(key, {})
        row = study.analyses.create(dataset=dataset, version=version, kind=key, options=options)
        complete_analysis(row, lambda done, total: None)


def add_letters(simulation: Simulation) -> None:
    study, by = simulation.study, simulation.by
    save_lexicon(study=study, lexicon=starter_lexicon(), by=by)
    rows = [(f"P{number}", text) for number, text in enumerate(LETTERS, 1)]
    store_batch(
        study=study,
        source=("letters.csv", csv_text(("patient", "text"), rows).encode()),
        by=by,
        progress=lambda done, total: None,
        name="Model-written letters",
    )


def respond(round_: Round, person: int, chance: Random) -> Iterator[tuple[str, object]]:
    by_title = {scenario["title"]: scenario["expected"] for scenario in content()["scenarios"]}
    expected = {each.key: by_title[each.title] for each in ValidationContext.of(round_).scenarios}
    for item in round_.items.all():
        asked = TargetPayload.of(item)
        believed = expected[asked.scenario].get(asked.name, UNLISTED) / 100
        given = round(100 * float(expit(chance.gauss(logit(believed), NOISE))))
        yield item.key, OUTSIDE_EXPERTISE if chance.random() < OUTSIDE_RATE else [given]


def send_back_questions(simulation: Simulation) -> None:
    study, keys = simulation.study, list[str]()
    chosen = chosen_structure(study)
    asked = asked_questions(study, chosen) if chosen else {}
    for name in content()["sent_back"]:
        keys += [key for key, question in asked.items() if question.variable == name][:SENT_BACK]
    send_back(study=study, keys=keys, by=simulation.by)


def _add_flag_actions(simulation: Simulation) -> None:
    version = require_network(simulation.study)
    flags = tuple(
        replace(flag, action=MODEL_WRITTEN.format(BACK_PAIN_ACTIONS[flag.variable]))
        for flag in default_flags(version.network)
    )
    save_rule(version=version, rule=DecisionPolicy(flags=flags), by=simulation.by)


def _add_scenarios(simulation: Simulation) -> None:
    for scenario in content()["scenarios"]:
        if simulation.is_under_way and scenario["title"] not in content()["under_way"]["scenarios"]:
            continue
        add_scenario(
            study=simulation.study,
            title=scenario["title"],
            vignette=scenario["vignette"],
            findings={n: s for n, s in scenario["findings"].items() if n in simulation.variables},
            by=simulation.by,
        )


def complete(simulation: Simulation) -> None:
    _add_flag_actions(simulation)
    _add_scenarios(simulation)
    if simulation.is_under_way:
        send_back_questions(simulation)
        return
    simulation.hold_round(ValidationStage.key, respond)
    claims = read_expectations(EXPECTATIONS, require_network(simulation.study).network)
    add_expectations(study=simulation.study, claims=claims, by=simulation.by)
    add_letters(simulation)
    add_patients(simulation)
    publish_example(simulation)
