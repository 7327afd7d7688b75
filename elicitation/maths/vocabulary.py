"""A study's own words, for the English of the team's pages and the report."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Protocol, Self

from elicitation.maths.categories import PROTOCOL, Categories, Role, StudyCategory


class Worded(Protocol):
    @property
    def category_list(self) -> Categories: ...

    @property
    def own_words(self) -> Mapping[str, str]: ...


@dataclass(frozen=True)
class Vocabulary:
    """By default, the clinical protocol's."""

    categories: Categories = PROTOCOL
    own_words: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, study: Worded) -> Self:
        return cls(study.category_list, study.own_words)

    @property
    def is_clinical(self) -> bool:
        return self.cases == "patients"

    @property
    def cases(self) -> str:
        return self.own_words.get("cases") or "patients"

    @property
    def cases_title(self) -> str:
        return self.cases[0].upper() + self.cases[1:]

    @property
    def case(self) -> str:
        """A study gives only a plural."""
        return "patient" if self.is_clinical else "case"

    @property
    def experts(self) -> str:
        return self.own_words.get("experts") or "clinicians"

    @property
    def has_treatments(self) -> bool:
        return any(each.role is Role.TREATMENT for each in self.categories)

    def count(self, number: float) -> str:
        return f"{number:,.10g} {self.case if number == 1 else self.cases}"

    def title(self, role: Role) -> str:
        """A heading for the variables with that role."""
        return " or ".join(each.name for each in self._with(role))

    def one(self, role: Role) -> str:
        """One such variable, in a sentence, after "each"."""
        own = self._with(role)
        if len(own) == 1 and own[0] in PROTOCOL:
            return own[0].name.lower()
        return " or ".join(f"“{each.name}”" for each in own) + " variable"

    def _with(self, role: Role) -> list[StudyCategory]:
        """An imported network may have a role that none of the study's categories has."""
        own = [each for each in self.categories if each.role is role]
        return own or [each for each in PROTOCOL if each.role is role]
