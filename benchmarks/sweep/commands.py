"""Times every command, start-up included, on the files of one study."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from time import perf_counter
from urllib.request import HTTPCookieProcessor, build_opener

import psutil

from benchmarks.meter import DELPHINET, metered
from benchmarks.sweep.sizes import Cost, Size

LEXICON = Path(__file__).parents[2] / "validation/files/model_written_back_pain_lexicon.csv"
TARGET, CASE = "'Nerve root pain'", "--given 'Leg pain' 'one leg' --given Fever no"
PANEL = "--panel {panellists} --per-person 60"

# Each way to run a command: the name under which it is timed, and its further arguments.
RUNS = {
    "backup": "out/site.backup",
    "restore": "out/site.backup",
    "exportstudy": "1 --out out/study.zip",
    "importstudy": "study.zip",
    "serve": "--port 0",
    "serve --demo": "--port 0",
    "consensus --stage variables": "study",
    "consensus --stage structure": "study",
    "consensus --stage statements": "study",
    "build": "study --out out/built",
    "convert": "tables.csv out/network.xdsl",
    "query": f"tables.csv {CASE}",
    "query --intervals": f"study {CASE}",
    "questions": f"study {PANEL}",
    "rehearse": f"tables.csv {PANEL}",
    "baserates": "--sensitivity 0.9 --specificity 0.8 --prevalence 0.01 0.1",
    "evaluate": f"tables.csv cases.csv --target {TARGET} --state yes",
    "expectations": "tables.csv study/expectations.csv",
    "explain": f"tables.csv {CASE} --target {TARGET}",
    "letters": f"{shlex.quote(str(LEXICON))} letters.csv",
    "publish": "tables.csv --out out/calculator.html",
    "score": f"tables.csv cases.csv --target {TARGET}",
    "score --intervals": f"study cases.csv --target {TARGET}",
    "testlinks": "tables.csv cases.csv",
    "testlinks --additions": "tables.csv cases.csv",
    "triage": f"cases.csv --target {TARGET} --network tables.csv",
    "update": "tables.csv cases.csv --out out/updated.csv",
    "validate": "tables.csv study",
}
FROM_NOTHING = {"restore", "serve --demo"}  # These start with an empty data folder.


def time_commands(
    folder: Path, size: Size, wanted: Callable[[str], object]
) -> Iterator[tuple[str, Cost]]:
    shutil.rmtree(folder / "out", ignore_errors=True)
    shutil.copytree(folder / "data", folder / "out/data")
    for name, arguments in RUNS.items():
        if not (wanted(name) or (name == "backup" and wanted("restore"))):
            continue
        data = folder / "out" / (name if name in FROM_NOTHING else "data")
        command = [DELPHINET, *name.split(), *shlex.split(arguments.format(**vars(size)))]
        how = {"cwd": folder, "env": os.environ | {"DELPHINET_DATA": str(data)}, "text": True}
        if name.startswith("serve"):
            yield from _pages_served(name, command, how)
            continue
        status, seconds, megabytes, errors = metered(command, **how)
        if status and not (name == "expectations" and not errors):
            print(f"{name} ended with {status}: {errors[-300:]}", file=sys.stderr)
        else:
            yield name, Cost("command", 1000 * seconds, megabytes)


def _pages_served(name: str, command: list[str], how: dict) -> Iterator[tuple[str, Cost]]:
    """Elapsed time until the first link shows a page, and until the demo's finished study opens."""
    start, browser = perf_counter(), build_opener(HTTPCookieProcessor)
    browser.addheaders = [("Sec-Fetch-Mode", "navigate")]

    def cost() -> Cost:
        return Cost("command", 1000 * (perf_counter() - start), server.memory_info().rss / 2**20)

    with psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, **how) as server:
        try:
            link = server.stdout.readline().split()[-1]
            browser.open(link).read()
            yield name, cost()
            if "--demo" in command:
                next(line for line in server.stdout if "is running at" in line)
                form = browser.open(link).read()
                token = re.search(rb'name="csrfmiddlewaretoken" value="(\w+)"', form)[1]
                browser.open(link, b"csrfmiddlewaretoken=" + token).read()
                yield f"{name}, until the finished study opens", cost()
        finally:
            server.terminate()
