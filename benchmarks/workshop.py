"""Time a vote's way from a phone to the facilitator's screen, against a real `serve`.

Run it with `python -m benchmarks.workshop`. It fails if the 95th percentile reaches 2 s.
"""

import json
import math
import os
import sys
import tempfile
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from typing import Any
from urllib.parse import urlsplit

import django
from django.urls import reverse

LIMIT = 2.0
SIZES = (16, 160)
VOTING, WATCHING = 5, 9  # Seconds in which everyone votes, and for which every screen polls.
CSRF = "x" * 32


@dataclass(frozen=True)
class Browser:
    """It keeps its connection open, as a real one does."""

    connection: HTTPConnection
    session: str

    def send(self, path: str, body: object = None) -> bytes:
        from django.conf import settings

        cookie = (
            f"{settings.SESSION_COOKIE_NAME}={self.session}; {settings.CSRF_COOKIE_NAME}={CSRF}"
        )
        headers = {"Cookie": cookie, "X-CSRFToken": CSRF, "Content-Type": "application/json"}
        data = None if body is None else json.dumps(body)
        self.connection.request("POST" if data else "GET", path, data, headers)
        response = self.connection.getresponse()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}.")
        return response.read()

    def poll(self, path: str, until: float) -> Iterator[tuple[float, float, bytes]]:
        """When each request left, when its reply came, and the reply."""
        with closing(self.connection), suppress(TimeoutError):
            while (sent := time.monotonic()) < until:
                reply = self.send(path)
                yield sent, time.monotonic(), reply
                time.sleep(max(0, sent + 1 - time.monotonic()))


def session_of(clinician: Any) -> str:
    from elicitation.people.panel.access import SESSION_KEY
    from elicitation.people.sessions import SessionStore

    session, panellist = SessionStore(), clinician.panellist
    session[SESSION_KEY] = {str(panellist.study_id): [panellist.sign_in_links.get().pk]}
    session.create()
    return str(session.session_key)


def open_room() -> tuple[Any, str, list[tuple[int, str]]]:
    """The workshop, the facilitator's session, and each voter's id and session."""
    from django.test import Client

    from elicitation.people.studies.actions import create_study
    from elicitation.rounds.actions.lifecycle import open_round
    from elicitation.rounds.workshops.actions import draft_workshop, go_on
    from tests.cast import Clinician, team_member
    from tests.structure.studies import confirm_variables, scored_round

    by = team_member("researcher")
    study = create_study(title="Benchmark", population="adults", by=by)
    panel = [Clinician(study) for _ in range(max(SIZES))]
    confirm_variables(study)
    scored_round(study, panel[:4], {("Age", "Fracture"): [0, 0, 3, 3]})
    round_ = draft_workshop(study=study, stage="structure", by=by)
    open_round(round_=round_, by=by)
    go_on(round_=round_, by=by)
    team = Client()
    team.force_login(by)
    voters = [(person.panellist.pk, session_of(person)) for person in panel]
    return round_, str(team.session.session_key), voters


def measure(url: str, ballot: Any, team: str, voters: list[tuple[int, str]]) -> list[list[float]]:
    """Each vote's delay, infinite if it never showed, and each round trip to a trivial page."""
    start = time.monotonic() + 1
    until = start + WATCHING

    def path(name: str) -> str:
        return reverse(name, args=[ballot.round.study_id, ballot.round_id])

    def browser(session: str) -> Browser:
        return Browser(HTTPConnection(urlsplit(url).netloc, timeout=WATCHING / 2), session)

    def phone(panellist: int, session: str) -> tuple[float, float]:
        """When its vote was acknowledged, and when it was sent."""
        chance, device = Random(panellist), browser(session)
        due, times = start + chance.uniform(0, VOTING - 1), None
        answer = {"id": str(uuid.uuid4()), "device": str(uuid.uuid4()), "sequence": 1}
        body = {"panellist": panellist, "answers": [answer | {"key": ballot.keys[0], "value": 2}]}
        time.sleep(chance.random())
        with suppress(TimeoutError):
            for _sent, now, _reply in device.poll(path("workshop_phone_pulse"), until):
                if times is None and now >= due:
                    device.send(f"{path('save_answers')}?vote={ballot.number}", body)
                    times = time.monotonic(), now
        return times or (math.inf, due)

    with ThreadPoolExecutor(len(voters) + 3) as pool:
        control, _projector, peer = [
            pool.submit(lambda at: list(browser(team).poll(at, until)), at)
            for at in (path("workshop_pulse"), path("workshop_pulse"), reverse("offline_worker"))
        ]
        votes = sorted(pool.map(lambda voter: phone(*voter), voters))
    counts = [(at, json.loads(reply)["votes"]) for _sent, at, reply in control.result()]
    # The screen shows only a count, so the nth vote acknowledged has arrived when that reaches n.
    delays = [
        next((at for at, count in counts if count >= place and at > sent), math.inf) - sent
        for place, (_acknowledged, sent) in enumerate(votes, 1)
    ]
    return [delays, [at - sent for sent, at, _reply in peer.result()] or [math.inf]]


def percentile(times: list[float], share: float) -> float:
    return sorted(times)[math.ceil(share * len(times)) - 1]


def main(folder: Path) -> bool:
    from tests.site import serving, site_environment

    with site_environment(folder, embedded=True) as env:
        os.environ.clear()
        os.environ.update(env)
        django.setup()
        from elicitation.hosting.database import migrate
        from elicitation.rounds.workshops.actions import close_vote, open_vote
        from tests.cast import owner_of

        migrate()
        round_, team, voters = open_room()
        by, rows = owner_of(round_.study), {}
        with serving(env, folder) as site:
            for size in SIZES:
                rows[size] = measure(site.url, open_vote(round_=round_, by=by), team, voters[:size])
                close_vote(round_=round_, by=by)
            site.log.write_text("")  # Or it would be printed above the table.
    print("| voters | median (s) | 95th percentile (s) | never shown | trivial page, 95th (s) |")
    print("|---|---|---|---|---|")
    for size, (delays, trips) in rows.items():
        figures = f"{percentile(delays, 0.5):.2f} | {percentile(delays, 0.95):.2f}"
        print(f"| {size} | {figures} | {delays.count(math.inf)} | {percentile(trips, 0.95):.3f} |")
    print(f"Load average {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores.")
    return all(percentile(delays, 0.95) < LIMIT for delays, _trips in rows.values())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        sys.exit(not main(Path(scratch)))
