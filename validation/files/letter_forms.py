"""A form as lines of text: "Label: value", and ☒ or ☐ before the label that it belongs to."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

TICKED, EMPTY = "☒", "☐"
UNFILLED = "\ufffc"  # Stands for a blank field until its line is finished.

_BOX = f"[{TICKED}{EMPTY}]"
_ANSWER = (
    r"\b(?:yes|no|y|n|present|absent|positive|negative|unknown|unsure|none|mild|moderate|severe"
    r"|n/a|n/k|not (?:known|sure|asked|assessed|applicable)|don.t know)\b"
)
_ANSWERS_THEN_BOXES = re.compile(rf"(?<!{_BOX} )(?:{_ANSWER}:? {_BOX} ?){{2,}}", re.I)
_MARK = re.compile(rf"{_BOX}|[xX✗✘×√]")
_BOXES = str.maketrans(dict.fromkeys("☑⊠✓✔✅🗹🗷", TICKED) | dict.fromkeys("□◻❏❐❑❒⬜", EMPTY))
# For each symbol font, the codes of its ticks and of its empty boxes.
_SYMBOLS = {
    "wingdings2": (b"OPQRST", b"\xa3\x2a\x30\x99"),
    "wingdings": (b"\xfb\xfc\xfd\xfe\x78", b"\xa8\x6f\x70\x71\x72\xa1"),
    "zapfdingbats": (b"345678", b"opqr"),
}
LABEL_WORDS = 8


@dataclass(frozen=True)
class FormCell:
    left: float
    right: float
    text: str

    def shares_column(self, other: "FormCell") -> bool:
        return self.left < other.right and other.left < self.right


def in_font(font: str, text: str) -> str:
    """What the characters look like, as a symbol font draws a box for a letter."""
    for name, (ticked, empty) in _SYMBOLS.items():
        if name in re.sub(r"[\s-]", "", font.lower()):
            boxes = dict.fromkeys(ticked, TICKED) | dict.fromkeys(empty, EMPTY) | {32: " "}
            codes = ((c, ord(c) & ~0xF000) for c in text)  # Word adds F000 to a symbol's code.
            return "".join(boxes.get(code, "•" if code < 256 else c) for c, code in codes)
    return text.translate(_BOXES)


def is_answer(text: str) -> bool:
    return bool(re.fullmatch(_ANSWER + r"[.:?]?", text, re.I))


def finished(line: str) -> str:
    """The line with each box before its label. A question left blank ends in an empty box."""
    line = re.sub(rf"(?<=[:?])\s*{UNFILLED}", f" {EMPTY}", line).replace(UNFILLED, "")
    if not re.search(_BOX, line):
        return line.rstrip()
    line = " ".join(re.sub(_BOX, r" \g<0> ", line).split())
    line = _ANSWERS_THEN_BOXES.sub(lambda run: _boxes_first(run[0]) + " ", line).strip()
    line = re.sub(
        rf"^([^{TICKED}{EMPTY}]*\w) (?={_BOX} {_ANSWER} {_BOX})", r"\1: ", line, flags=re.I
    )
    if not line.endswith((TICKED, EMPTY)):
        return line
    ends_in_box = re.fullmatch(rf"(?!{_BOX}|- {_BOX})(.+?[:?] (?!{_BOX}))?(.*{_BOX})", line)
    if ends_in_box and not re.search(rf"[:?] {EMPTY}$", line):
        return (ends_in_box[1] or "") + _boxes_first(ends_in_box[2])
    return line


def _boxes_first(text: str) -> str:
    pairs = re.findall(rf"(.*?)({_BOX})", text)
    return " ".join(f"{box} {label.strip(' :,;-')}".strip() for label, box in pairs)


def table_lines(table: Iterable[list[FormCell]]) -> Iterator[str]:
    """Each row as "question: answer". A tick under a heading such as Yes takes that heading."""
    heads: list[FormCell] = []
    above: list[FormCell] = []
    in_grid = False
    for row in _answers_beside_questions(table):
        filled = [cell for cell in row if cell.text]
        answers = [cell for cell in filled if is_answer(cell.text)]
        words = {cell.text.lower() for cell in answers}
        side_by_side = any(a in answers and b in answers for a, b in pairwise(row))
        if len(words) > 1 and side_by_side and not any(_MARK.fullmatch(c.text) for c in filled):
            heads, in_grid = answers, True
            title = [cell.text for cell in filled if cell not in answers][:1]
            # A row that offers Yes and No with neither chosen is a question left blank.
            yield from (f"{text.rstrip(':')}: {EMPTY}" for text in title)
            continue
        if not any(head.shares_column(cell) for head in heads for cell in row):
            heads = _heads_of_boxes(above, row) or heads
        above = row
        has_own_words = answers and any(cell.text in (TICKED, EMPTY) for cell in row)
        cells = [_under([] if has_own_words else heads, cell) for cell in row]
        is_alone = in_grid and len(row) == 1 and row[0].right <= heads[0].left
        if is_alone and is_label(row[0].text) and not row[0].text.endswith(":"):
            cells.append(UNFILLED)
        else:
            in_grid = cells != [cell.text for cell in row]
        yield from map(finished, _joined([text for text in cells if text]).split("\n"))


def _heads_of_boxes(above: list[FormCell], row: list[FormCell]) -> list[FormCell]:
    """Boxes side by side take the headings over them, whatever those say."""
    pairs = [pair for pair in pairwise(row) if all(is_mark(cell.text) for cell in pair)]
    boxes = [cell for pair in pairs for cell in pair]
    heads = [x for x in above if is_label(x.text) and any(map(x.shares_column, boxes))]
    return [replace(x, text=x.text.split(" (")[0]) for x in heads] if len(heads) > 1 else []


def with_answers_joined(text: str) -> str:
    """Yes and No boxes on lines of their own go beside the question above them."""
    pattern = rf"([^\n]*?):?((?:\n(?:(?:- )?{_BOX} {_ANSWER} ?)+$)+)"

    def joined(found: re.Match[str]) -> str:
        colon = "" if re.search(rf"{_BOX}|\?$", found[1]) else ":"
        return found[1] + colon + re.sub(r"\n(?:- )?", " ", found[2])

    return re.sub("^" + pattern, joined, text, flags=re.I | re.M)


def is_label(text: str) -> bool:
    return 0 < len(text.split()) <= LABEL_WORDS and not re.search(rf"\n|\.$|: |{_BOX}", text)


def is_mark(text: str) -> bool:
    return bool(_MARK.fullmatch(text))


def _answers_beside_questions(table: Iterable[list[FormCell]]) -> list[list[FormCell]]:
    """A row of questions above a row of answers becomes a row for each question."""
    rows: list[list[FormCell]] = []
    for row in table:
        above = rows[-1] if rows else []
        if len(above) == len(row) > 0 and all(
            a.shares_column(b)
            and is_label(a.text)
            and not (is_answer(a.text) or is_mark(a.text))
            and (is_answer(b.text) or (len(row) > 1 and is_mark(b.text)))
            for a, b in zip(above, row, strict=True)
        ):
            rows[-1:] = [
                [a, replace(b, left=-2, right=-1)] for a, b in zip(above, row, strict=True)
            ]
        else:
            rows.append(row)
    return rows


def _under(heads: list[FormCell], cell: FormCell) -> str:
    head = next((head.text for head in heads if head.shares_column(cell)), "")
    if head and cell.text in ("", EMPTY, UNFILLED, "-"):
        return f"{EMPTY} {head}"
    if head and (is_mark(cell.text) or cell.text.lower() in ("y", "*", "•", "/", head.lower())):
        return f"{TICKED} {head}"
    return cell.text


def _joined(cells: list[str]) -> str:
    cells = [TICKED if is_mark(text) and text != EMPTY else text for text in cells]
    line = cells[0] if cells else ""
    for before, text in pairwise(cells):
        boxed = text[0] in (TICKED, EMPTY)
        answered = before == UNFILLED or re.fullmatch(rf"(?:{_BOX} ?)?{_ANSWER}", before, re.I)
        is_bullet = re.fullmatch(r"[-•–*]|\d+[.)]", line)
        if answered and not boxed and not is_answer(text):
            line += "\n"
        elif is_bullet or is_mark(before) or is_mark(text) or (boxed and re.search(_BOX, before)):
            line += " "
        else:
            line = line.rstrip(": ") + (" " if line.endswith("?") else ": ")
        line += text
    return line
