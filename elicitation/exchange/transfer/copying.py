"""One study as the start of another."""

from collections.abc import Collection

from django.db import transaction

from elicitation.audit import record
from elicitation.exchange.transfer.archive import sections
from elicitation.exchange.transfer.base import transfers
from elicitation.exchange.transfer.records import dump_rows, load_rows
from elicitation.models import Study, User
from elicitation.models.ids import Ids
from elicitation.people.studies.actions import create_study


@transaction.atomic
def copy_study(*, source: Study, title: str, options: Collection[str], by: User) -> Study:
    """`options` are any of "structure", "scenarios" and "statements". No person or answer moves."""
    source.lock()
    study = create_study(
        title=title,
        population=source.population,
        improvement=source.improvement,
        method=source.method,
        by=by,
    )
    consent = source.consent_texts.values("information", "eligibility", "statement").latest()
    study.consent_texts.update(**consent)
    out, back = Ids(exporting=True), Ids(exporting=False)
    for rows in sections():
        if rows.template in ("", *options):
            load_rows(rows, dump_rows(rows, source, out, rows.in_template), study, by, back)
    for transfer in transfers().values():
        transfer.copy(source, study, options, by)
    record(study, by, f"Copied the set-up of “{source.title}”")
    return study
