"""Bringing the database up to date."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from elicitation.config.data import make_data_dir
from elicitation.hosting.backups import migrations_named


def migrate() -> None:
    """Of several servers that start together, one migrates while the rest wait."""
    is_shared = connection.vendor == "postgresql"
    with _advisory_lock() if is_shared else FileLock(make_data_dir() / "migrate.lock"):
        executor = MigrationExecutor(connection)
        migrations_named(executor, executor.loader.applied_migrations)  # Refuses a later release's.
        call_command("migrate", interactive=False, verbosity=0)


@contextmanager
def _advisory_lock() -> Iterator[None]:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(hashtext('delphinet migrate'))")
    try:
        yield
    finally:
        connection.close()  # The lock lasts as long as the connection.
