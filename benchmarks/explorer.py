"""Time the case explorer on the example, one finding after another, beside pyAgrum.

Run it with `python -m benchmarks.explorer`. It fails if the median update takes 200 ms of
processor time.
"""

import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

from benchmarks.build import pyagrum_copy
from benchmarks.scratch_site import scratch_site

LIMIT = 200.0


def timed(label: str, work: Callable[[Any], object], cases: list[Any]) -> float:
    """Each case runs once, because a new set of findings needs a new plan. Returns the median."""
    times = []
    for case in cases:
        start = time.process_time()
        work(case)
        times.append(1000 * (time.process_time() - start))
    print(f"| {label} | {statistics.median(times):.1f} | {max(times):.1f} |")
    return statistics.median(times)


def measure() -> float:
    import pyagrum
    from django.core.management import call_command
    from django.test import Client
    from django.urls import reverse

    from benchmarks.inference_inputs import by_name, patients
    from bnbuild.maths.inference import Engine, query
    from elicitation.exchange.example.load import demo_links
    from elicitation.hosting.server import warm_application
    from elicitation.models import Study
    from validation.explorer.forms import FINDING
    from validation.maths.targets import targets_of

    call_command("migrate", verbosity=0)
    demo_links()
    study = Study.objects.earliest("pk")
    network = study.networks.get(number=1).network
    targets = [target.name for target in targets_of(network)]
    findings = list(by_name(network, patients(network, targets, 1)[0]).items())
    cases = [dict(findings[: count + 1]) for count in range(len(findings))]
    client = Client(headers={"Host": "localhost", "HX-Request": "true"})
    client.force_login(study.memberships.earliest("pk").user)
    url = reverse("validation:explorer", args=[study.pk, 1])
    engine, peer = Engine(network), pyagrum.LazyPropagation(pyagrum_copy(network))

    def update(case: dict[str, str]) -> None:
        page = client.post(url, {FINDING + name: state for name, state in case.items()})
        if b"90% interval" not in page.content:
            sys.exit(f"The page has no intervals. Its status was {page.status_code}.")

    def what_matters(case: dict[str, str]) -> None:
        address = reverse("validation:sensitivity", args=[study.pk, 1])
        page = client.post(address, {FINDING + name: state for name, state in case.items()})
        if b"<svg" not in page.content:
            sys.exit(f"The page has no chart. Its status was {page.status_code}.")

    def in_pyagrum(case: dict[str, str]) -> object:
        peer.setEvidence({name: network[name].states.index(state) for name, state in case.items()})
        return [peer.posterior(name) for name in targets]

    client.handler.load_middleware()  # A server does both before it takes requests.
    warm_application()
    print("| processor time | median (ms) | worst (ms) |\n|---|---|---|")
    timed("The first request of a process", update, [{}])
    median = timed(
        "**An update: figures, intervals, heat map, next question, HTML**", update, cases
    )
    median = max(median, timed("What matters most: the whole page", what_matters, cases))
    timed("The figures alone", lambda case: query(engine, case, targets), cases)
    timed("pyAgrum: the figures alone", in_pyagrum, cases)
    print(f"\n{len(network.nodes)} variables, 1 to {len(findings)} findings")
    return median


if __name__ == "__main__":
    with scratch_site():
        if measure() >= LIMIT:
            sys.exit(f"An update took {LIMIT:g} ms or more.")
