"""The text that Word shows, with tracked changes accepted."""

import io
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import docx
from docx.oxml import parse_xml

from elicitation.errors import InputError
from validation.files import letter_forms as forms
from validation.files.letter_forms import EMPTY, TICKED, UNFILLED, FormCell

_NOT_SHOWN = {"del", "moveFrom", "pPr", "rPr", "sdtPr", "sdtEndPr", "rt"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}


def word_text(name: str, content: bytes) -> str:
    document = docx.Document(io.BytesIO(content))
    if document.element.find(".//{*}altChunk") is not None:
        raise InputError(f"{name}: It embeds another document. Open it in Word and save it again.")
    return _WordReader(document).text()


def _tag(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def _find(element: Any, path: str) -> Any:
    return element.find("/".join("{*}" + step for step in path.split("/")))


def _attribute(element: Any, name: str, default: str = "") -> str:
    pairs = () if element is None else element.attrib.items()
    return next((str(value) for key, value in pairs if key.endswith("}" + name)), default)


def _value(element: Any, path: str) -> str:
    return _attribute(_find(element, path), "val")


def _is_on(switch: Any) -> bool:
    return switch is not None and _attribute(switch, "val") not in ("0", "false", "off")


def _first(element: Any, *paths: str) -> Any:
    return next((x for path in paths if (x := _find(element, path)) is not None), None)


def _within(element: Any, *tags: str) -> Iterator[Any]:
    """The outermost elements of these kinds, through whatever wraps them."""
    for child in element:
        if _tag(child) in tags:
            yield child
        elif _tag(child) not in _NOT_SHOWN:
            yield from _within(child, *tags)


class _WordReader:
    def __init__(self, document: Any) -> None:
        self.document = document
        self.styles = {_attribute(x, "styleId"): x for x in document.styles.element}
        links = document.part.rels.values()
        self.numbering = [x.target_part.element for x in links if x.reltype.endswith("/numbering")]
        # For each open field: whether its result has begun, as its instruction is not shown.
        self.fields: list[bool] = []
        self.text_boxes: list[str] = []

    def text(self) -> str:
        margins = {"header": list[Any](), "footer": list[Any]()}
        for section in self.document.sections:
            pages = {
                "": True,
                "first_page_": section.different_first_page_header_footer,
                "even_page_": self.document.settings.odd_and_even_pages_header_footer,
            }
            for kind, found in margins.items():
                own = (getattr(section, page + kind) for page, used in pages.items() if used)
                found += [x.part.element for x in own if not x.is_linked_to_previous]
        parts = [*margins["header"], self.document.element.body, *self.notes(), *margins["footer"]]
        texts = ("\n".join(map(forms.finished, self.lines(part))) for part in parts)
        return "\n\n".join(text for text in texts if text.strip())

    def notes(self) -> Iterator[Any]:
        for link in self.document.part.rels.values():
            if link.reltype.endswith(("/footnotes", "/endnotes")):
                for note in parse_xml(link.target_part.blob):
                    cited = _within(self.document.element, _tag(note) + "Reference")
                    if _attribute(note, "id") in (_attribute(x, "id") for x in cited):
                        yield note

    def lines(self, container: Any) -> Iterator[str]:
        carried = ""
        for block in _within(container, "p", "tbl", "sdt"):
            if _tag(block) == "tbl":
                yield from forms.table_lines(self.rows(block))
            elif _tag(block) == "sdt":
                yield from [own] if (own := self.control(block)) else self.lines(block)
            else:
                carried += self.inline(block, block)
                if _first(block, "pPr/rPr/del", "pPr/rPr/moveFrom") is None:
                    yield from ((self.bullet(block) if carried else "") + carried).split("\n")
                    boxes, self.text_boxes, carried = self.text_boxes, [], ""
                    yield from boxes
        if carried:
            yield carried

    def rows(self, table: Any) -> list[list[FormCell]]:
        rows = []
        for row in _within(table, "tr"):
            if _find(row, "trPr/del") is not None:
                continue
            cells, left = [], int(_value(row, "trPr/gridBefore") or 0)
            for cell in _within(row, "tc"):
                right = left + int(_value(cell, "tcPr/gridSpan") or 1)
                lines = list(self.lines(cell))
                text = "\n".join(map(forms.finished, lines)).strip()
                is_merged = _find(cell, "tcPr/vMerge") is not None
                if text or not is_merged:
                    cells.append(
                        FormCell(left, right, text or UNFILLED * (UNFILLED in "".join(lines)))
                    )
                left = right
            rows.append(cells)
        return _with_blanks_marked(rows)

    def control(self, control: Any) -> str:
        """What stands for a content control that is a tick box or has not been filled in."""
        if _find(control, "sdtPr/checkbox") is not None:
            return TICKED if _is_on(_find(control, "sdtPr/checkbox/checked")) else EMPTY
        if not _is_on(_find(control, "sdtPr/showingPlcHdr")):
            return ""
        is_list = _first(control, "sdtPr/dropDownList", "sdtPr/comboBox") is not None
        return EMPTY if is_list else UNFILLED

    def inline(self, element: Any, paragraph: Any) -> str:
        tag = _tag(element)
        if tag in _NOT_SHOWN or (tag == "r" and self.is_hidden(element, paragraph)):
            return ""
        if tag == "fldChar":
            return self.field(element)
        if tag == "txbxContent":
            earlier, self.text_boxes = self.text_boxes, []
            self.text_boxes = [*earlier, *self.lines(element)]
            return ""
        if tag == "sdt" and (own := self.control(element)):
            return own
        if tag in ("t", "sym", *_CHARACTERS):
            return self.characters(element, paragraph) if all(self.fields) else ""
        # Alternate content holds one drawing twice, for newer and older programs.
        children = element[:1] if tag == "AlternateContent" else element
        return "".join(self.inline(child, paragraph) for child in children)

    def characters(self, element: Any, paragraph: Any) -> str:
        if _tag(element) == "sym":
            symbol = chr(int(_attribute(element, "char"), 16))
            return forms.in_font(_attribute(element, "font"), symbol)
        font = _attribute(self.format(element.getparent(), paragraph, "rFonts"), "ascii")
        return _CHARACTERS.get(_tag(element)) or forms.in_font(font, element.text or "")

    def field(self, mark: Any) -> str:
        kind = _attribute(mark, "fldCharType")
        if kind != "begin":
            self.fields[-1:] = [True] if kind == "separate" else []
            return ""
        self.fields.append(False)
        if (box := _find(mark, "ffData/checkBox")) is not None:
            return TICKED if _is_on(_first(box, "checked", "default")) else EMPTY
        if (menu := _find(mark, "ffData/ddList")) is not None:
            chosen = int(_attribute(_first(menu, "result", "default"), "val", "0"))
            entries = [_attribute(x, "val").strip() for x in menu.findall("{*}listEntry")]
            entry = "".join(entries[chosen : chosen + 1])
            is_prompt = any(word in entry.lower() for word in ("select", "choose", "--"))
            return entry if entry and not is_prompt else EMPTY
        if _find(mark, "ffData/textInput") is not None:
            for later in mark.getparent().itersiblings():
                if "".join(text.text or "" for text in later.iter("{*}t")).strip():
                    break
                if _attribute(_find(later, "fldChar"), "fldCharType") == "end":
                    return UNFILLED
        return ""

    def is_hidden(self, run: Any, paragraph: Any) -> bool:
        """Struck-out words count as deleted, as in "delete as appropriate"."""
        return any(_is_on(self.format(run, paragraph, x)) for x in ("vanish", "strike", "dstrike"))

    def format(self, run: Any, paragraph: Any, name: str) -> Any:
        styles = [*self.inherited(run, "rPr/rStyle"), *self.inherited(paragraph, "pPr/pStyle")]
        return next((x for s in (run, *styles) if (x := _find(s, f"rPr/{name}")) is not None), None)

    def inherited(self, element: Any, path: str) -> list[Any]:
        chain: list[Any] = []
        name = _value(element, path)
        while name and (style := self.styles.get(name)) is not None and style not in chain:
            chain.append(style)
            name = _value(style, "basedOn")
        return chain

    def bullet(self, paragraph: Any) -> str:
        for source in (paragraph, *self.inherited(paragraph, "pPr/pStyle")):
            if number := _value(source, "pPr/numPr/numId"):
                level = _value(paragraph, "pPr/numPr/ilvl") or _value(source, "pPr/numPr/ilvl")
                return "" if number == "0" else self.list_mark(number, level or "0") + " "
        return "- " if _value(paragraph, "pPr/pStyle").startswith("List") else ""

    def list_mark(self, number: str, level: str) -> str:
        """The tick box that a list uses as its bullet, or a dash for any other bullet."""
        own = _numbered(self.numbering, "num", "numId", number)
        shared = _numbered(
            self.numbering,
            "abstractNum",
            "abstractNumId",
            _value(own[0], "abstractNumId") if own else "",
        )
        for definition in _numbered([*own, *shared], "lvl", "ilvl", level):
            font = _attribute(_find(definition, "rPr/rFonts"), "ascii")
            mark = forms.in_font(font, _value(definition, "lvlText")).strip()
            return mark if mark in (TICKED, EMPTY) else "-"
        return "-"


def _numbered(parents: list[Any], tag: str, key: str, number: str) -> list[Any]:
    return [x for parent in parents for x in _within(parent, tag) if _attribute(x, key) == number]


def _with_blanks_marked(rows: list[list[FormCell]]) -> list[list[FormCell]]:
    """A blank cell in a column of ticks or answers is a question left unanswered."""
    cells = [cell for row in rows for cell in row]
    used = {cell.left for cell in cells if cell.text}
    ticks = {cell.left for cell in cells if forms.is_mark(cell.text)}
    answers = {cell.left for cell in cells if forms.is_answer(cell.text)}
    for row in rows:
        filled = [cell for cell in row if cell.text]
        for place, cell in enumerate(row):
            if cell.text or not filled:
                continue
            label = row[place - 1].text if place else ""
            is_asked = cell.left in answers or (cell.left not in used and len(filled) == 1)
            if cell.left in ticks:
                row[place] = replace(cell, text=EMPTY)
            elif forms.is_answer(label) or forms.is_mark(label):
                continue
            elif label.endswith("?") or (is_asked and forms.is_label(label)):
                row[place] = replace(cell, text=UNFILLED)
    return rows
