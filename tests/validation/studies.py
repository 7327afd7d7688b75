"""A small study, with simulated answers, whose posteriors can be worked out by hand."""

from bnbuild.actions.versions import request_build
from elicitation.jobs import run_waiting
from elicitation.rounds.actions.outcomes import freeze_outcome
from tests.cast import finalised, opened, owner_of
from validation.scenarios.actions import add_scenario
from variables.models import Variable

# Each variable's category, its parent, and its percentages for each of that parent's states.
VARIABLES = {
    "Fall": ("risk", None, [[90, 10]]),
    "Fracture": ("judgement", "Fall", [[99.95, 0.05], [88, 12]]),
    "Sciatica": ("judgement", None, [[80, 20]]),
    "Distress": ("judgement", None, [[70, 20, 10]]),
    "Leg pain": ("sign", "Sciatica", [[90, 10], [20, 80]]),
    "Usual care": ("treatment", None, [[59, 41]]),
    "Exercise": ("treatment", None, [[43, 57]]),
}
# By Bayes' rule, P(Sciatica | Leg pain) = 0.2 × 0.8 ÷ (0.2 × 0.8 + 0.8 × 0.1) = 2/3.
FINDINGS = {"Fall": "yes", "Leg pain": "yes"}


def confirm_structure(study):
    ids = {}
    for name in VARIABLES:
        fields = (
            {"kind": "labelled", "states": ["low", "some", "high"]} if name == "Distress" else {}
        )
        ids[name] = Variable.objects.create(study=study, name=name, **fields).pk
    data = {
        "variables": [
            {"id": pk, "key": f"{pk}.1", "category": VARIABLES[name][0]} for name, pk in ids.items()
        ],
        "links": [
            {"cause": ids[parent], "effect": ids[name], "score": 3}
            for name, (_, parent, _) in VARIABLES.items()
            if parent
        ],
    }
    freeze_outcome(study=study, stage="structure", data=data, based_on=None, by=owner_of(study))


def elicit(study, panel, unanswered=None):
    round_, names = opened(study, "probabilities"), dict(study.variables.values_list("pk", "name"))
    for clinician in panel:
        for item in round_.items.all():
            name, given = names[item.payload["variable"]], item.payload["given"]
            value = {"shares": VARIABLES[name][2][given[0][1] if given else 0]}
            status = "outside_expertise" if name == unanswered else "answered"
            clinician.send(round_, clinician.revision(item.key, value, status=status))
        clinician.answer(round_, {})
    return finalised(round_)


def build(study):
    job = request_build(study=study, by=owner_of(study))
    run_waiting()
    job.refresh_from_db()
    return job


def build_from_scratch(study, panel):
    confirm_structure(study)
    elicit(study, panel)
    assert build(study).problems == []
    return study.networks.get()


def write(study, title="After a fall", findings=FINDINGS):
    vignette = "Slipped on ice last week. The pain now runs down the left leg."
    by = owner_of(study)
    return add_scenario(study=study, title=title, vignette=vignette, findings=findings, by=by)


def judge(round_, clinician, **changed):
    """A variable given as None is outside their expertise."""
    usual = {"Distress": [70, 20, 10], "Fracture": [12], "Usual care": [41], "Exercise": [57]}
    for item in round_.items.all():
        value = (usual | {"Sciatica": [60]} | changed)[item.payload["name"]]
        status = "answered" if value else "outside_expertise"
        clinician.send(round_, clinician.revision(item.key, value, status=status))
    clinician.answer(round_, {})
