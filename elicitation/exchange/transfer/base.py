"""What each app moves in and out of a study folder, and how its rows become JSON and back."""

import dataclasses
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from typing import Any, ClassVar

import msgspec
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError
from django.db.models import DateField, JSONField, Model, Q

from elicitation.errors import InputError
from elicitation.exchange.transfer.people import AnswerSet
from elicitation.files.folder import StudyFolder
from elicitation.maths.settings import MethodSettings
from elicitation.models import Round, Study, User
from elicitation.models.ids import Ids
from elicitation.registry import plugins
from elicitation.stored import Context, Payload, Snapshot

Record = dict[str, Any]
Store = Callable[[Study, User], None]
# What values of the right shape cause when they do not fit together, such as a key with no item.
INCONSISTENT = (LookupError, ValueError, ArithmeticError, DataError, IntegrityError)


@dataclasses.dataclass(frozen=True)
class Rows:
    """One model's rows. Only the fields named here leave the site."""

    model: type[Model]
    fields: str  # Separated by spaces.
    study: str = "study"  # The lookup that leads to the study.
    translate: Callable[[Record, Ids], None] | None = None  # The ids within other fields.
    after_rounds: bool = False
    template: str | None = None  # The option that copies them to a new study; blank for always.
    in_template: Q = dataclasses.field(default_factory=Q)
    in_export: Q = dataclasses.field(default_factory=Q)
    optional: bool = False  # The exports of earlier releases lack them.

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

    def settle(self, round_: Round, people: list[AnswerSet]) -> list[AnswerSet]:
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

    def own_words(self, study: Study) -> Mapping[str, str]:
        """Those that study.toml must hold, where the tables predate a change to the study's."""
        return {}

    def study_keys(self, study: Study) -> dict[str, Any]:
        """The app's own keys in study.toml."""
        return {}

    def read(self, folder: StudyFolder) -> list[Callable[[], Store | None]]:
        """For a typed folder: a reader for each table, which checks it and says how to store it."""
        return []

    def copy(self, source: Study, study: Study, options: Collection[str], by: User) -> None:
        """What a template needs beyond its `rows`."""


def transfers() -> dict[str, Transfer]:
    """By stage, in the order of a study."""
    return {each.transfer.stage: each.transfer for each in plugins() if each.transfer}


@contextmanager
def problems_at(place: str, problems: list[str]) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        problems += (f"{place}: {problem}" for problem in error.problems)
    except msgspec.ValidationError as error:
        problems.append(f"{place}: It is not as Delphinet writes it. {error}.")
    except INCONSISTENT:
        problems.append(f"{place}: It is incomplete, or not as Delphinet writes it.")


def check_shape(record: Record, **shapes: Any) -> None:
    """Refuses a record unless each field named has the type given."""
    msgspec.convert(record, msgspec.defstruct("Shape", list(shapes.items())))


def record_of(row: Model, fields: str) -> Record:
    values = {name: row.serializable_value(name) for name in fields.split()}
    return {name: v.isoformat() if isinstance(v, datetime) else v for name, v in values.items()}


def row_from(model: type[Model], fields: str, record: Record, **owners: Any) -> Any:
    """Unsaved. Its foreign keys are left for the caller."""
    row, problems = model(**owners), list[str]()
    for name in fields.split():
        if not (field := _field(model, name)).is_relation:
            try:
                setattr(row, name, _cleaned(field, record[name]))
            except ValidationError as error:
                problems += (f"“{name}”: {message}" for message in error.messages)
    if problems:
        raise InputError(*problems)
    return row


def dump_rows(rows: Rows, study: Study, ids: Ids, only: Q) -> list[Record]:
    found = rows.model._default_manager.filter(only, **{rows.study: study}).order_by("pk")
    for number, row in enumerate(found, 1):
        ids.add(rows.model, row.pk, number)
    records = [record_of(row, rows.fields) | {"id": n} for n, row in enumerate(found, 1)]
    for record in records:
        for field in _links(rows):
            if record[field.name] is not None:
                record[field.name] = ids.row(field.related_model, record[field.name])
        if rows.translate:
            rows.translate(record, ids)
    return records


def load_rows(rows: Rows, records: list[Record], study: Study, by: User, ids: Ids) -> None:
    """The importer stands in for whoever on the team wrote a row."""
    model, links = rows.model, _links(rows)
    owners = {
        name: owner for name, owner in (("study", study), ("user", by)) if hasattr(model, name)
    }
    own = [field for field in links if field.related_model is model]
    made: dict[int, Any] = {}

    def link(row: Model, record: Record, fields: Iterable[Any]) -> None:
        for field in fields:
            if record[field.name] is not None:
                setattr(row, field.attname, ids.row(field.related_model, record[field.name]))

    def make(record: Record) -> None:
        if rows.translate:
            rows.translate(record, ids)
        made[id(record)] = row = row_from(model, rows.fields, record, **owners)
        link(row, record, (field for field in links if field not in own))

    def finish(record: Record) -> None:
        link(made[id(record)], record, own)
        for name in stamps:
            setattr(made[id(record)], name, _cleaned(_field(model, name), record[name]))

    stamps = [n for n in rows.fields.split() if getattr(_field(model, n), "auto_now_add", False)]
    each(rows.name, records, make)
    model._default_manager.bulk_create(made.values())
    each(rows.name, records, lambda record: ids.add(model, record["id"], made[id(record)].pk))
    each(rows.name, records, finish)
    if later := [*stamps, *(field.name for field in own)]:
        model._default_manager.bulk_update(made.values(), later)


def each(name: str, records: list[Record], work: Callable[[Record], None]) -> None:
    """Goes on past a faulty record, so that all of them are listed."""
    problems: list[str] = []
    for number, record in enumerate(records, 1):
        with problems_at(f"{name} {number}", problems):
            work(record)
    if problems:
        raise InputError(*problems)


def _field(model: type[Model], name: str) -> Any:
    return model._meta.get_field(name)


def _links(rows: Rows) -> list[Any]:
    return [f for name in rows.fields.split() if (f := _field(rows.model, name)).is_relation]


def _cleaned(field: Any, value: Any) -> Any:
    if isinstance(field, JSONField):
        if field.has_default() and type(value) is not type(field.get_default()):
            raise ValidationError("It is the wrong kind of value.")
        return value
    is_empty = (value is None and field.null) or (value == "" and field.empty_strings_allowed)
    shape: Any = str | None if isinstance(field, DateField) else str | int | float | bool | None
    return value if is_empty else field.clean(msgspec.convert(value, shape), None)
