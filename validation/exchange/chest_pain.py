"""The chest pain example.

Its diagnoses, prevalences and utilities follow the pilot study “Bayesian intelligence for medical
diagnosis”. The counts are model-written, as one simulated expert's 100 patients per diagnosis.
"""

from pathlib import Path

from bnbuild.files.likelihoods import Unit, read_likelihoods
from bnbuild.handover import NetworkVersion, store_network
from bnbuild.maths.likelihoods import DIAGNOSIS
from elicitation.models import Study, User
from elicitation.people.studies.actions import create_study
from validation.decisions.actions import save_rule
from validation.maths.decision import Flag, Rule, Score

VALUES = {
    "Not acute cardiac": 1,
    "Stable angina": 1,
    "Unstable angina": 2,
    "NSTEMI": 2,
    "Developing MI": 3,
    "Classic MI": 3,
}
THRESHOLDS = {"Unstable angina": 0.1, "NSTEMI": 0.05, "Developing MI": 0.02, "Classic MI": 0.02}
RULE = Rule(
    Score(DIAGNOSIS, VALUES, ("Discharge", "Observe", "Admit"), (1.5, 2.5)),
    tuple(Flag(DIAGNOSIS, state, threshold) for state, threshold in THRESHOLDS.items()),
)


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
