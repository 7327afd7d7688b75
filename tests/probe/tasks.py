import os
import time
from pathlib import Path

from elicitation.jobs import job
from elicitation.models import Job


@job("Signing a file", Job.Queue.QUICK)
def sign(progress, path):
    Path(path).write_text(str(os.getpid()))
    return "/"


@job("Signing a file, then waiting until it is gone", Job.Queue.HEAVY)
def sign_and_wait(progress, path):
    sign(progress, path)
    while Path(path).exists():
        time.sleep(0.05)
    return "/"
