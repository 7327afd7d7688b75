"""A file's bytes and text, from a path or an upload, within the size limit."""

import io
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import IO

from elicitation.errors import InputError
from elicitation.files.notes import note

Source = Path | str | tuple[str, bytes]  # A path, or an upload's name and content.
Content = bytes | Path  # A path is read a piece at a time, and never held whole.

MAX_BYTES = 50_000_000
MAX_STREAMED_BYTES = 1_000_000_000
PIECE = 2**20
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


def streamed(source: Source) -> tuple[str, Content]:
    """As `load`, but a file is left on the disk. A pipe is not, because it reads only once."""
    if isinstance(source, tuple) or not (path := Path(source)).is_file():
        return load(source)
    _check_size(path.name, path.stat().st_size, MAX_STREAMED_BYTES)
    return path.name, path


def read_limited(name: str, stream: IO[bytes], most_bytes: int = 0) -> bytes:
    limit = most_bytes or MAX_BYTES
    return _within_limit(name, stream.read(limit + 1), limit)


def decode(name: str, content: bytes) -> str:
    with text_opener(name, content)() as text:
        return text.read()


def text_opener(name: str, content: Content) -> Callable[[], IO[str]]:
    """Checks that all of it is text. Line ends are kept."""
    encoding = _encoding(name, content)

    def open_text() -> IO[str]:
        return io.TextIOWrapper(_open(content), encoding.replace("utf_8", "utf_8_sig"), newline="")

    line = 1
    try:
        for piece in pieces(open_text):
            before, nul, _ = piece.partition("\0")  # PostgreSQL cannot store it.
            line += before.count("\n")
            if nul:
                raise InputError(
                    f"{name}, line {line}: This holds a NUL character, which is not text. "
                    + _SAVE_AGAIN
                )
    except UnicodeError:
        raise _not_text(name) from None
    if encoding != "utf_8":
        note(f"{name}: Read as {ENCODINGS[encoding]} text.")
    return open_text


def pieces(open_text: Callable[[], IO[str]]) -> Iterator[str]:
    """Each is of whole lines."""
    with open_text() as text:
        while piece := text.read(PIECE):
            yield piece + text.readline()


def _encoding(name: str, content: Content) -> str:
    """Told from the first piece that is not plain ASCII."""
    with _open(content) as stream:
        while (sample := bytearray(stream.read(PIECE))).isascii():
            if not sample:
                return "utf_8"
        while sample[-1] > 127 and (more := stream.read(2)):  # Cut no character in two.
            sample += more
    from charset_normalizer import from_bytes

    # Any text is welcome, however odd, so a sample of one byte and no threshold make the library
    # take the first of the encodings in which the whole piece is valid.
    match = from_bytes(
        bytes(sample),
        cp_isolation=list(ENCODINGS),
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None:
        raise _not_text(name)
    return match.encoding


def _open(content: Content) -> IO[bytes]:
    return content.open("rb") if isinstance(content, Path) else io.BytesIO(content)


def _not_text(name: str) -> InputError:
    return InputError(f"{name}: This is not text in UTF-8, UTF-16 or Windows-1252. {_SAVE_AGAIN}")


def _within_limit(name: str, content: bytes, limit: int) -> bytes:
    _check_size(name, len(content), limit)
    return content


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise InputError(f"{name}: The file is over the limit of {limit // 10**6} MB.")
