"""A backup is gzipped JSON lines: a header, then `[model, {field: value}]` for each row.

The header lists the migrations that shaped the rows, which is how a later release reads them.
"""

from collections.abc import Iterable

from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor

from elicitation.errors import InputError

FORMAT = "Delphinet backup 1"


def migrations_named(
    executor: MigrationExecutor, keys: Iterable[tuple[str, ...]]
) -> list[Migration]:
    """In the order in which they apply."""
    graph, wanted = executor.loader.graph, set(keys)
    if unknown := wanted - set(graph.nodes):
        raise InputError(
            f"This data is from a later release (it has migration {'.'.join(min(unknown))}). "
            "Upgrade Delphinet first."
        )
    plan = executor.migration_plan(graph.leaf_nodes(), clean_start=True)
    return [step for step, _backwards in plan if (step.app_label, step.name) in wanted]
