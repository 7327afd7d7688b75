"""Logs that cannot be used to sign in, and that quote nobody."""

import logging
import re
import traceback
from typing import Any

from django.db import InterfaceError, OperationalError

TOKEN_PATH = re.compile(r"/(join|enter|vote|calculate)/[^\s'\"]+")
# Their text is about the machine, and an operator needs it.
QUOTABLE = (OperationalError, InterfaceError, ConnectionError, PermissionError, ImportError)


class PrivateFormatter(logging.Formatter):
    def __init__(self) -> None:
        super().__init__("{asctime} {levelname} {name}: {message}", style="{")

    def format(self, record: logging.LogRecord) -> str:
        record.exc_text = None  # Another handler may have left its own version there.
        return TOKEN_PATH.sub(r"/\1/…", super().format(record))

    def formatException(self, ei: Any) -> str:
        """An exception's text can quote a name or an answer, so its type and place must do."""
        kind, error, frames = ei
        message = f": {error}" if isinstance(error, QUOTABLE) else ""
        return f"{''.join(traceback.format_tb(frames))}{getattr(kind, '__name__', '')}{message}"
