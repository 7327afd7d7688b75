"""A person's labels for a sample of letters."""

from collections.abc import Iterable

from elicitation.errors import InputError
from elicitation.files.tables import Row, Source, read_table
from elicitation.maths.names import name_key

_PRESENT = {"present": True, "yes": True} | dict.fromkeys(
    ("denied", "absent", "unclear", "no"), False
)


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
