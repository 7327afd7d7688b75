"""A file's bytes, from a path or an upload, within the size limit."""

import math
from pathlib import Path
from typing import IO

from charset_normalizer import from_bytes

from elicitation.errors import InputError
from elicitation.files.notes import note

Source = Path | str | tuple[str, bytes]  # A path, or an upload's name and content.

MAX_BYTES = 50_000_000
ENCODINGS = {"utf_8": "UTF-8", "utf_16": "UTF-16", "cp1252": "Windows-1252"}
_SAVE_AGAIN = "Save the file again as UTF-8 (in Excel: Save As, then “CSV UTF-8”)."


def load(source: Source, most_bytes: int = 0) -> tuple[str, bytes]:
    if isinstance(source, tuple):
        return source[0], _within_limit(*source, most_bytes or MAX_BYTES)
    path = Path(source)
    try:
        with path.open("rb") as stream:
            return path.name, read_limited(path.name, stream, most_bytes)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None


def read_limited(name: str, stream: IO[bytes], most_bytes: int = 0) -> bytes:
    limit = most_bytes or MAX_BYTES
    return _within_limit(name, stream.read(limit + 1), limit)


def decode(name: str, content: bytes) -> str:
    # Any text is welcome, however odd, so a sample of one byte and no threshold make the library
    # take the first of the encodings in which the whole file is valid.
    match = from_bytes(
        content,
        cp_isolation=list(ENCODINGS),
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise InputError(
            f"{name}: This is not text in UTF-8, UTF-16 or Windows-1252. {_SAVE_AGAIN}"
        )
    text = str(match)
    if "\0" in text:  # PostgreSQL cannot store it.
        line = text.count("\n", 0, text.index("\0")) + 1
        raise InputError(
            f"{name}, line {line}: This holds a NUL character, which is not text. {_SAVE_AGAIN}"
        )
    if match.encoding != "utf_8":
        note(f"{name}: Read as {ENCODINGS[match.encoding]} text.")
    return text


def _within_limit(name: str, content: bytes, limit: int) -> bytes:
    if len(content) > limit:
        raise InputError(f"{name}: The file is over the limit of {limit // 10**6} MB.")
    return content
