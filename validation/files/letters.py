"""Each patient's first letter, from a table, a file, a folder or a zip. No error quotes one."""

import io
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePath

from elicitation.errors import InputError
from elicitation.files.notes import note
from elicitation.files.sheets import MAX_UNPACKED_BYTES
from elicitation.files.sources import Source, decode, load
from elicitation.files.tables import MAX_PROBLEMS, Row, read_table
from elicitation.maths.names import name_key
from validation.files.letter_forms import with_answers_joined
from validation.files.letter_names import owners, possible_orders, readings, split_date
from validation.maths.letters.extraction import MAX_CHARACTERS

DOCUMENTS = (".txt", ".docx", ".pdf", ".doc", ".docm", ".rtf", ".odt")
_TABLE_HEADINGS = re.compile(rb"(?=.*patient)(?=.*text)[^\r\n.]*\t", re.I)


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


@dataclass(frozen=True)
class Letter:
    patient: str
    date: str  # As typed, and perhaps blank.
    place: str  # Its file, or file and row.
    text: str = field(repr=False)
    problem: str = ""  # Why it has no text.


@dataclass(frozen=True)
class Letters:
    first: tuple[Letter, ...]  # One a patient.
    later: int  # How many were set aside.
    unread: tuple[str, ...]  # A message for each patient whose first letter has no text to read.


def read_letters(source: Source) -> Letters:
    letters = list(_letters(source))
    first = _first_of_each(letters)
    unread = tuple(letter.problem for letter in first if letter.problem)
    if len(unread) == len(first):
        name = source[0] if isinstance(source, tuple) else source
        raise InputError(*unread[:MAX_PROBLEMS] or [f"{name}: It holds no letters."])
    read = tuple(letter for letter in first if not letter.problem)
    return Letters(read, len(letters) - len(first), unread)


def _letters(source: Source) -> Iterable[Letter]:
    if not isinstance(source, tuple) and (folder := Path(source)).is_dir():
        paths = [x.relative_to(folder).as_posix() for x in sorted(folder.rglob("*")) if x.is_file()]
        return _from_files(paths, lambda path: load(folder / path)[1])
    name, content = load(source)
    suffix = PurePath(name).suffix.lower()
    if suffix == ".zip":
        return _from_zip(name, content)
    if suffix in DOCUMENTS and not is_text_table(name, content):
        return _from_files([name], lambda path: content)
    table = read_table((name, content), required=["patient", "text"], optional=["date"])
    return table.parse(_from_row)


def is_text_table(name: str, content: bytes) -> bool:
    """Excel's tab-separated text has the same ending as a letter."""
    start = content[:500].replace(b"\0", b"")
    return name.lower().endswith(".txt") and bool(_TABLE_HEADINGS.match(start))


def _from_zip(name: str, content: bytes) -> list[Letter]:
    with opened_zip(name, content) as archive:
        members = [member for member in archive.infolist() if not member.is_dir()]
        paths = [member.filename.replace("\\", "/") for member in members]
        if twice := [path for path, count in Counter(paths).items() if count > 1]:
            raise InputError(f"{twice[0]}: Two files have this name. Name each after its patient.")
        by_path = dict(zip(paths, members, strict=True))

        def unpack(path: str) -> bytes:
            try:
                return archive.read(by_path[path])
            except Exception:  # Each compression method raises its own error.
                raise InputError(f"{name}: The file is damaged or has a password.") from None

        return _from_files(paths, unpack)


def _from_files(paths: list[str], read: Callable[[str], bytes]) -> list[Letter]:
    used = []
    for path in paths:
        if _is_clutter(path):
            continue
        if _may_be_letter(PurePath(path)):
            used.append(path)
        else:
            note(f"{path}: It is not used, as it is not a letter in .txt, .docx or .pdf.")
    letters = []
    for path, owner in owners(used).items():
        content = read(path)
        if owner.is_doubtful and "/" in path:
            note(f"{path}: The file's name is taken as the patient, and not its folder's.")
        try:
            letters.append(Letter(owner.patient, owner.date, path, text_of(path, content)))
        except InputError as error:
            letters.append(Letter(owner.patient, owner.date, path, "", str(error)))
    return letters


def _may_be_letter(path: PurePath) -> bool:
    """A dated picture may be a scanned first letter, for which no later one may stand in."""
    if path.suffix.lower() in (".jpg", ".jpeg", ".png", ".tif", ".tiff"):
        return bool(split_date(path.stem)[1])
    return path.suffix.lower() in DOCUMENTS and path.stem.lower() != "readme"


def _is_clutter(name: str) -> bool:
    return any(
        part.startswith((".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini"))
        for part in PurePath(name).parts
    )


def _from_row(row: Row) -> Letter:
    text, place = row.text("text"), f"{row.layout.file}, row {row.number}"
    if len(text) > MAX_CHARACTERS:
        raise row.error(f"A letter may hold {MAX_CHARACTERS:,} characters at most.")
    problem = "" if text else row.problem("The letter has no text.")
    return Letter(row.filled("patient"), row.text("date"), place, text, problem)


def _first_of_each(letters: list[Letter]) -> list[Letter]:
    by_patient = defaultdict(list)
    for letter in letters:
        by_patient[name_key(letter.patient)].append(letter)
    dates = {typed: readings(typed) for typed in {letter.date for letter in letters}}
    orders = possible_orders(dates.values())
    first, problems = [], []
    for own in by_patient.values():
        if len(own) == 1:
            first += own
        elif undated := [letter for letter in own if not dates[letter.date]]:
            problems.append(
                f"{undated[0].place}: The patient has several letters, so this one needs a date "
                "such as 2024-03-25."
            )
        elif (
            len(
                earliest := {
                    min((dates[x.date][o], i) for i, x in enumerate(own))[1] for o in orders
                }
            )
            == 1
        ):
            first.append(own[earliest.pop()])
        else:
            problems.append(
                f"{own[0].place}: The patient's dates could be day first or month first. "
                "Write them as 2024-03-25."
            )
    if problems:
        raise InputError(*problems[:MAX_PROBLEMS])
    return first
