"""Probabilities as people read them."""

import math


def percent_text(percent: float) -> str:
    """One decimal place, or more where two significant figures need it at either end."""
    nearest_end = round(min(percent, 100 - percent), 10)
    places = 1 - math.floor(math.log10(nearest_end)) if 0 < nearest_end < 1 else 1
    return f"{percent:.{places}f}".rstrip("0").rstrip(".")
