"""The text that a PDF shows, with each form field where it is drawn."""

import io
import logging
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdf
from pdfminer.high_level import extract_pages
from pdfminer.layout import LTChar, LTContainer

from elicitation.errors import InputError
from validation.files import letter_forms as forms
from validation.files.letter_forms import EMPTY, TICKED, UNFILLED, FormCell

MAX_PAGES = 50
_HIDDEN = 2 | 32  # An annotation's flags Hidden and NoView.
_PUSH_BUTTON = 1 << 16
_SIGN_OF_FORM = re.compile(r"[☐☑☒□■✓✔\uf000-\uf0ff]|(?i:\byes\s+no\b)")

# The libraries' warnings about a damaged file quote its content.
for library in ("pypdf", "pdfminer"):
    logging.getLogger(library).setLevel(logging.CRITICAL + 1)


@dataclass(frozen=True)
class _Piece:
    left: float
    right: float
    middle: float  # Up from the foot of the page.
    height: float
    text: str
    is_field: bool = False


def pdf_text(name: str, content: bytes) -> str:
    reader = pypdf.PdfReader(io.BytesIO(content))
    if len(reader.pages) > MAX_PAGES:
        raise InputError(f"{name}: A letter may have {MAX_PAGES} pages at most.")
    if reader.root_object.get("/NeedsRendering") == pypdf.generic.BooleanObject(True):
        raise InputError(f"{name}: It is an XFA form. Print it to a new PDF from Adobe Reader.")
    texts = []
    for number, page in enumerate(reader.pages):
        text, fields = page.extract_text(), list(_fields(page))
        # Prose is read in the order written, which keeps its columns apart. A form goes by place.
        if fields or _SIGN_OF_FORM.search(text) or _has_overlay(page):
            drawn = next(extract_pages(io.BytesIO(content), page_numbers=[number]))
            lines = _lines([*_characters(drawn), *fields])
            text = "\n".join(forms.table_lines(map(_cells, lines)))
        texts.append(text)
    return "\n".join(texts)


def _has_overlay(page: Any) -> bool:
    """A flattened form draws its values apart from their labels, each as an object of its own."""
    resources = page.get_inherited("/Resources", {})
    drawn = resources["/XObject"].values() if "/XObject" in resources else ()
    return any(x.get_object().get("/Subtype") == "/Form" for x in drawn)


def _characters(item: Any) -> Iterator[_Piece]:
    if isinstance(item, LTChar) and item.get_text().strip():
        text = forms.in_font(item.fontname, item.get_text())
        yield _Piece(item.x0, item.x1, (item.y0 + item.y1) / 2, item.height, text)
    elif isinstance(item, LTContainer):
        for child in item:
            yield from _characters(child)


def _fields(page: Any) -> Iterator[_Piece]:
    # The page's characters are placed from its corner, after it has been turned upright.
    turn = pypdf.Transformation().rotate(-page.rotation)
    corners = [turn.apply_on(point) for point in (page.mediabox[:2], page.mediabox[2:])]
    turn = turn.translate(-min(x for x, _ in corners), -min(y for _, y in corners))
    for reference in page.annotations or ():
        note = reference.get_object()
        if not isinstance(note, dict) or int(note.get("/F", 0)) & _HIDDEN:
            continue
        if text := _shown(note):
            box = [float(x) for x in note["/Rect"]]
            xs, ys = zip(turn.apply_on(box[:2]), turn.apply_on(box[2:]), strict=True)
            height = min(max(ys) - min(ys), 20)  # A tall field starts at its top line.
            yield _Piece(min(xs), max(xs), max(ys) - height / 2, height, text, is_field=True)


def _shown(note: Any) -> str:
    if note.get("/Subtype") == "/FreeText":
        return _string(note.get("/Contents"))
    kind, value = note.get_inherited("/FT"), note.get_inherited("/V")
    if kind == "/Btn" and not note.get_inherited("/Ff", 0) & _PUSH_BUTTON:
        state = note.get("/AS", value)
        if "/AS" not in note and "/AP" in note and state not in note["/AP"]["/N"]:
            return EMPTY  # Another button of its group is chosen.
        return EMPTY if _string(state) in ("", "/Off", "Off") else TICKED
    if kind not in ("/Tx", "/Ch"):
        return ""
    options = (option.get_object() for option in note.get_inherited("/Opt", ()))
    wording = {_string(x[0]): _string(x[1]) for x in options if isinstance(x, list)}
    values = map(_string, value if isinstance(value, list) else [value])
    return ", ".join(wording.get(x, x) for x in values) or UNFILLED


def _string(value: Any) -> str:
    value = value.get_object() if hasattr(value, "get_object") else value
    if isinstance(value, pypdf.generic.StreamObject):
        value = pypdf.generic.create_string_object(value.get_data())
    return "\n".join(value.splitlines()).strip() if isinstance(value, str) else ""


def _lines(pieces: list[_Piece]) -> list[list[_Piece]]:
    lines: list[list[_Piece]] = []
    for piece in sorted(pieces, key=lambda piece: -piece.middle):
        top = lines[-1][0] if lines else None
        if top and top.middle - piece.middle < 0.6 * max(top.height, piece.height):
            lines[-1].append(piece)
        else:
            lines.append([piece])
    return [sorted(line, key=lambda piece: piece.left) for line in lines]


def _cells(line: list[_Piece]) -> list[FormCell]:
    """A field or a box is a cell of its own, and a gap as wide as the type is high starts one."""
    cells: list[FormCell] = []
    for before, piece in zip([line[0], *line], line, strict=False):
        gap = (piece.left - before.right) / (piece.height or 1)
        if (
            not cells
            or gap > 1
            or any(x.is_field or x.text in (TICKED, EMPTY) for x in (before, piece))
        ):
            cells.append(FormCell(piece.left, piece.right, piece.text))
        else:
            text = cells[-1].text + " " * (gap > 0.15) + piece.text
            cells[-1] = FormCell(cells[-1].left, piece.right, text)
    return cells
