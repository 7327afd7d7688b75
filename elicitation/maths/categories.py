"""The categories into which a study sorts its variables."""

import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Annotated, Any

import msgspec

from elicitation.errors import InputError
from elicitation.maths.names import name_key

MAX_CATEGORIES = 12
MAX_NAME = 60
MAX_TEXT = 300
# Answers, and columns of asked.csv, that stand beside the categories' names.
RESERVED = ("out", "leave out", "outside", "outside my expertise", "round", "variable", "verdict")


class Role(StrEnum):
    BACKGROUND = "background"
    TARGET = "target"
    FINDING = "finding"
    TREATMENT = "treatment"


@dataclass(frozen=True)
class StudyCategory:
    # Answers are stored under it, so it stays when the name changes.
    key: Annotated[str, msgspec.Meta(pattern=r"^(risk|judgement|sign|treatment|c[0-9]{1,6})\Z")]
    name: str
    role: Role
    definition: str = ""
    example: str = ""

    @property
    def code(self) -> str:
        """What files and the API call it."""
        return self.key if self in PROTOCOL else self.name


Categories = Sequence[StudyCategory]

PROTOCOL = (
    StudyCategory(
        "risk",
        "Risk factor",
        Role.BACKGROUND,
        "Was there beforehand, and makes a problem more or less likely.",
        "age",
    ),
    StudyCategory(
        "judgement",
        "Judgement factor",
        Role.TARGET,
        "What you decide is going on, but cannot see directly.",
        "an infection",
    ),
    StudyCategory(
        "sign",
        "Sign or symptom",
        Role.FINDING,
        "What the problem causes, and you can ask about or find.",
        "a fever",
    ),
    StudyCategory(
        "treatment",
        "Treatment",
        Role.TREATMENT,
        "Something you could do or offer.",
        "a medicine or a referral",
    ),
)


def gettext_noop(message: str) -> str:
    """Marks a message for the catalogues, as Django's does. This module cannot import Django."""
    return message


GENERAL = (
    StudyCategory(
        "c1",
        gettext_noop("Driver"),
        Role.BACKGROUND,
        gettext_noop("Comes from outside, and makes other things more or less likely."),
        gettext_noop("the weather"),
    ),
    StudyCategory(
        "c2",
        gettext_noop("Process"),
        Role.TARGET,
        gettext_noop("What is going on, which you want to know or predict."),
        gettext_noop("a flood"),
    ),
    StudyCategory(
        "c3",
        gettext_noop("Indicator"),
        Role.FINDING,
        gettext_noop("An effect that you can see or measure."),
        gettext_noop("a reading on a gauge"),
    ),
)


def stored_categories(data: Any) -> tuple[StudyCategory, ...]:
    """With none, the protocol's four."""
    return msgspec.convert(data, tuple[StudyCategory, ...]) or PROTOCOL


def categories_json(categories: Categories) -> list[dict[str, str]]:
    return [] if tuple(categories) == PROTOCOL else msgspec.to_builtins(list(categories))


def typed_categories(data: Any) -> tuple[StudyCategory, ...]:
    """From the tables of study.toml or the API's objects, which have no keys."""
    if not isinstance(data, list) or not all(isinstance(each, dict) for each in data):
        raise InputError("Give each category under a line [[categories]] of its own.")
    typed = tuple(_typed(number, each) for number, each in enumerate(data, 1)) or PROTOCOL
    check_categories(typed)
    return typed


def _typed(number: int, values: dict[str, Any]) -> StudyCategory:
    fields = {"name": "", "role": "", "definition": "", "example": ""}
    for key, value in values.items():
        if key not in fields:
            raise InputError(
                f"Category {number}: “{key}” is not one of {', '.join(fields)}. "
                "The study's own keys go above the first category."
            )
        if not isinstance(value, str):
            raise InputError(f"Category {number}: {key} must be text in quotation marks.")
        fields[key] = " ".join(value.split())
    if (role := fields["role"].lower()) not in tuple(Role):
        raise InputError(f"Category {number}: role must be one of {', '.join(Role)}, not “{role}”.")
    for known in PROTOCOL:
        if described([known]) == [fields | {"role": role}]:
            return known
    texts = fields["definition"], fields["example"]
    return StudyCategory(f"c{number}", fields["name"], Role(role), *texts)


def described(categories: Categories) -> list[dict[str, str]]:
    """What `typed_categories` reads."""
    return [{k: str(v) for k, v in asdict(each).items() if k != "key"} for each in categories]


def check_categories(categories: Categories) -> None:
    if problems := list(_problems(categories)):
        raise InputError(*problems)


def _problems(categories: Categories) -> Iterator[str]:
    if len(categories) > MAX_CATEGORIES:
        yield f"A study has {MAX_CATEGORIES} categories at most, not {len(categories)}."
        return
    if all(each.role is not Role.TARGET for each in categories):
        yield "At least one category needs the role “target”: what the network is asked about."
    taken: set[str] = set()
    for number, each in enumerate(categories, 1):
        place, names = f"Category {number}", {_letters(each.name), _letters(each.code)}
        if not each.name[:1].isalnum() or len(each.name) > MAX_NAME:
            yield f"{place}: Give a name of 1 to {MAX_NAME} characters, first a letter or digit."
        elif names & set(map(_letters, RESERVED)):
            yield f"{place}: “{each.name}” has another meaning in files. Choose another name."
        elif names & taken or each.key in (c.key for c in categories[: number - 1]):
            yield f"{place}: “{each.name}” is too like an earlier category's name."
        if max(len(each.definition), len(each.example)) > MAX_TEXT:
            yield f"{place}: The definition or example is longer than {MAX_TEXT} characters."
        text = each.name + each.definition + each.example
        if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
            yield f"{place}: It holds a control character."
        taken |= names


def _letters(name: str) -> str:
    """Names become column headings, which are matched without their punctuation."""
    return "".join(filter(str.isalnum, name_key(name)))
