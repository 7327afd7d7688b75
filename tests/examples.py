"""The full example with a further round open in every stage, so that tests meet both states.

Running it takes many seconds, so one test process does it for all.
"""

import os
import pickle
import tempfile
from pathlib import Path

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from filelock import FileLock

from elicitation.exchange.example.load import demo_links, load_finished, open_rounds
from elicitation.models import Study
from validation.exchange.example import send_back_questions

_ROWS = {}


def load_examples():
    """Into an empty database. Returns the low back pain study."""
    if run := os.environ.get("PYTEST_XDIST_TESTRUNUID"):
        shared = Path(tempfile.gettempdir(), f"delphinet-examples-{run}")
        with FileLock(f"{shared}.lock"):
            if not _ROWS and shared.exists():
                _ROWS.update(pickle.loads(shared.read_bytes()))
            _load()
            if not shared.exists():
                shared.write_bytes(pickle.dumps(_ROWS))
    else:
        _load()
    return Study.objects.filter(is_example=True).earliest("pk")


def _load():
    if not _ROWS:
        with transaction.atomic():
            simulation = load_finished()
            assert not simulation.study.rounds.exclude(state="released").exists()
            send_back_questions(simulation)
            open_rounds(simulation)
            demo_links()  # It invites a visitor, who has yet to join.
        ours = (m for m in apps.get_models() if not m.__module__.startswith("django."))
        _ROWS.update({model: list(model._base_manager.all()) for model in ours})
        return
    for model, rows in _ROWS.items():
        fields = model._meta.concrete_fields
        for start in range(0, len(rows), 500):
            # As `loaddata` does it, which keeps each row's own timestamps.
            model._base_manager._insert(rows[start : start + 500], fields, raw=True)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(_ROWS)):
            cursor.execute(statement)
