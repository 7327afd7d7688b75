"""Upgrading a study from release 0.1.0, whose answers are keyed by a count of edits."""

from collections.abc import Iterable, Mapping
from typing import Any

from variables.maths.states import DIGEST_LENGTH, states_digest
from variables.stored import AskedStates


def link_numbered_states(variables: Iterable[Any], rounds: Iterable[Any]) -> None:
    """Gives each set of states the numbers that rounds asked it under, the latest first.

    A migration calls this too, so it uses nothing of the rows but their fields.
    """
    rows = {str(row.pk): row for row in variables}
    for context in map(AskedStates.of, rounds):
        for states_key in context.states_keys.values():
            pk, _meaning, number = states_key.split(".")
            if pk in rows and len(number) < DIGEST_LENGTH:
                asked = context.definitions[pk]
                content, aliases = _content(asked), rows[pk].states_aliases
                aliases[content] = list(dict.fromkeys([number, *aliases.get(content, ())]))
    for row in rows.values():
        row.save(update_fields=["states_aliases"])


def numbered(variable: Mapping[str, Any]) -> dict[str, list[str]]:
    """The `states_aliases` under which a variable keeps the key that it had."""
    return {_content(variable): [str(variable["states_version"])]}


def _content(fields: Mapping[str, Any]) -> str:
    return states_digest(fields["kind"], tuple(fields["states"]), tuple(fields["cut_points"]))
