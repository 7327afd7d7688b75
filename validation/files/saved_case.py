"""The file in which a published calculator saves a case. Anyone could have written it."""

from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from elicitation.errors import InputError
from elicitation.files.sources import decode

MAX_BYTES = 200_000
_NO_NUL = r"^[^\x00]*$"

Name = Annotated[str, Meta(max_length=500, pattern=_NO_NUL)]
Share = Annotated[float, Meta(ge=0, le=1 + 1e-9)]  # A sum of floats may pass 1 by a hair.
Shares = dict[Name, dict[Name, Share]]  # By variable and state.


class Doubt(msgspec.Struct, frozen=True):
    """The result that looks wrong."""

    variable: Name
    state: Name
    expected: Share | None = None


class SavedCase(msgspec.Struct, frozen=True):
    format: Literal["delphinet-case-1"]
    study: Name
    findings: Annotated[dict[Name, Name], Meta(min_length=1)]
    version: Annotated[int, Meta(ge=0, le=10**9)] | Name | None = None
    publication: Name = ""  # Blank if the `publish` command made the calculator.
    probabilities: Shares = {}
    prevalences: Shares = {}
    wrong: Doubt | None = None
    note: Annotated[str, Meta(max_length=2000, pattern=_NO_NUL)] = ""

    def as_text(self) -> str:
        return msgspec.json.encode(self).decode()


class _Marked(msgspec.Struct):
    format: str


def read_saved_case(name: str, content: bytes) -> SavedCase:
    if len(content) > MAX_BYTES:
        raise InputError(f"{name}: A saved case is under {MAX_BYTES // 1000} kB, and this is not.")
    text = decode(name, content)
    try:
        is_ours = msgspec.json.decode(text, type=_Marked).format.startswith("delphinet-case-")
    except (msgspec.DecodeError, RecursionError):
        is_ours = False
    if not is_ours:
        raise InputError(
            f"{name}: This is not a case saved by a calculator, or it is damaged. "
            "Ask for the file again."
        )
    try:
        return msgspec.json.decode(text, type=SavedCase)
    except msgspec.DecodeError as error:
        raise InputError(f"{name}: The saved case is damaged ({str(error)[:200]}).") from None
