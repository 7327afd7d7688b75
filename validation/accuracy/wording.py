"""Figures as they are read."""

from collections.abc import Callable

from elicitation.documents.blocks import shown
from validation.maths.accuracy.evaluation import Figures


def percent(share: float | None) -> str:
    """Near either end it keeps more figures, so that nearly always does not read as always."""
    if share is None:
        return shown(None)
    return f"{100 * share:.6g}%" if 0.9995 <= share < 1 else f"{shown(100.0 * share)}%"


def p_value(p: float) -> str:
    return shown(p) if p > 1e-300 else "< 1e-300"


def with_interval(figures: Figures, name: str, form: Callable[[float], str] = shown) -> str:
    """Or the reason that there is no figure."""
    if figures[name] is None:
        return str(figures.get("reasons", {}).get(name, shown(None)))
    low, high = figures.get(f"{name}_low"), figures.get(f"{name}_high")
    if low is None or high is None:
        return form(figures[name])
    return f"{form(figures[name])} ({form(low)} to {form(high)})"
