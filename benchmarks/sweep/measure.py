"""One size's work, in a process of its own: `python -m benchmarks.sweep.measure FOLDER ...`."""

import json
import re
import shutil
import sys
from dataclasses import astuple
from pathlib import Path

import django
from django.conf import settings
from django.core.management import call_command

from benchmarks.sweep.sizes import EXAMPLE, SIZES


def load(folder: Path, seed: int) -> None:
    from benchmarks.sweep.study import load_study
    from elicitation.exchange.example.load import demo_links

    if folder.name == EXAMPLE:
        demo_links()
    else:
        load_study(SIZES[folder.name], seed, folder)


def measure(folder: Path, pattern: str) -> dict[str, tuple]:
    from django.db import connection, transaction

    from benchmarks.sweep.commands import time_commands
    from benchmarks.sweep.routes import time_routes
    from elicitation.models import Study

    wanted, costs = re.compile(pattern).search, {}
    studies = Study.objects.filter(panellists__isnull=False).distinct().order_by("pk")
    with transaction.atomic():
        for place, study in enumerate(studies):
            timed = time_routes(study, None if folder.name == EXAMPLE else folder, wanted)
            costs |= {name + " (under way)" * place: cost for name, cost in timed}
        transaction.set_rollback(True)
    connection.close()
    if folder.name != EXAMPLE:
        costs |= time_commands(folder, SIZES[folder.name], wanted)
    return {name: astuple(cost) for name, cost in costs.items()}


def main(folder: Path, seed: int, pattern: str) -> None:
    django.setup()
    settings.ALLOWED_HOSTS.append("testserver")
    settings.DEMO = True  # Or the example's owner could not sign in.
    if not (loaded := folder / "loaded").exists():
        shutil.rmtree(folder, ignore_errors=True)
        (folder / "data").mkdir(parents=True)
    call_command("migrate", verbosity=0)
    if not loaded.exists():
        load(folder, seed)
        loaded.touch()
    (folder / "costs.json").write_text(json.dumps(measure(folder, pattern)))


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), sys.argv[3])
