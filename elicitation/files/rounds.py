"""rounds.csv: what an export's rounds froze, which its tables of answers cannot show."""

import json
from dataclasses import dataclass

from elicitation.errors import InputError
from elicitation.files.answers import round_in
from elicitation.files.folder import FolderTable, StudyFolder
from elicitation.files.rows import Row
from elicitation.maths.settings import MethodSettings

ROUNDS = FolderTable("rounds", ("stage", "round", "panel_size", "submitted", "settings"))


@dataclass(frozen=True)
class Frozen:
    panel_size: int
    submitted: int | None  # None for a workshop.
    settings: MethodSettings


def frozen_rounds(folder: StudyFolder, stage: str, used: set[int]) -> dict[int, Frozen]:
    """By number, earliest first. Empty without the table; with it, it must list all of `used`."""
    if not folder.has("rounds"):
        return {}
    table = ROUNDS.read(folder)
    rows = table.parse(lambda row: (row.text("stage"), round_in(row), _frozen(row)))
    found = {number: frozen for of, number, frozen in rows if of == stage}
    if missing := sorted(used - found.keys()):
        raise InputError(*(f"{table.name}: Round {n} of {stage} has no row." for n in missing))
    return dict(sorted(found.items()))


def _frozen(row: Row) -> Frozen:
    try:
        settings = MethodSettings.from_mapping(json.loads(row.text("settings")))
    except InputError as error:
        raise row.error(*error.problems) from None
    except (ValueError, TypeError, RecursionError):
        raise row.error("“settings” must be a JSON object.") from None
    size, submitted = (row.whole_in(column, 0, 10**6) for column in ("panel_size", "submitted"))
    return Frozen(size or 0, submitted, settings)
