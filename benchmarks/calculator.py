"""Time the published calculator in Chromium, with the processor slowed fourfold.

Run it with `python -m benchmarks.calculator FOLDER`, where FOLDER holds hepar2.bif and urinary.csv.
It taps every finding of one patient in turn, and fails if any tap takes 100 ms to be painted.
"""

import shutil
import statistics
import sys
import tempfile
from pathlib import Path
from typing import Any

from benchmarks.inference_inputs import patients, three_layers
from benchmarks.rehearsal import TARGETS
from benchmarks.scratch_site import scratch_site
from bnbuild.files.formats import WRITERS
from bnbuild.files.opening import open_network
from bnbuild.maths.inference import UNOBSERVED
from validation.maths.targets import targets_of

LIMIT, SLOWED = 100.0, 4
NOT_HELD = "three layers"  # It shows what a dense network costs.
# A message posted from an animation frame arrives once that frame is painted.
TAP = """async ([variable, state]) => {
  const button = document.querySelector(
    `.finding button[data-variable="${variable}"][data-state="${state}"]`);
  const painted = () => new Promise((done) => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = done;
    channel.port2.postMessage(0);
  }));
  const start = performance.now();
  button.click();
  await painted();
  if (button.getAttribute("aria-pressed") !== "true") throw new Error("The tap was not taken.");
  return performance.now() - start;
}"""
SETTLE = """async () => {
  const start = performance.now();
  while ("working" in document.body.dataset) await new Promise((done) => setTimeout(done, 10));
  return performance.now() - start;
}"""


def sources(published: Path, scratch: Path) -> dict[str, tuple[Path, list[str]]]:
    """Each network's file, and its targets where the file does not say."""
    from django.core.management import call_command

    from elicitation.exchange.example.load import demo_links
    from elicitation.exchange.transfer.export import export_zip
    from elicitation.models import Study

    call_command("migrate", verbosity=0)
    demo_links()
    example, dense = scratch / "example.zip", scratch / "layers.csv"
    example.write_bytes(export_zip(Study.objects.earliest("pk")))
    dense.write_text(WRITERS["tables.csv"](three_layers()), encoding="utf-8")
    return {
        "the example": (example, []),
        "Hepar II": (next(published.rglob("hepar2.bif")), TARGETS["hepar2"].split()),
        "urinary": (next(published.rglob("urinary.csv")), TARGETS["urinary"].split()),
        NOT_HELD: (dense, [target.name for target in targets_of(three_layers())]),
    }


def tapped(
    browser: Any, file: Path, findings: list[list[int]], slowed: int
) -> tuple[list[float], list[float], float]:
    """Each tap's time and the page's processor time, then the wait for all that follows."""
    page = browser.new_page(viewport={"width": 1280, "height": 720}, offline=True)
    page.goto(file.as_uri())
    devtools = page.context.new_cdp_session(page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    devtools.send("Emulation.setCPUThrottlingRate", {"rate": slowed})

    def busy() -> float:
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        spent = {each["name"]: 1000 * float(each["value"]) for each in metrics}
        return spent["TaskDuration"] - spent["DevToolsCommandDuration"]

    walls, processor = [], []
    for finding in findings:  # Each tap cuts in on the work that the last one left.
        before = busy()
        walls.append(page.evaluate(TAP, finding))
        processor.append(busy() - before)
    rest = page.evaluate(SETTLE)
    page.close()
    return walls, processor, rest


def measure(browser: Any, label: str, source: Path, targets: list[str], out: Path) -> float:
    """Print a row, and return the slowest tap's time."""
    network = open_network(source)
    targets = targets or [target.name for target in targets_of(network)]
    case = patients(network, targets, 1)[0].tolist()
    findings = [[variable, state] for variable, state in enumerate(case) if state != UNOBSERVED]
    # Chromium slows a page by spinning, which would count as processor time.
    _, processor, _ = tapped(browser, out, findings, 1)
    walls, _, rest = tapped(browser, out, findings, SLOWED)
    slowed = [SLOWED * each for each in processor]
    figures = [*(f(times) for times in (walls, slowed) for f in (statistics.median, max)), rest]
    cells = " | ".join(f"{each:.0f}" for each in (out.stat().st_size / 1000, *figures))
    print(f"| {label} | {len(findings)} | {cells} |", flush=True)
    return max(walls)


def run(networks: dict[str, tuple[Path, list[str]]], out: Path) -> bool:
    from django.core.management import call_command
    from playwright.sync_api import sync_playwright

    print("| network | taps | file (kB) | median | worst | processor × 4 | worst | the rest |")
    print("|---" * 8 + "|")
    worst = {}
    with sync_playwright() as playwright:
        program = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-gpu"])
        for label, (source, targets) in networks.items():
            call_command("publish", str(source), out=out, target=targets)
            worst[label] = measure(browser, label, source, targets, out)
        browser.close()
    return all(time < LIMIT for label, time in worst.items() if label != NOT_HELD)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with scratch_site(), tempfile.TemporaryDirectory() as folder:
        if not run(sources(Path(sys.argv[1]), Path(folder)), Path(folder, "calculator.html")):
            sys.exit(f"A tap took {LIMIT:g} ms or more.")
