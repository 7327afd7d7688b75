"""groups.csv: the group of each panellist that the other tables name."""

from natsort import natsorted

from elicitation.errors import InputError, quoted
from elicitation.files.folder import FolderTable, StudyFolder
from elicitation.files.notes import note, notes_to
from elicitation.files.rows import Row
from elicitation.maths.groups import group_key, group_names
from elicitation.maths.names import name_key

GROUPS = FolderTable("groups", ("panellist", "group"))


def read_groups(folder: StudyFolder) -> dict[str, str]:
    """By a panellist's `name_key`, and empty without the table. A blank group is left out."""
    if not folder.has(GROUPS.name):
        return {}
    group_of: dict[str, str] = {}
    names: list[str] = []

    def read_row(row: Row) -> None:
        who = row.filled("panellist")
        typed = row.text("group")
        try:
            names[:] = group_names([*names, typed])
        except InputError as error:
            raise row.error(*error.problems) from None
        group = next((name for name in names if group_key(name) == group_key(typed)), "")
        if group and group_of.setdefault(key := name_key(who), group) != group:
            raise row.error(f"{who} is in both “{group_of[key]}” and “{group}”. Keep one.")

    GROUPS.read(folder).parse(read_row)
    return group_of


def note_unlisted(folder: StudyFolder) -> None:
    """Once the answers are read, say who has no row. An export leaves people out on purpose."""
    if not folder.has(GROUPS.name) or folder.has("rounds"):
        return
    with notes_to(lambda _sentence: None):  # `read_groups` says them.
        table = GROUPS.read(folder)
    listed = {name_key(row.text("panellist")) for row in table.rows}
    answered = {name_key(who): who for who in sorted(folder.panellists, reverse=True)}
    if unlisted := natsorted(answered[key] for key in answered.keys() - listed):
        note(
            f"{table.name}: No row, and so no group, for {quoted(unlisted)}. "
            "Name each person as the answers do."
        )
