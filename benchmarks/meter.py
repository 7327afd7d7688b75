"""The processor time and peak memory of one command."""

import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

DELPHINET = str(Path(sys.executable).with_name("delphinet"))
PATIENCE = 120  # Seconds of processor time, after which a command is stopped.

# A child's peak memory starts from its parent's, so a small process stands in between.
_BETWEEN = """import resource, subprocess, sys
resource.setrlimit(resource.RLIMIT_CPU, (int(sys.argv[1]),) * 2)
status = subprocess.run(sys.argv[2:], stdout=subprocess.DEVNULL).returncode
used = resource.getrusage(resource.RUSAGE_CHILDREN)
print(status, used.ru_utime + used.ru_stime, used.ru_maxrss / 1024)"""


class Metered(NamedTuple):
    status: int
    seconds: float
    megabytes: float
    errors: str


def metered(command: Sequence[str | Path], **how: Any) -> Metered:
    """`how` goes to `subprocess.run`."""
    between = [sys.executable, "-c", _BETWEEN, str(PATIENCE), *command]
    run = subprocess.run(between, capture_output=True, **how | {"text": True})
    status, seconds, megabytes = run.stdout.split()
    return Metered(int(status), float(seconds), float(megabytes), run.stderr)
