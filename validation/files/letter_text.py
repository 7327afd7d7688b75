"""The text of one letter's file. No message quotes it."""

import io
import zipfile
from pathlib import PurePath

from elicitation.errors import InputError
from elicitation.files.sheets import MAX_UNPACKED_BYTES
from elicitation.files.sources import decode
from validation.files.letter_forms import with_answers_joined
from validation.maths.letters.extraction import MAX_CHARACTERS


def text_of(name: str, content: bytes) -> str:
    reader = {".txt": decode, ".docx": _word, ".pdf": _pdf}.get(PurePath(name).suffix.lower())
    if reader is None:
        raise InputError(f"{name}: Save the letter as .txt, .docx or .pdf.")
    try:
        text = reader(name, content)
    except InputError:
        raise
    except Exception:  # The libraries pass on whatever their parsers raise.
        raise InputError(f"{name}: The file is damaged or has a password.") from None
    if not text.strip():
        raise InputError(
            f"{name}: It has no text. If it is a scan, run text recognition (OCR) first."
        )
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{name}: A letter may hold {MAX_CHARACTERS:,} characters at most.")
    return text


def opened_zip(name: str, content: bytes) -> zipfile.ZipFile:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        raise InputError(f"{name}: The file is damaged or has a password.") from None
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"{name}: It unpacks to over the limit of {MAX_UNPACKED_BYTES // 10**6} MB."
        )
    return archive


def _pdf(name: str, content: bytes) -> str:
    from validation.files.letter_pdf import pdf_text  # Its libraries are slow to load.

    return with_answers_joined(pdf_text(name, content))


def _word(name: str, content: bytes) -> str:
    from validation.files.letter_word import word_text

    opened_zip(name, content).close()
    return with_answers_joined(word_text(name, content))
