"""The errors that users are meant to read."""

from collections.abc import Iterable, Mapping, Sequence


def quoted(names: Iterable[str]) -> str:
    return ", ".join(f"“{name}”" for name in names)


class InputError(Exception):
    """Something a user asked for or supplied cannot be accepted.

    Each problem is a sentence that names the place and the cause. Commands print them and pages
    show them; neither shows a traceback.
    """

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems = tuple(str(problem) for problem in problems)

    def __str__(self) -> str:
        return "\n".join(self.problems)


class NotAgreedError(Exception):
    """A change would set answers aside. Its arguments are sentences that say how many.

    It is no `InputError`, so that it passes a form and becomes a question.
    """

    def __init__(
        self,
        *warnings: str,
        renames: Sequence[tuple[str, str]] = (),
        data: Mapping[str, str] | None = None,
    ) -> None:
        super().__init__(*warnings)
        self.renames = renames  # Old and new words, which may mean the same.
        self.data = data or {}  # Sent with the reply, beside what was posted.
