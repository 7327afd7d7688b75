"""Figures as people write them on paper."""

import re
from dataclasses import dataclass

from elicitation.files.rows import Row

_COUNT = r"[1-9](?:\d{0,8}|\d{0,2}(?:[,. '’]\d{3}){1,2})"
_POINTED_THOUSAND = re.compile(r"[+−-]?[1-9]\d{0,2}\.\d{3}")


@dataclass(frozen=True)
class Notation:
    """A language's way of writing figures. static/js/figures/text.js reads the same forms."""

    joiners: tuple[str, ...]  # What may stand for the "in" of "1 in 1,000".
    decimal_comma: bool

    def number_in(self, row: Row, column: str, text: str) -> float:
        if self.decimal_comma and _POINTED_THOUSAND.fullmatch(text):
            either = f"{float(text.replace('−', '-')):g} or {text.replace('.', '')}"
            raise row.error(f"“{column}” is {text}, which could mean {either}. Write one of them.")
        return row.parse_number(column, text)

    def share_in(self, row: Row, column: str) -> float:
        """Cases out of 100, from "5", "0,5", "5%", "1/1000" or "1 in 75,000"."""
        text = " ".join(row.filled(column).split())
        joiners = "|".join(map(re.escape, (*self.joiners, "in", "/", "⁄")))
        if ratio := re.fullmatch(f"(.+?) ?(?:{joiners}) ?({_COUNT})", text, re.IGNORECASE):
            cases = int(re.sub(r"\D", "", ratio[2]))
            share = round(100 * self.number_in(row, column, ratio[1]) / cases, 10)
        else:
            share = self.number_in(row, column, text.removesuffix("%").rstrip())
        if not 0 <= share <= 100:
            raise row.error(f"A number out of 100 is from 0 to 100, not {text}.")
        return share
