"""The scale of a survey, and what each of its labels and codes means."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from elicitation.maths.names import name_key
from elicitation.statements.files.cells import BLANK, UNSURE, WORD_SCALES, Cell, Meaning, cell_in
from elicitation.statements.files.choices import Choices
from elicitation.statements.maths import RAND, Scale

# Among this many ratings, somebody would have chosen the middle of the scale if it had one.
ENOUGH_TO_SHOW_A_MIDDLE = 50
_AGAINST = re.compile(r"disagree|unimportant|inappropriate|irrelevant|^not |^no ")
_FOR = re.compile(r"(strongly |very |extremely |highly )?(agree|important|appropriate|essential)")
_UTMOST = re.compile(r"(strongly|extremely|highly|very) .*|essential")


@dataclass
class Code:
    """Everything that is written one way in the statements' columns."""

    text: str
    count: int
    meaning: Meaning | None = None  # None if nothing can be proposed.
    doubt: str = ""
    is_chosen: bool = False

    @property
    def cell(self) -> Cell:
        return cell_in(self.text)

    @property
    def is_open(self) -> bool:
        return self.meaning is None or (bool(self.doubt) and not self.is_chosen)


def read_codes(texts: Counter[str], choices: Choices) -> tuple[Scale | None, list[Code]]:
    """The scale is None unless it is chosen, or the answers settle it."""
    chosen = {name_key(text): meaning for text, meaning in choices.codes.items()}
    codes = [Code(text, count) for text, count in texts.items()]
    for code in codes:
        cell = code.cell
        code.meaning = chosen.get(name_key(code.text), chosen.get(str(cell.number)))
        code.is_chosen = code.meaning is not None
        if not code.is_chosen:
            code.meaning = cell.no_score or cell.number
    steps = _word_scale(codes, choices.scale)
    for code in codes:
        if code.meaning is None and code.cell.step in steps:
            code.meaning = steps.index(code.cell.step) + (choices.scale or RAND).low
    scale = choices.scale or _scale_shown(codes, steps)
    _add_doubts(codes, scale)
    return scale, sorted(codes, key=lambda code: (str(code.meaning).zfill(3), code.text))


def _word_scale(codes: list[Code], scale: Scale | None) -> tuple[str, ...]:
    """The usual scale that has all the words, in a file that gives no numbers."""
    cells = [code.cell for code in codes if code.cell.is_score]
    if not cells or any(cell.number is not None for cell in cells):
        return ()
    words = {cell.step for cell in cells}
    fitting = (s for s in WORD_SCALES if not scale or len(s) == len(scale.scores))
    options = [steps for steps in fitting if words <= set(steps)]
    exact = [steps for steps in options if words == set(steps)]
    return (exact or options or [()])[0]


def _scale_shown(codes: list[Code], steps: tuple[str, ...]) -> Scale | None:
    scored = [
        replace(code.cell, number=code.meaning)
        for code in codes
        if isinstance(code.meaning, int) and not cell_in(str(code.meaning)).may_be_missing_code
    ]
    numbers = {cell.number or 0 for cell in scored}
    if not numbers or min(numbers) < 1:
        return None
    if steps:
        return Scale(1, len(steps)) if _shows_all_steps(codes, steps, numbers) else None
    top = max(numbers)
    if top <= RAND.high and (8 in numbers or (9 in numbers and numbers & {6, 7})):
        return RAND
    at_top = [cell.step for cell in scored if cell.number == top]
    if top in (5, 7, 9) and all(map(_UTMOST.fullmatch, at_top)):
        # "7 - Very important" is also a point below the top of some 1–9 scales.
        return Scale(1, top) if top == 9 or all(cell.label for cell in scored) else None
    # Labels at the places that they have on the usual five points of agreement.
    usual = dict(enumerate(WORD_SCALES[0], 1))
    return Scale(1, 5) if all(usual.get(c.number or 0) == c.step for c in scored) else None


def _shows_all_steps(codes: list[Code], steps: tuple[str, ...], numbers: set[int]) -> bool:
    if len(steps) % 2:
        return {len(steps) // 2 + 1, len(steps)} <= numbers
    # "Unsure" may be the middle of the scale, or no point on it.
    no_middle = not any(code.meaning == UNSURE and not code.is_chosen for code in codes)
    enough = sum(code.count for code in codes) >= ENOUGH_TO_SHOW_A_MIDDLE
    return no_middle and enough and len(numbers) == len(steps)


def _add_doubts(codes: list[Code], scale: Scale | None) -> None:
    numbered = [code.cell for code in codes if code.cell.is_score and code.cell.number is not None]
    against = [cell.number or 0 for cell in numbered if _is_against(cell)]
    favour = [cell.number or 0 for cell in numbered if _FOR.fullmatch(cell.step)]
    is_reversed = bool(favour) and (min(favour) <= 1 or max(against, default=0) > min(favour))
    has_middle = any(code.cell.step == "neutral" for code in codes)
    for code in codes:
        cell, proposed = code.cell, code.meaning
        if cell.may_be_missing_code and not cell.no_score:
            code.doubt, proposed = "may be a code for no answer", BLANK
        elif scale and cell.no_score and scale.low < (cell.number or 0) < scale.high:
            code.doubt = "has a number inside the scale"
        elif cell.is_code:
            code.doubt = "is a code, which need not be its place on the scale"
        elif is_reversed and cell in numbered and scale and len(scale.scores) > 2:
            code.doubt = "is on a scale that seems to run from high to low"
            proposed = scale.low + scale.high - (cell.number or 0)
        elif cell.step in ("unsure", "not sure") and not numbered and not has_middle:
            code.doubt = "may be the middle of the scale"
        if not code.is_chosen:
            code.meaning = proposed
        if scale and isinstance(code.meaning, int) and code.meaning not in scale.scores:
            code.meaning, code.doubt = None, f"is outside the scale {scale}"
        elif code.meaning is None:
            code.doubt = "is no score"


def _is_against(cell: Cell) -> bool:
    return bool(_AGAINST.search(cell.step))
