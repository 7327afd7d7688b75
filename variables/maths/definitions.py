"""What a variable is, to every later stage."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum

from elicitation.errors import InputError
from elicitation.maths.categories import PROTOCOL, Categories, Role, StudyCategory

USUAL_CARE = "Usual care"


class Category(StrEnum):
    """A role, under the name of the protocol's category that has it."""

    RISK = "risk"
    JUDGEMENT = "judgement"
    SIGN = "sign"
    TREATMENT = "treatment"


TARGETS = (Category.JUDGEMENT, Category.TREATMENT)  # What a network is asked about.
ROLES = dict(zip(Role, Category, strict=True))


def category_for(categories: Categories, code: str) -> StudyCategory:
    """The one with that code. The protocol's codes also stand for the first with their role."""
    named = (each for each in categories if each.code == code)
    alike = (each for each in categories if ROLES[each.role] == code)
    if found := next(named, None) or next(alike, None):
        return found
    wanted = {category.value: f"with the role “{role}”" for role, category in ROLES.items()}
    raise InputError(f"The study has no category {wanted.get(code, f'called “{code}”')}.")


def keys_with(categories: Categories, role: Role) -> list[str]:
    return [each.key for each in categories if each.role is role]


def role_titles(categories: Categories) -> dict[str, str]:
    """A heading for each role that has a category of the study's own, by `Category`."""
    return {
        ROLES[each.role]: ", ".join(other.name for other in categories if other.role is each.role)
        for each in categories
        if own_name(each)
    }


def own_name(category: StudyCategory) -> str:
    """For `Definition.own_category`."""
    return "" if category in PROTOCOL else category.name


class Kind(StrEnum):
    BINARY = "binary"
    LABELLED = "labelled"
    RANKED = "ranked"


@dataclass(frozen=True)
class Definition:
    name: str
    category: Category
    kind: Kind = Kind.BINARY
    states: tuple[str, ...] = ("no", "yes")
    normal: int = 0  # The index of the state that clinicians see most.
    question: str = ""
    unit: str = ""
    model: str = ""  # Blank lets the answers choose.
    serious: bool = False
    # A measured ranked variable's scale in its own unit: both ends and every cut-point between.
    cut_points: tuple[float, ...] = ()
    # Per state, words that complete "patients who …". Empty means the states' names are used.
    phrases: tuple[str, ...] = ()
    # Of two states, the one that is asked for; for a treatment, the one that means improving.
    # None leaves it to the states' names and order.
    counted: int | None = None
    is_usual_care: bool = False  # Needed only where it has another name than USUAL_CARE.
    own_category: str = ""  # The name of the study's category. Blank for one of the protocol's.

    @property
    def category_code(self) -> str:
        """The `StudyCategory.code` of its category."""
        return self.own_category or self.category.value

    def placed_in(self, category: StudyCategory) -> "Definition":
        return replace(self, category=ROLES[category.role], own_category=own_name(category))


def usual_care_among(variables: Iterable[Definition]) -> str | None:
    """The name of the treatment that the others are compared with."""
    treatments = [v for v in variables if v.category is Category.TREATMENT]
    found = [v for v in treatments if v.is_usual_care] or [
        v for v in treatments if v.name.casefold() == USUAL_CARE.casefold()
    ]
    return found[0].name if found else None
