"""Breaking names into lines. The reader's font is unknown, so widths err on the wide side."""

import textwrap
import unicodedata

FONT_SIZE = 14


def text_width(text: str) -> float:
    return FONT_SIZE * sum(map(_em, text))


def wrap(name: str, width: float) -> tuple[str, ...]:
    """The whole name, on as few lines as fit."""
    for letters in range(int(2.4 * width / FONT_SIZE), 0, -1):
        lines = textwrap.wrap(name, letters)
        if all(text_width(line) <= width for line in lines):
            break
    return tuple(lines) or ("",)


def _em(letter: str) -> float:
    if letter in "MW@%—" or unicodedata.east_asian_width(letter) in "WF":
        return 1.0
    if letter in "mw":
        return 0.85
    if letter in "fijlrtI .,;:'()/-":
        return 0.32
    return 0.74 if letter.isupper() else 0.57
