"""What each app adds to the report and the protocol, from a `report.py` of its own.

`@REPORT.add(order)` on a function from a study to blocks adds a section.
"""

from collections.abc import Callable, Iterable, Iterator
from importlib import import_module
from typing import Generic, TypeVar

from django.utils.module_loading import autodiscover_modules

from elicitation.documents.blocks import Block
from elicitation.documents.flow import Step
from elicitation.jobs.kinds import Progress
from elicitation.maths.settings import MethodSettings
from elicitation.models import Study

F = TypeVar("F")
Section = Callable[[Study], Iterable[Block]]
OWN_MODULES = ("methods", "panel", "workshops", "protocol")


class Registry(Generic[F]):
    def __init__(self) -> None:
        self._entries: list[tuple[int, F]] = []

    def add(self, order: int) -> Callable[[F], F]:
        def register(entry: F) -> F:
            self._entries.append((order, entry))
            return entry

        return register

    def __iter__(self) -> Iterator[F]:
        _discover()
        return (entry for _, entry in sorted(self._entries, key=lambda pair: pair[0]))


REPORT = Registry[Section]()
FLOW = Registry[Callable[[Study], Iterable[Step]]]()
ROBUSTNESS = Registry[Section]()  # Under "How firm the outcome is".
SAMPLES = Registry[Section]()  # The protocol's sample questions.
SLOW_WORK = Registry[Callable[[Study, Progress], None]]()  # A job does it; a section reads it.
RULES: dict[str, Callable[[MethodSettings], list[str]]] = {}  # By stage, its method in sentences.


def rules_of(stage: str, settings: MethodSettings) -> list[str]:
    _discover()
    return RULES[stage](settings) if stage in RULES else []


def _discover() -> None:
    """Not at start-up, which every command would pay for."""
    for name in OWN_MODULES:
        import_module(f"elicitation.report.{name}")
    autodiscover_modules("report")
