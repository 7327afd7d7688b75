"""The patient and the date that a letter's file name, folder or row gives."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from pathlib import PurePosixPath

from elicitation.errors import InputError
from elicitation.files.tables import MAX_PROBLEMS
from elicitation.maths.names import name_key

ORDERS = {"day first": "%d %m", "month first": "%m %d"}
_EITHER = ("%Y %m %d", "%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y", "%d %B %y", "%d %b %y")


def readings(typed: str) -> dict[str, datetime]:
    """The moment that a date means in each order in which it can be read."""
    with suppress(ValueError):
        return dict.fromkeys(ORDERS, datetime.fromisoformat(typed).replace(tzinfo=None))
    plain = re.sub(r"(?<=\d)(st|nd|rd|th)\b|(?<=sep)t(?!e)", "", typed.lower())
    plain = re.sub(r"^(\d\d)(\d\d)(\d{4})$", r"\1 \2 \3", plain)
    plain = re.sub(r"[-/._,\s]+|(?<=\d)(?=[a-z])|(?<=[a-z])(?=\d)", " ", plain).strip()
    clock = ("", " %H:%M", " %H:%M:%S")[min(plain.count(":"), 2)]
    if plain.endswith((" am", " pm")):
        clock = clock.replace("%H", "%I") + " %p"
    found = {}
    for order, start in ORDERS.items():
        for pattern in (f"{start} %Y", f"{start} %y", *_EITHER):
            with suppress(ValueError):
                found[order] = datetime.strptime(plain, pattern + clock)
                break
    return found


def possible_orders(dates: Iterable[dict[str, datetime]]) -> set[str]:
    """One date such as 25/03/2024 settles the order for its whole file."""
    return set(ORDERS).intersection(*filter(None, dates))


_MONTH = (
    "(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    "|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_YEAR, _DAY = r"(?:19|20)\d\d", r"[0-3]?\d"
_DATES = [
    re.compile(rf"(?<![^\W_])(?:{pattern})(?![^\W_])", re.I)
    for pattern in (
        rf"{_YEAR}([-._ /]){_DAY}\1{_DAY}",
        rf"{_DAY}([-._ ]){_DAY}\1{_YEAR}",
        rf"{_DAY}(?:st|nd|rd|th)?[-._ ]?{_MONTH}[-._ ]?(?:{_YEAR}|\d\d)",
        rf"{_MONTH}[-._ ]{_DAY},?[-._ ]{_YEAR}",
        rf"{_DAY}([-._]){_DAY}\1\d\d",
    )
]
_EIGHT_DIGITS = re.compile(rf"(?<![^\W_])(?:{_YEAR}[01]\d[0-3]\d|[0-3]\d[0-3]\d{_YEAR})(?![^\W_])")
# Words that say what a file or folder holds, and not whose it is.
_KIND = (
    r"(?:referral|letter|gp|clinic|note|scan|doc|document|form|copy|final|discharge|summary"
    r"|follow[-_ ]?up|review|reply|report|first|second|correspondence|batch|site|export)s?"
)
_KINDS = rf"{_KIND}(?:[-_ ]?\d{{1,3}}(?!\d))?"
_NO_ONE = re.compile(rf"(?:(?:{_KINDS}|{_MONTH}|{_YEAR}(?:-\d\d)?)(?:[-_ ]+|$))*", re.I)
_AROUND_ID = re.compile(rf"^(?:{_KIND}[-_ ]+)+(?!\d{{1,3}}$)|(?:[-_ ]+{_KINDS}| ?\(\d\))+$", re.I)


@dataclass(frozen=True)
class Owner:
    patient: str
    date: str
    is_doubtful: bool = False  # The file is taken to name the patient, though its folder might.


def split_date(name: str) -> tuple[str, str]:
    """The name without its dates, and its date if it has just one."""
    dates: list[str] = []
    # Eight digits are an id, unless something else in the name can be.
    rest = _EIGHT_DIGITS.sub("", name)
    for pattern in [
        *_DATES,
        *[_EIGHT_DIGITS] * bool(re.search(r"\d|^letter|^referral", rest, re.I)),
    ]:
        dates += [found[0] for found in pattern.finditer(name)]
        name = pattern.sub("\0", name)
    name = re.sub(r"[-_ (]*\0[-_ )]*", "_", name).strip("_") if dates else name
    return name, dates[0] if len(dates) == 1 else ""


def owners(paths: list[str]) -> dict[str, Owner]:
    parents = {path: PurePosixPath(path).parent.parts for path in paths}
    levels = zip(*parents.values(), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    found = {path: _owner(PurePosixPath(path), shared) for path in paths}
    doubtful = defaultdict(list)
    for path, owner in found.items():
        if owner.is_doubtful:
            doubtful[name_key(owner.patient)].append(path)
    problems = [
        f"{own[0]}: Files of this name could be one patient's or several patients'. "
        "Start each file's name with its patient's id, as in A17_2024-03-25.pdf."
        for own in doubtful.values()
        if len({parents[path] for path in own}) > 1
        or (own[1:] and _is_no_one(found[own[0]].patient))
    ]
    if problems:
        raise InputError(*problems[:MAX_PROBLEMS])
    return found


def id_only(path: str) -> str:
    """The path without its date, and without its folders unless one is the patient's id."""
    file = PurePosixPath(path)
    stem = split_date(file.stem)[0]
    if _is_no_one(stem) and not _has_digit(stem) and not (owner := _owner(file, 0)).is_doubtful:
        return f"{owner.patient}/{stem}{file.suffix}"
    return stem + file.suffix


def _is_no_one(name: str) -> bool:
    return bool(_NO_ONE.fullmatch(name))


def _has_digit(name: str) -> bool:
    return bool(re.search(r"\d", name))


def _owner(path: PurePosixPath, shared: int) -> Owner:
    """`shared` counts the outer folders that every file is in."""
    stem, date = split_date(path.stem)
    folders = [split_date(part) for part in path.parent.parts]
    date = date or next((own for _, own in reversed(folders) if own), "")
    named = [(depth, name) for depth, (name, _) in enumerate(folders) if not _is_no_one(name)]
    # A folder such as 2011 among others that name no one may be a year or a patient's number.
    named = named or [(d, x) for d, (x, _) in enumerate(folders) if x.isdigit() and d >= shared]
    depth, folder = max(named, key=lambda x: (_has_digit(x[1]), x[0]), default=(-1, ""))
    if _is_no_one(stem) and not (_has_digit(stem) and (depth < shared or stem.isdigit())):
        return Owner(folder, date) if folder else Owner(stem or path.stem, date, is_doubtful=True)
    patient = _AROUND_ID.sub("", stem) or stem
    if depth < shared:
        return Owner(patient, date)
    if re.search(rf"(?<![^\W_]){re.escape(folder)}(?![^\W_])", stem, re.I):
        return Owner(folder, date)
    if _has_digit(patient) == _has_digit(folder) or (
        folder.isdigit() and re.fullmatch(_YEAR, folder)
    ):
        return Owner(patient, date, is_doubtful=not _is_no_one(folder))
    return Owner(folder, date) if _has_digit(folder) else Owner(patient, date, patient.isdigit())
