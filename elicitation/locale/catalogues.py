"""Brings each language's catalogue up to date with the source, and compiles it.

`scripts/messages` runs this. It needs GNU gettext and polib, which an installed site does not.
"""

import subprocess
import tempfile
from fnmatch import fnmatch
from pathlib import Path

import django
import polib
from django.conf import settings
from django.utils.translation.template import templatize

FOLDER = Path(__file__).parent
ROOT = FOLDER.parents[1]
KEYWORDS = [
    *("gettext_noop", "gettext_lazy", "ngettext_lazy:1,2", "pgettext:1c,2", "pgettext_lazy:1c,2"),
    *("npgettext:1c,2,3", "npgettext_lazy:1c,2,3"),
]


def sources() -> list[Path]:
    lines = (FOLDER / "sources.txt").read_text().splitlines()
    patterns = [line for line in lines if line and not line.startswith("#")]
    folders = {ROOT / pattern.split("/")[0] for pattern in patterns}
    return sorted(
        path
        for folder in folders
        for path in folder.rglob("*")
        if path.suffix in {".py", ".html", ".txt", ".js"}
        and any(fnmatch(path.relative_to(ROOT).as_posix(), pattern) for pattern in patterns)
    )


def messages() -> polib.POFile:
    """Every message in the sources, with the files that it is in."""
    with tempfile.TemporaryDirectory() as scratch:
        names = []
        for path in sources():
            text = path.read_text(encoding="utf-8")
            names.append(path.relative_to(ROOT).as_posix())
            copy = Path(scratch, names[-1])
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_text(text if path.suffix == ".py" else templatize(text), encoding="utf-8")
        options = ["--language=Python", "--from-code=UTF-8", "--add-comments=Translators"]
        keywords = [f"--keyword={keyword}" for keyword in KEYWORDS]
        command = ["xgettext", *options, *keywords, "--add-location=file", "--output=-", *names]
        found = subprocess.run(command, cwd=scratch, check=True, capture_output=True)
    return polib.pofile(found.stdout.decode(), encoding="utf-8")


def languages() -> list[str]:
    return [code for code, _name in settings.LANGUAGES if not code.startswith("en")]


def path_of(language: str) -> Path:
    return FOLDER / language / "LC_MESSAGES" / "django.po"


def updated(language: str, found: polib.POFile) -> polib.POFile:
    """The messages found, in their order, with the translations that the language has."""
    path = path_of(language)
    old = polib.pofile(path) if path.exists() else polib.POFile()
    known = {entry.msgid_with_context: entry for entry in old}
    catalogue = polib.pofile(str(found), encoding="utf-8", wrapwidth=100)
    catalogue.header, catalogue.metadata_is_fuzzy = old.header, False
    catalogue.metadata = old.metadata or {
        "Content-Type": "text/plain; charset=UTF-8",
        "Language": language,
        "Plural-Forms": "nplurals=2; plural=(n != 1);",
    }
    for entry in catalogue:
        before = known.get(entry.msgid_with_context)
        if before and before.msgid_plural == entry.msgid_plural:
            entry.msgstr, entry.msgstr_plural = before.msgstr, before.msgstr_plural
            entry.tcomment = before.tcomment
    return catalogue


def save(language: str, catalogue: polib.POFile) -> None:
    """The compiled file is committed, so that installing from a git URL needs no gettext."""
    path = path_of(language)
    path.parent.mkdir(parents=True, exist_ok=True)
    catalogue.save(path)
    catalogue.save_as_mofile(path.with_suffix(".mo"))


if __name__ == "__main__":
    django.setup()
    found = messages()
    for language in languages():
        catalogue = updated(language, found)
        save(language, catalogue)
        print(f"{path_of(language)}: {len(catalogue.untranslated_entries())} to translate")
