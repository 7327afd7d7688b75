"""A small study that has reached stage 3."""

from elicitation.rounds.actions.outcomes import freeze_outcome
from tests.cast import owner_of
from variables.models import Variable

LINKS = [
    ("Age", "Sciatica"),
    ("Sciatica", "Pain"),
    ("Sciatica", "Usual care"),
    ("Job", "Sciatica"),
]
VARIABLES = {
    "Age": (
        "risk",
        {
            "kind": "ranked",
            "states": ["under 40", "40 to 60", "over 60"],
            "phrases": ["are under 40", "are 40 to 60", "are over 60"],
            "cut_points": [18, 40, 60, 100],
            "unit": "years",
            "question": "How old is the patient?",
        },
    ),
    "Job": ("risk", {"kind": "labelled", "states": ["desk", "manual", "<b>none</b>"]}),
    "Sciatica": ("judgement", {"question": "Is a nerve root irritated?"}),
    "Pain": ("sign", {"kind": "ranked", "states": ["mild", "moderate", "severe"]}),
    "Usual care": ("treatment", {}),
    "Exercise": ("treatment", {}),
}


def confirm_structure(study, links=LINKS, names=tuple(VARIABLES)):
    ids = {
        name: Variable.objects.get_or_create(study=study, name=name, defaults=fields)[0].pk
        for name, (_, fields) in VARIABLES.items()
        if name in names
    }
    data = {
        "variables": [
            {"id": pk, "key": f"{pk}.1", "category": VARIABLES[name][0]} for name, pk in ids.items()
        ],
        "links": [{"cause": ids[a], "effect": ids[b], "score": 3} for a, b in links],
    }
    freeze_outcome(study=study, stage="structure", data=data, based_on=None, by=owner_of(study))


def keys(round_):
    return dict(round_.items.values_list("label", "key"))


def percent(yes):
    return {"shares": [100 - yes, yes]}


def answer_all(round_, clinician, **by_label):
    """Simulated answers: even shares, but for those given. None is outside their expertise."""
    for item in round_.items.all():
        count = len(round_.context["definitions"][str(item.payload["variable"])]["states"])
        value = by_label.get(item.label, {"shares": [100 / count] * count})
        status = "answered" if value else "outside_expertise"
        [receipt] = clinician.send(round_, clinician.revision(item.key, value, status=status))
        assert receipt.message == ""
    clinician.answer(round_, {})
