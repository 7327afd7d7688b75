"""The tables of labels that people write: a lexicon, and a hand-labelled sample of letters."""

from collections.abc import Iterable
from pathlib import Path

from elicitation.errors import InputError
from elicitation.files.output import csv_text
from elicitation.files.tables import Row, Source, read_table
from elicitation.maths.names import name_key
from validation.maths.letters.lexicon import MAX_ENTRIES, Lexicon, LexiconEntry

_PRESENT = {"present": True, "yes": True} | dict.fromkeys(
    ("denied", "absent", "unclear", "no"), False
)
COLUMNS = ("label", "phrase", "section")
STARTER = Path(__file__).with_name("model_written_back_pain_lexicon.csv")


def read_labelled(
    source: Source, labels: Iterable[str], patients: Iterable[str]
) -> dict[str, set[str]]:
    """The labels present in each labelled patient's letter."""
    table = read_table(source, required=["patient", "label"], optional=["found"])
    known_labels = {name_key(label): label for label in labels}
    known_patients = {name_key(patient): patient for patient in patients}
    said: dict[str, dict[str, bool]] = {}

    def read(row: Row) -> None:
        if (patient := known_patients.get(name_key(row.filled("patient")))) is None:
            raise row.error("No letter was read for this patient.")
        own = said.setdefault(patient, {})
        if not row.text("label"):
            return
        if (label := known_labels.get(name_key(row.text("label")))) is None:
            raise row.error("The lexicon does not have this label.")
        found = _PRESENT.get(row.text("found").lower()) if "found" in table.columns else True
        if found is None:
            raise row.error("“found” must be present, denied, absent or unclear.")
        if own.setdefault(label, found) != found:
            raise row.error("An earlier row says otherwise of this patient and label.")

    if not table.parse(read):
        raise InputError(f"{table.name}: It has no rows.")
    return {patient: {label for label in own if own[label]} for patient, own in said.items()}


def read_lexicon(source: Source) -> Lexicon:
    table = read_table(source, required=COLUMNS[:2], optional=COLUMNS[2:])
    if len(table.rows) > MAX_ENTRIES:
        raise table.rows[MAX_ENTRIES].error(f"A lexicon may hold {MAX_ENTRIES:,} rows at most.")
    lexicon = Lexicon(tuple(table.parse(_entry)))
    if not lexicon.labels:
        raise InputError(f"{table.name}: The lexicon has no phrase to look for.")
    return lexicon


def lexicon_csv(lexicon: Lexicon) -> str:
    return csv_text(COLUMNS, lexicon.to_json())


def starter_lexicon() -> Lexicon:
    """Model-written, in English, for back pain, with its headings and cue words as rows."""
    return read_lexicon(STARTER).with_defaults()


def _entry(row: Row) -> LexiconEntry:
    try:
        return LexiconEntry(*map(row.text, COLUMNS))
    except InputError as error:
        raise row.error(*error.problems) from None
