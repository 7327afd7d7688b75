"""Many simulated clinicians, each scoring links from a phone of their own."""

import json
import uuid
from dataclasses import dataclass, field
from http.client import HTTPConnection
from typing import Any

from django.urls import reverse

from benchmarks.workshop import Browser, session_of


@dataclass
class Phone:
    panellist: int
    session: str
    path: str
    keys: list[str]
    device: str = field(default_factory=lambda: str(uuid.uuid4()))
    given: list[dict[str, Any]] = field(default_factory=list)

    def browser(self, address: str) -> Browser:
        return Browser(HTTPConnection(address, timeout=10), self.session)

    def answer(self) -> dict[str, Any]:
        count = len(self.given)
        made = {"id": str(uuid.uuid4()), "device": self.device, "sequence": count}
        self.given.append(made | {"key": self.keys[count % len(self.keys)], "value": count % 4})
        return self.given[-1]

    def save(self, browser: Browser, answers: list[dict[str, Any]]) -> set[str]:
        """The ids that the server says it has saved."""
        reply = browser.send(self.path, {"panellist": self.panellist, "answers": answers})
        return {row["id"] for row in json.loads(reply)["receipts"] if row["fate"] == "saved"}


def gather(size: int) -> list[Phone]:
    """The phones of a new study's panel, signed in to an open round."""
    from django.db import transaction

    from elicitation.people.studies.actions import create_study
    from tests.cast import Clinician, opened, team_member
    from tests.structure.studies import confirm_variables

    with transaction.atomic():
        study = create_study(title="Benchmark", population="adults", by=team_member("researcher"))
        panel = [Clinician(study) for _ in range(size)]
        confirm_variables(study)
        round_ = opened(study, "structure")
        path = reverse("save_answers", args=[study.pk, round_.pk])
        keys = list(round_.items.values_list("key", flat=True))
        return [Phone(one.panellist.pk, session_of(one), path, keys) for one in panel]
