"""A number of patients as people write it. static/js/figures/text.js reads the same forms."""

import re

from elicitation.files.rows import Row

_RATIO = re.compile(
    r"(?P<some>.+?) ?(?:in|out of|of|per|/|⁄) ?"
    r"(?P<all>[1-9](?:\d{0,8}|\d{0,2}(?:[,. '’]\d{3}){1,2}))",
    re.IGNORECASE,
)


def share_in(row: Row, column: str) -> float:
    """Patients out of 100, from "5", "0,5", "5%", "1/1000" or "1 in 75,000"."""
    text = " ".join(row.filled(column).split())
    if ratio := _RATIO.fullmatch(text):
        patients = int(re.sub(r"\D", "", ratio["all"]))
        share = round(100 * row.parse_number(column, ratio["some"]) / patients, 10)
    else:
        share = row.parse_number(column, text.removesuffix("%").rstrip())
    if not 0 <= share <= 100:
        raise row.error(f"A number of patients is from 0 to 100, not {text}.")
    return share
