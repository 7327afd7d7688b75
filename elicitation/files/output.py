"""Writing files: CSV whose text cannot run as a formula, and saving whole files or none."""

import csv
import io
import os
import re
import zipfile
from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from pathlib import Path
from tempfile import TemporaryDirectory

from elicitation.errors import InputError

_STARTS_FORMULA = re.compile(r"['\s]*[=+\-@]")
# "-", "++", "+ve" and "-5" are ordinary states, and can neither call nor refer to anything.
_INERT = re.compile(r"['\s]*(?:[+-]+(?:[^\W\d]| )*|[+-]\d+(?:\.\d+)?)")
SAMPLE_BYTES = 65_536


def escape(text: str) -> str:
    return f"'{text}" if _needs_escape(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _needs_escape(text) else text


def _needs_escape(text: str) -> bool:
    return bool(_STARTS_FORMULA.match(text)) and not _INERT.fullmatch(text)


def write_all(out: Path, files: Mapping[str, bytes], *, inputs: Iterable[Path | str] = ()) -> None:
    """A full disk must not leave half of one network beside half of an earlier one."""
    sources = [source for source in map(Path, inputs) if source.exists()]
    found = {name: _obstacle(out / name, new, sources) for name, new in files.items()}
    if problems := [f"{out / name}: {why}" for name, why in found.items() if why]:
        raise InputError(*problems)
    out.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(dir=out) as staging:
            for name, content in files.items():
                with Path(staging, name).open("wb") as file:
                    file.write(content)
                    file.flush()
                    os.fsync(file)
            for name in files:
                Path(staging, name).replace(out / name)
    except OSError as error:
        raise InputError(f"{out}: {error.strerror}. Nothing was written.") from error


def write_one(path: Path, content: bytes, *, inputs: Iterable[Path | str] = ()) -> None:
    if path.is_char_device() or path.is_fifo():  # Such as /dev/stdout, which cannot be replaced.
        path.write_bytes(content)
    else:
        target = path.resolve() if path.is_symlink() else path
        write_all(target.parent, {target.name: content}, inputs=inputs)


def _obstacle(path: Path, new: bytes, inputs: list[Path]) -> str:
    if not path.exists():
        return ""
    if not path.is_file():
        return "A folder is in the way of this file."
    if any(path.samefile(source) for source in inputs):
        return "This is one of the command's inputs. Give the output another name."
    if not _is_same_kind(path, new):
        return "A file of another kind has this name. Move it, or give the output another name."
    return ""


def _is_same_kind(path: Path, new: bytes) -> bool:
    """Whether `new` could be a later version of the file at `path`."""
    with path.open("rb") as file:
        old = file.read(SAMPLE_BYTES)
    if not old:
        return True
    if new.startswith(b"PK"):
        return zipfile.is_zipfile(path) and zipfile.Path(path, "study.toml").exists()
    if path.suffix.lower() in (".csv", ".html"):  # These extensions say nothing of the content.
        return old.splitlines()[0] == new.splitlines()[0]
    return b"\0" not in old


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Numbers get 15 significant figures, booleans become yes or no, and None a blank."""
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_cell, header))
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, str):
        # Before Python 3.13 a lone carriage return is not quoted, and would start a new row.
        return escape(value.replace("\r\n", "\n").replace("\r", "\n"))
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, float | Fraction):
        return repr(float(f"{float(value):.15g}"))
    return "" if value is None else str(value)
