"""Times every page, download and API route of the site that this process is set up for."""

import logging
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from time import process_time
from typing import Any

from django.db import transaction
from django.test import Client
from django.urls import reverse

from benchmarks.sweep.requests import parameter_values, requests_to
from benchmarks.sweep.sizes import Cost
from elicitation.hosting.server import warm_application
from elicitation.jobs import run_waiting
from elicitation.models import Round, Study
from probabilities.models import Training
from probabilities.queries.training import EXERCISES
from tests.cast import Clinician, owner_of, with_token
from tests.routes import routes

SLOW = 3_000  # Milliseconds. A slower request is sent once, and its memory is not traced.
Send = Callable[..., tuple[float, float, Any]]


def time_routes(
    study: Study, folder: Path | None, wanted: Callable[[str], object]
) -> Iterator[tuple[str, Cost]]:
    """Without a folder of the study's files, the API is only read, and no memory is measured."""
    logging.disable(logging.WARNING)
    team, api, clinician = Client(), with_token(owner_of(study)), Clinician(study)
    team.force_login(owner_of(study))
    team.raise_request_exception = api.raise_request_exception = False
    Training.objects.create(panellist=clinician.panellist, done=len(EXERCISES))
    run_waiting()
    warm_application()
    values, unanswered = parameter_values(study, clinician), set[str]()
    for route in (route for route in routes() if wanted(route.name)):
        client = api if route.name.startswith("api:") else team
        client = clinician.client if route.is_for_panel else client
        requests = dict(requests_to(route.name, study, folder))
        answered = set()
        for given in product(*(values(route.name, each) for each in route.parameters)):
            url = reverse(route.name, args=given)
            name = route.name + _which(dict(zip(route.parameters, given, strict=True)))
            sends = {"": partial(_send, client.get, url)} | {
                f" {method.upper()}": partial(_send, getattr(client, method), url, arguments)
                for method, arguments in requests.items()
            }
            for method, send in sends.items():
                if cost := _cost(send, url, is_action=bool(method), with_memory=bool(folder)):
                    answered.add(method)
                    yield name + method, cost
        expected = {f" {method.upper()}" for method in requests} or {""}
        unanswered |= {route.name + method for method in expected - answered}
    if folder and folder.name == "usual":
        print(
            "Refused or redirected, so not timed:", ", ".join(sorted(unanswered)), file=sys.stderr
        )


def _which(given: dict[str, Any]) -> str:
    """What tells this address from the route's others, in the same words at every size."""
    if "round_id" in given:
        round_ = Round.objects.get(pk=given["round_id"])
        return f" ({round_.stage} {round_.number})"
    return "".join(f" ({given[name]})" for name in ("stage", "name") if name in given)


def _cost(send: Send, url: str, *, is_action: bool, with_memory: bool) -> Cost | None:
    first, _, response = send()
    if response.status_code == 500:
        print(f"{url} answered {response.status_code}.", file=sys.stderr)
    if 300 <= response.status_code != 503:  # The health check misses the workers.
        return None
    best = min(first, send()[0]) if first < SLOW else first
    peak = send(traced=True)[1] if with_memory and best < SLOW else 0
    is_document = response.has_header("Content-Disposition") or "report" in url
    kind = "action" if is_action else "document" if is_document else "page"
    return Cost(kind, best, peak, first)


def _send(
    method: Callable[..., Any], url: str, prepare: Callable[[], dict] = dict, traced: bool = False
) -> tuple[float, float, Any]:
    """The milliseconds, megabytes and reply of a request and its jobs, which are then undone."""
    with transaction.atomic():
        arguments = {"path": url} | prepare()
        if traced:
            tracemalloc.start()
        start = process_time()
        response = method(**arguments)
        response.getvalue()
        run_waiting()
        spent, (_, peak) = process_time() - start, tracemalloc.get_traced_memory()
        tracemalloc.stop()
        transaction.set_rollback(True)
    return 1000 * spent, peak / 2**20, response
