"""What the names of a study folder's files say about them."""

from pathlib import PurePosixPath

from elicitation.maths.names import is_near_miss

EXPORTED = ("rounds", "candidates", "asked", "link_verdicts", "statement_verdicts", "sources")
TABLES = (
    *("variables", "rankings", "ratings", "links", "answers", "literature", "impossible"),
    *("statements", "scenarios", "judgements", "proposed", "groups", "kept", "expectations"),
    *EXPORTED,
)
_WRITTEN = {"tables.csv", "fits.csv", "comparison.csv", "names.csv", "report.html"}
_LITTER = (".", "~$", "__macosx", "thumbs.db", "desktop.ini", "icon\r")
_RESULTS = ("consensus", "result", "summary", "output")  # As people name what commands print.
_TABULAR = {"", ".csv", ".tsv", ".txt", ".xls", ".xlsx", ".xlsm", ".xlsb", ".ods", ".numbers"}


def file_names(table: str) -> tuple[str, str]:
    return f"{table}.csv", f"{table}.xlsx"


_READ = {"study.toml", "study.json", *(name for table in TABLES for name in file_names(table))}


def is_litter(path: PurePosixPath) -> bool:
    return any(part.lower().startswith(_LITTER) for part in path.parts if part != "..")


def is_ours(path: PurePosixPath) -> bool:
    """A file that some command reads from the folder, or that `build` writes."""
    name = path.name.lower()
    return str(path).lower() in _READ or name in _WRITTEN or name.startswith("network.")


def looks_like(path: PurePosixPath, table: str) -> bool:
    """It has nearly the table's name, or the wrong ending, or is in a folder of its own."""
    stem = path.name.lower().partition(".")[0]
    if is_ours(path) or (stem in TABLES and stem != table) or any(w in stem for w in _RESULTS):
        return False
    names = (path.stem, *path.parent.parts)
    return stem == table or (
        path.suffix.lower() in _TABULAR and any(is_near_miss(name, table) for name in names)
    )


def looks_like_settings(path: PurePosixPath) -> bool:
    return len(path.parts) == 1 and ".toml" in path.name.lower() and path.name != "pyproject.toml"
