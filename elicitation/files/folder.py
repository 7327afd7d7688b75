"""A study as files: a directory, or a zip of one."""

import io
import json
import tomllib
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import Any

import msgspec

from elicitation.config.languages import LANGUAGES
from elicitation.errors import InputError, quoted
from elicitation.files.folder_names import (
    EXPORTED,
    file_names,
    is_litter,
    is_ours,
    looks_like,
    looks_like_settings,
)
from elicitation.files.notes import note, notes_to
from elicitation.files.output import csv_text
from elicitation.files.percents import UNITS, in_percentages
from elicitation.files.rows import Row, round_in
from elicitation.files.sources import Source, decode, load, read_limited
from elicitation.files.tables import InputTable, read_table
from elicitation.maths.categories import (
    PROTOCOL,
    Categories,
    StudyCategory,
    described,
    typed_categories,
)
from elicitation.maths.settings import OWN_WORDS, MethodSettings

FORMAT = 2  # What exports say. Raise it when the last release could not read them.
# The keys of study.toml that say how to read a table.
UNIT_KEYS = ("answers_in", "judgements_in", "literature_in")
SURVEY_KEYS = (
    *("statement_sheet", "statement_columns", "statement_wording", "statement_codes"),
    *("statement_round_column", "statement_rounds", "statement_skip_rows", "statement_keep_rows"),
)
_File = tuple[str, bytes]
_Files = dict[PurePosixPath, Callable[[], _File]]


class StudyFolder:
    """Every file is optional until it is asked for. File names match ignoring case.

    A file that no command reads is noted, and one that looks like a wanted table is refused.
    """

    def __init__(self, source: Source) -> None:
        self.name = source[0] if isinstance(source, tuple) else str(source)
        is_folder = not isinstance(source, tuple) and Path(source).is_dir()
        self._files = _listed(Path(self.name)) if is_folder else _zipped(*load(source))
        self.panellists: set[str] = set()  # Named in the answers read, for groups.csv to check.
        self._unused = sorted(path for path in self._files if not is_ours(path))
        if (study := self.file("study.toml")) is None:
            self._refuse_strays(filter(looks_like_settings, self._unused), "study.toml")
        text = decode(*study) if study else ""
        self.title, self.population, self.improvement, self.settings, choices = _study(text)
        self.own_words: dict[str, str] = {key: choices[key] for key in OWN_WORDS}
        self.language: str = choices["language"]
        self.is_simulated: bool = choices["simulated"]
        self.categories: tuple[StudyCategory, ...] = choices["categories"]
        self.grids: list[tuple[str, str]] | None = choices["grids"]
        self.survey = {key: choices[key] for key in SURVEY_KEYS if key in choices}
        self._units = {key: choices.get(key) for key in UNIT_KEYS}
        if unused := [p.parts[0] + "/" * (len(p.parts) > 1) for p in self._unused]:
            note(f"{self.name}: Unused files: {quoted([*dict.fromkeys(unused)])}.")

    def has(self, table: str) -> bool:
        if self._paths(*file_names(table)):
            return True
        if table not in EXPORTED:
            self._refuse_strays(self._like(table), " or ".join(file_names(table)))
        return False

    def source(self, table: str) -> _File:
        """`source("ratings")` is the name and content of ratings.csv or ratings.xlsx."""
        if not self.has(table) or (file := self.file(*file_names(table))) is None:
            raise InputError(f"{self.name}: There is no {' or '.join(file_names(table))}.")
        return file

    def table(
        self, name: str, *, required: Sequence[str] = (), optional: Iterable[str] = ()
    ) -> InputTable:
        optional, is_export = tuple(optional), self.has("rounds")
        read = partial(read_table, required=required, optional=optional, free_form=is_export)
        table = read(self.source(name))
        for path in self._like(name):
            if self._columns_of(path, read) == set(table.columns):
                raise InputError(
                    f"{self.name}: “{path}” has the same columns as {table.name}. "
                    f"Put its rows in {table.name}, or move it out of the folder."
                )
        if "panellist" in required and name != "groups" and self._paths(*file_names("groups")):
            self.panellists.update(row.text("panellist") for row in table.rows)
        if "percent" in table.columns and (key := f"{name}_in") in UNIT_KEYS and not is_export:
            return in_percentages(table, key, self._units[key])
        return table

    def file(self, *names: str) -> _File | None:
        """The one file that has any of these names."""
        if len(found := self._paths(*names)) > 1:
            both = " and ".join(sorted(map(str, found)))
            raise InputError(f"{self.name}: It holds both {both}. Keep one.")
        return self._files[found[0]]() if found else None

    def _paths(self, *names: str) -> list[PurePosixPath]:
        return [path for path in self._files if str(path).lower() in names]

    def _like(self, table: str) -> list[PurePosixPath]:
        """A folder with a study.toml of its own, such as an export, is another study."""
        studies = {path.parent for path in self._unused if path.name == "study.toml"}
        return [p for p in self._unused if looks_like(p, table) and p.parent not in studies]

    def _columns_of(self, path: PurePosixPath, read: Callable[[_File], InputTable]) -> set[str]:
        with suppress(InputError), notes_to(lambda _sentence: None):
            return set(read(self._files[path]()).columns)
        return set()

    def _refuse_strays(self, paths: Iterable[PurePosixPath], wanted: str) -> None:
        if problems := [
            f"{self.name}: “{path}” would not be read. Save it as {wanted}, beside the other "
            "tables, or move it out of the folder."
            for path in paths
        ]:
            raise InputError(*problems)


@dataclass(frozen=True)
class FolderTable:
    """One table of a study folder: its name and columns, for reading and for writing."""

    name: str
    columns: tuple[str, ...]
    optional: tuple[str, ...] = ()  # Those of the columns that a typed file may leave out.

    def read(self, folder: StudyFolder) -> InputTable:
        required = [column for column in self.columns if column not in self.optional]
        return folder.table(self.name, required=required, optional=self.optional)

    def write(self, rows: Iterable[Sequence[object]]) -> dict[str, str]:
        """The text, under its file name."""
        return {f"{self.name}.csv": csv_text(self.columns, rows)}


def _listed(folder: Path) -> _Files:
    """Its files, and those one folder down."""
    paths = (path for pattern in ("*", "*/*") for path in folder.glob(pattern))
    named = {PurePosixPath(path.relative_to(folder).as_posix()): path for path in paths}
    return {
        name: partial(load, path)
        for name, path in named.items()
        if not (is_litter(name) or path.is_dir())
    }


def _zipped(name: str, content: bytes) -> _Files:
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        cause = "A study must be a folder or a .zip file. This is neither, or is damaged."
        raise InputError(f"{name}: {cause}") from None

    def read(member: str) -> tuple[str, bytes]:
        file = PurePosixPath(member).name
        try:
            with archive.open(member) as stream:
                return file, read_limited(file, stream)
        except InputError:
            raise
        except Exception:  # Each compression method has errors of its own.
            raise InputError(f"{name}: {file} is damaged or has a password.") from None

    members = [member for member in archive.namelist() if not member.endswith(("/", "\\"))]
    named = {member: PurePosixPath(member.replace("\\", "/")) for member in members}
    kept = {member: path for member, path in named.items() if not is_litter(path)}
    top = min(kept.values(), key=lambda path: len(path.parts), default=PurePosixPath()).parent
    is_wrapped = all(top in path.parents for path in kept.values())
    counts = Counter(path.name.lower() for path in kept.values())
    files: _Files = {}
    for member, path in kept.items():
        bare = PurePosixPath(path.name)
        if is_ours(bare) and counts[path.name.lower()] == 1:  # Read from any folder in the zip.
            path = bare
        elif is_wrapped:
            path = path.relative_to(top)
        files[path] = partial(read, member)
    return files


def write_study_toml(
    title: str,
    population: str,
    improvement: str,
    settings: MethodSettings,
    categories: Categories = PROTOCOL,
    more: Mapping[str, Any] | None = None,
    **own_words: str,
) -> dict[str, str]:
    words = {"title": title, "population": population, "improvement": improvement}
    words |= {key: word for key, word in own_words.items() if word}
    values = {"format": FORMAT, **words, **(more or {}), **asdict(settings)}
    tables = [] if tuple(categories) == PROTOCOL else described(categories)
    text = "\n[[categories]]\n".join(map(_toml_lines, [values, *tables]))
    return {"study.toml": text.replace("\x7f", "\\u007f")}  # JSON allows it bare; TOML does not.


def check_format(number: object) -> None:
    if number not in range(1, FORMAT + 1):
        raise InputError(f"This version of Delphinet reads formats 1 to {FORMAT}, not {number!r}.")


def _toml_lines(values: dict[str, Any]) -> str:
    return "".join(f"{key} = {json.dumps(v, ensure_ascii=False)}\n" for key, v in values.items())


def _study(text: str) -> tuple[str, str, str, MethodSettings, dict[str, Any]]:
    """Settings may stand beside the title or under [settings], as may the choices for readers."""
    try:
        values = tomllib.loads(text)
        check_format(values.pop("format", FORMAT))
        title, population = _text(values, "title"), _text(values, "population")
        improvement = _text(values, "improvement")
        grouped = values.pop("settings") if isinstance(values.get("settings"), dict) else {}
        if twice := sorted(values.keys() & grouped.keys()):
            raise InputError(*(f"{key} is set twice." for key in twice))
        values |= grouped
        choices = {key: values.pop(key) for key in (*UNIT_KEYS, *SURVEY_KEYS) if key in values}
        choices |= {key: " ".join(_text(values, key).split()) for key in OWN_WORDS}
        choices["language"] = _language(_text(values, "language"))
        choices["categories"] = typed_categories(values.pop("categories", []))
        choices["grids"] = _grids(values.pop("grids", None))
        choices["simulated"] = values.pop("simulated", False)
        if not isinstance(choices["simulated"], bool):
            raise InputError("simulated must be true or false, with no quotation marks.")
        if wrong := [key for key in UNIT_KEYS if choices.get(key, UNITS[0]) not in UNITS]:
            raise InputError(*(f'{key} must be "percentages" or "proportions".' for key in wrong))
        return title, population, improvement, MethodSettings.from_mapping(values), choices
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"study.toml: {error}.") from None
    except InputError as error:
        raise InputError(*(f"study.toml: {problem}" for problem in error.problems)) from None
    except (ValueError, RecursionError):
        raise InputError("study.toml: A value is too long, or is nested too deeply.") from None


def _language(typed: str) -> str:
    if (code := typed.strip().lower() or "en") not in dict(LANGUAGES):
        known = ", ".join(f'"{each}" ({name})' for each, name in LANGUAGES)
        raise InputError(f"language must be one of {known}, not “{typed}”.")
    return code


def _grids(value: Any) -> list[tuple[str, str]] | None:
    try:
        return None if value is None else msgspec.convert(value, list[tuple[str, str]])
    except msgspec.ValidationError:
        raise InputError('grids must list pairs of categories, as in [["risk", "sign"]].') from None


def _text(values: dict[str, Any], key: str) -> str:
    if not isinstance(value := values.pop(key, ""), str):
        raise InputError(f"{key} must be text in quotation marks.")
    return value


ROUNDS = FolderTable("rounds", ("stage", "round", "panel_size", "submitted", "settings"))


@dataclass(frozen=True)
class FrozenRound:
    panel_size: int
    submitted: int | None  # None for a workshop.
    settings: MethodSettings


def frozen_rounds(folder: StudyFolder, stage: str, used: set[int]) -> dict[int, FrozenRound]:
    """By number, earliest first. Empty without the table; with it, it must list all of `used`."""
    if not folder.has("rounds"):
        return {}
    table = ROUNDS.read(folder)
    rows = table.parse(lambda row: (row.text("stage"), round_in(row), _frozen(row)))
    found = {number: frozen for of, number, frozen in rows if of == stage}
    if missing := sorted(used - found.keys()):
        raise InputError(*(f"{table.name}: Round {n} of {stage} has no row." for n in missing))
    return dict(sorted(found.items()))


def _frozen(row: Row) -> FrozenRound:
    try:
        settings = MethodSettings.from_mapping(json.loads(row.text("settings")))
    except InputError as error:
        raise row.error(*error.problems) from None
    except (ValueError, TypeError, RecursionError):
        raise row.error("“settings” must be a JSON object.") from None
    size, submitted = (row.whole_in(column, 0, 10**6) for column in ("panel_size", "submitted"))
    return FrozenRound(size or 0, submitted, settings)
