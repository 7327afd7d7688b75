"""What each app moves in and out of a study folder."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from django.db.models import Model, Q

from elicitation.exchange.transfer.people import Person
from elicitation.files.folder import StudyFolder
from elicitation.maths.settings import MethodSettings
from elicitation.models import Round, Study, User
from elicitation.models.ids import Ids
from elicitation.registry import plugins
from elicitation.stored import Context, Payload, Snapshot

Record = dict[str, Any]
Store = Callable[[Study, User], None]


@dataclass(frozen=True)
class Rows:
    """One model's rows. Only the fields named here leave the site."""

    model: type[Model]
    fields: str  # Separated by spaces.
    study: str = "study"  # The lookup that leads to the study.
    translate: Callable[[Record, Ids], None] | None = None  # The ids within other fields.
    after_rounds: bool = False
    template: str | None = None  # The option that copies them to a new study; blank for always.
    in_template: Q = field(default_factory=Q)
    in_export: Q = field(default_factory=Q)

    @property
    def name(self) -> str:
        return str(self.model._meta.model_name)


class Transfer:
    """The methods that take `ids` serve both directions."""

    stage: ClassVar[str]
    rows: ClassVar[tuple[Rows, ...]] = ()
    typed_tables: ClassVar[tuple[str, ...]] = ()
    stored: ClassVar[tuple[type[Context], type[Payload], type[Snapshot]]]

    def translate_round(self, record: Record, ids: Ids) -> None:
        """Its context, its snapshot and its items' payloads. Called before `key`."""
        context, payload, snapshot = self.stored
        parts: list[Any] = [(record, "context", context), (record, "snapshot", snapshot)]
        for row, name, kind in parts + [(item, "payload", payload) for item in record["items"]]:
            row[name] = kind.read(row[name]).remapped(ids).as_json()

    def translate_outcome(self, data: Record, ids: Ids) -> None:
        raise ValueError("This stage has no outcome.")

    def key(self, key: str, ids: Ids) -> str:
        raise ValueError("This stage has no items.")

    def value(self, key: str, value: Any, ids: Ids) -> Any:
        return value

    def term(self, term_id: int, ids: Ids) -> int:
        raise ValueError("This stage has no workshop.")

    def settle(self, round_: Round, people: list[Person]) -> list[Person]:
        """The answers, with whatever depends on who gave them worked out."""
        return people

    def exported(self, study: Study, archive: Record) -> None:
        """A last change to the records."""

    def imported(self, study: Study) -> None:
        """Undoes `exported`."""

    def tables(self, study: Study) -> Mapping[str, str]:
        """By file name. A later app's file replaces an earlier one's."""
        return {}

    def settings(self, study: Study) -> MethodSettings | None:
        """Those that study.toml must hold, where they are not the study's own."""
        return None

    def read(self, folder: StudyFolder) -> list[Callable[[], Store | None]]:
        """For a typed folder: a reader for each table, which checks it and says how to store it."""
        return []

    def copy(self, source: Study, study: Study, options: Collection[str], by: User) -> None:
        """What a template needs beyond its `rows`."""


def transfers() -> dict[str, Transfer]:
    """By stage, in the order of a study."""
    return {each.transfer.stage: each.transfer for each in plugins() if each.transfer}
