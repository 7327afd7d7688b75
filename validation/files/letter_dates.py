"""Which of a patient's letters came first."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime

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
