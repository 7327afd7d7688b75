"""Times everything that the URL and command lists name, and prints the worst first.

A row's `over` is its largest share of a limit, so anything above 1 is a miss.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path

from benchmarks.sweep.sizes import EXAMPLE, SIZES, Cost

LIMITS = {"page": 200, "document": 1000, "action": 20_000}  # In ms, on the example.
COMMAND_LIMITS = {"serve --demo": 5000, "query": 700, "consensus": 700, "baserates": 700}
GROWTH = {"testlinks --additions": 25}
USUAL_GROWTH = 12
SMALLEST = Cost("", 10, 1)  # Less than this counts as this much, since it is mostly noise.
# What reads or writes every cell of stage 2's grids is allowed the growth for each tenfold of them.
BY_CELL = re.compile(
    r"\(structure \d+\)|structure$|^(api:)?export|study_folder|^(import|export)study|backup|restore"
    r"|^(api:|read_)report|^report_|^download_answers"
)
CELLS = 10  # Ten times the variables have a hundred times the cells.

Costs = dict[str, dict[str, Cost]]  # By size, then by name.


def measured(folder: Path, seed: int, pattern: str) -> dict[str, Cost]:
    print(f"Timing: {folder.name}", file=sys.stderr)
    site = {"DELPHINET_DATA": str(folder / "data"), "DATABASE_URL": "", "REDIS_URL": ""}
    subprocess.run(
        [sys.executable, "-m", "benchmarks.sweep.measure", folder, str(seed), pattern],
        env=os.environ | site | {"DJANGO_SETTINGS_MODULE": "elicitation.config.settings"},
        check=True,
    )
    found = json.loads((folder / "costs.json").read_text())
    return {name: Cost(*cost) for name, cost in found.items()}


def row(name: str, costs: Costs) -> tuple[float, list[str]]:
    """The largest share of a limit, and the cells to print."""
    example, usual = (costs.get(size, {}).get(name) for size in (EXAMPLE, "usual"))
    shares, cells = [0.0], [name, "", ""]
    if example:
        shares.append(example.milliseconds / LIMITS[example.kind])
        cells[1] = f"{example.milliseconds:,.0f} ({example.first:,.0f})"
    if usual:
        if limit := COMMAND_LIMITS.get(name.partition(" --stage")[0]):
            shares.append(usual.milliseconds / limit)
        cells[2] = f"{usual.milliseconds:,.0f}, {usual.megabytes:.0f}"
    for size in [size for size in costs if size not in (EXAMPLE, "usual")]:
        if not (usual and (large := costs[size].get(name))):
            cells.append("")
            continue
        time = large.milliseconds / max(usual.milliseconds, SMALLEST.milliseconds)
        memory = large.megabytes / max(usual.megabytes, SMALLEST.megabytes)
        by_cell = size == "variables" and BY_CELL.search(name)
        shares.append(
            max(time, memory) / GROWTH.get(name, USUAL_GROWTH) / (CELLS if by_cell else 1)
        )
        traced = f", ×{memory:.1f}" if large.megabytes and usual.megabytes else ""
        cells.append(f"×{time:.1f}{traced}" + (" by cell" if by_cell else ""))
    return max(shares), cells


def main() -> int:
    parser = ArgumentParser(prog="python -m benchmarks.sweep", description=__doc__)
    sizes = [EXAMPLE, *SIZES]
    parser.add_argument("--only", default="", metavar="PATTERN", help="of routes' or runs' names")
    parser.add_argument("--sizes", nargs="+", choices=sizes, default=sizes)
    parser.add_argument("--seed", type=int, default=0, help="for the links and the patients")
    parser.add_argument("--keep", metavar="FOLDER", help="keep the studies here, or reuse them")
    options = parser.parse_args()
    with nullcontext(options.keep) if options.keep else tempfile.TemporaryDirectory() as folder:
        costs = {
            size: measured(Path(folder, size).resolve(), options.seed, options.only)
            for size in options.sizes
        }
    names = {name for each in costs.values() for name in each}
    rows = sorted((row(name, costs) for name in names), reverse=True)
    larger = [f"10 × {size}" for size in costs if size not in (EXAMPLE, "usual")]
    heads = ["over", "work", "example: ms (first)", "usual: ms, MB", *larger]
    for cells in [heads, ["---"] * len(heads), *([f"{over:.2f}", *rest] for over, rest in rows)]:
        print("|", " | ".join(cells), "|")
    return int(rows[0][0] > 1) if rows else 0


if __name__ == "__main__":
    sys.exit(main())
