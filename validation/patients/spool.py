"""Where an uploaded file waits, outside the database, until its job has read it."""

import time
from contextlib import suppress
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.config.data import DATA_DIR
from elicitation.errors import InputError
from elicitation.models import Study

SPOOL = DATA_DIR / "spool"
KEPT_SECONDS = 2 * 3600


def put(study_id: int, name: str, content: bytes) -> str:
    """Returns the file's id. Its own name, which may identify someone, is dropped."""
    SPOOL.mkdir(mode=0o700, parents=True, exist_ok=True)
    suffix = Path(name).suffix.lower()
    file_id = uuid4().hex + (suffix if suffix in (".xlsx", ".zip") else ".csv")
    (SPOOL / f"{study_id}-{file_id}").write_bytes(content)
    return file_id


def find(study_id: int, file_id: str) -> Path:
    for path in SPOOL.glob("*"):
        if path.name == f"{study_id}-{file_id}":
            return path
    raise InputError(_("The file is no longer on the server. Upload it again."))


def opened(path: Path) -> tuple[str, bytes]:
    return f"patients{path.suffix}", path.read_bytes()


def clear_abandoned() -> None:
    for path in SPOOL.glob("*"):
        with suppress(FileNotFoundError):  # A job may delete the file first.
            if path.stat().st_mtime < time.time() - KEPT_SECONDS:
                path.unlink()


def clear_deleted_study(instance: Study, **signal: Any) -> None:
    pattern = f"{instance.pk}-*"

    def clear() -> None:
        for path in SPOOL.glob(pattern):
            path.unlink(missing_ok=True)

    transaction.on_commit(clear)
