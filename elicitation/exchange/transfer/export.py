"""A study as an anonymised zip of its study folder."""

import hashlib
import io
import json
import zipfile
from dataclasses import asdict

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.exchange.transfer.archive import FILE, dump_study
from elicitation.exchange.transfer.base import transfers
from elicitation.exchange.transfer.rounds import final_rounds
from elicitation.files.folder import FORMAT, write_study_toml
from elicitation.files.rounds import ROUNDS
from elicitation.models import Study, User
from elicitation.models.round import FINISHED
from elicitation.rounds.queries.responses import counted_people


@transaction.atomic
def export_study(*, study: Study, by: User | None) -> bytes:
    content = export_zip(study)
    record(study, by, "Exported the study folder")
    return content


@transaction.atomic
def export_zip(study: Study) -> bytes:
    """The same study always gives the same bytes."""
    study.lock()
    if study.rounds.filter(state__in=FINISHED, snapshot__isnull=True).exists():
        raise InputError(_("A round's results are still being worked out. Try again shortly."))
    files = {name: text.encode() for name, text in tables_of(study).items()}
    digests = {name: digest(content) for name, content in files.items()}
    archive = dump_study(study) | {"format": FORMAT, "files": digests}
    files[FILE] = json.dumps(archive, sort_keys=True, ensure_ascii=False).encode()
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as zipped:
        for name in sorted(files):
            member = zipfile.ZipInfo(name)  # Dated 1980, whenever it is written.
            member.external_attr = 0o644 << 16
            zipped.writestr(member, files[name], zipfile.ZIP_DEFLATED)
    return content.getvalue()


def tables_of(study: Study) -> dict[str, str]:
    rounds = (
        [
            *(stage, round_.number, round_.panel_size),
            len(counted_people(round_)) if round_.format.is_submitted else None,
            json.dumps(asdict(round_.method)),
        ]
        for stage in transfers()
        for round_ in final_rounds(study, stage)
    )
    files, settings = ROUNDS.write(rounds), study.method
    for transfer in transfers().values():
        files |= transfer.tables(study)
        settings = transfer.settings(study) or settings
    return files | write_study_toml(study.title, study.population, study.improvement, settings)


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()
