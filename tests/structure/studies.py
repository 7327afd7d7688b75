"""Studies that have reached stage 2, and shortcuts through its rounds."""

from tests.cast import finalised, opened, owner_of
from variables.actions.decisions import confirm_imported_variables
from variables.maths.definitions import Category
from variables.models import Variable

SMALL = {
    "risk": ["Age", "Smoking"],
    "judgement": ["Fracture"],
    "sign": ["Night pain", "Tenderness"],
    "treatment": ["Usual care"],
}
AGREED = {("Age", "Fracture"): 3, ("Fracture", "Tenderness"): 2}


def confirm_variables(study, lists=SMALL, **fields):
    wanted = {name: Category(category) for category, names in lists.items() for name in names}
    for name in wanted:
        defaults = {"question": f"What about {name.lower()}?"} | fields
        Variable.objects.get_or_create(study=study, name=name, defaults=defaults)
    confirm_imported_variables(study, wanted, "Agreed", owner_of(study))


def keys_of(round_):
    return {tuple(item.label.split(" → ")): item.key for item in round_.items.all()}


def scored_round(study, panel, scores=AGREED, release=False):
    """A score is everyone's, or a list with one for each person. The rest are 0."""
    round_ = opened(study, "structure")
    for index, person in enumerate(panel):
        given = {key: scores.get(link, 0) for link, key in keys_of(round_).items()}
        person.answer(round_, {k: v[index] if isinstance(v, list) else v for k, v in given.items()})
    return finalised(round_, release=release)
