"""Removing what SQLite's files still hold of deleted rows."""

from django.db import connection, transaction

WAIT_FOR_READERS_MS = 2000


def clear_traces_on_commit() -> None:
    transaction.on_commit(lambda: empty_write_ahead_log(WAIT_FOR_READERS_MS), robust=True)


def empty_write_ahead_log(wait_ms: int = 0) -> None:
    """`secure_delete` overwrites a deleted row, but earlier copies of its page stay in the log.

    A long read, such as a backup, prevents this, so every tick does it too.
    """
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return
    with connection.cursor() as cursor:
        [usual_ms] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout = {wait_ms}")
        try:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual_ms}")
