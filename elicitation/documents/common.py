"""Tables that a study's report, a folder's report and the protocol share."""

import platform
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from datetime import datetime
from importlib.metadata import version
from typing import Any, NamedTuple

from elicitation.documents.blocks import Block, Cell, Heading, Paragraph, Table
from elicitation.errors import InputError
from elicitation.maths.settings import MethodSettings

PACKAGES = ("delphinet", "django", "numpy", "scipy", "opt-einsum", "pgmpy")
PERCENTILES = (
    "Percentiles interpolate linearly (type 7). The inter-percentile range (IPR) is P90 − P10 "
    "unless stated. Neither a blank nor “outside my expertise” counts as a number."
)
SIMULATED = "This is an example study. No real panel gave its answers on this site."
LABELS = {setting.name: setting.metadata["label"] for setting in fields(MethodSettings)}
Outcome = Callable[[Mapping[str, float]], Collection[Any]]  # From a step for each named setting.


def settings_table(settings: MethodSettings) -> Table:
    rows = [
        (label, getattr(settings, name), getattr(MethodSettings, name))
        for name, label in LABELS.items()
    ]
    return Table("Thresholds and other settings.", ["Setting", "Value", "Default"], rows)


def software() -> Iterator[Block]:
    rows = [("Python", platform.python_version()), *((name, version(name)) for name in PACKAGES)]
    yield Heading("Software")
    yield Table("Versions that wrote this document.", ["Program", "Version"], rows)


def moved(settings: MethodSettings, steps: Mapping[str, float]) -> MethodSettings:
    """Raises `InputError` if a step leaves the setting's range."""
    changed: dict[str, Any] = {name: getattr(settings, name) + by for name, by in steps.items()}
    return replace(settings, **changed)


def neighbours(
    things: str, settings: MethodSettings, steps: Mapping[str, Sequence[float]], outcome: Outcome
) -> Table:
    """One setting is moved at a time."""
    actual = set(outcome({}))
    rows: list[Sequence[Cell]] = [("As used", None, None, len(actual), 0, 0)]
    for name, own in steps.items():
        used = getattr(settings, name)
        for step in own:
            with suppress(InputError):
                other = set(outcome({name: step}))
                changes = len(other), len(other - actual), len(actual - other)
                rows.append((LABELS[name], used, used + step, *changes))
    header = ["Setting", "Used", "Tried", things, "Gained", "Lost"]
    return Table(f"{things} under neighbouring thresholds, before any overrule.", header, rows)


def left_out(things: str, actual: Collection[Any], others: Sequence[Collection[Any]]) -> Block:
    """Only ranges and counts, since one person's effect would say how they answered."""
    if not others:
        return Paragraph(f"{things}: too few people took part to show the effect of any one.")
    whole, sets = set(actual), [set(other) for other in others]
    rows = [
        ("With everyone", len(whole)),
        ("Fewest with one left out", min(map(len, sets))),
        ("Most with one left out", max(map(len, sets))),
        ("There whoever is left out", len(whole.intersection(*sets))),
        ("Lost by leaving out someone", len(whole - whole.intersection(*sets))),
        ("Gained by leaving out someone", len(whole.union(*sets) - whole)),
    ]
    caption = f"{things} with any one panellist left out, before any overrule."
    return Table(caption, ["Outcome", things], rows)


class Edit(NamedTuple):
    """Something that the team changed."""

    at: datetime
    subject: str
    change: str
    reason: str = ""
