"""`python -m tests.releases` keeps this version's data in a new folder here."""

import json
import os
import sys
import tomllib
from tempfile import TemporaryDirectory

import django

from tests.shared import RELEASES, ROOT


def keep(folder):
    from django.core.management import call_command

    from elicitation.exchange.transfer.export import export_zip
    from elicitation.hosting.database import migrate
    from elicitation.models import Study
    from tests.releases.filling import fill
    from tests.releases.reading import figures_of

    migrate()
    link = fill()
    studies = Study.objects.order_by("pk")
    recorded = {"link": link, "studies": [figures_of(study) for study in studies]}
    folder.mkdir()
    (folder / "whole.json").write_text(json.dumps(recorded) + "\n")
    (folder / "whole.zip").write_bytes(export_zip(studies[0]))
    call_command("backup", folder / "whole.backup")


if __name__ == "__main__":
    folder = RELEASES / tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]
    if folder.exists():
        sys.exit(f"{folder} exists. Raise the version, or delete it if it is not yet released.")
    for name in [*os.environ]:
        if name.startswith(("DELPHINET_", "DATABASE_URL", "REDIS_URL")):
            del os.environ[name]
    with TemporaryDirectory() as data:
        os.environ.update(DELPHINET_DATA=data, DJANGO_SETTINGS_MODULE="elicitation.config.settings")
        django.setup()
        keep(folder)
