"""The example's data file, and a simulated panel that answers through the real actions."""

import tomllib
import uuid
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random
from typing import Any

from elicitation.errors import InputError
from elicitation.jobs import kind_named, run
from elicitation.models import Answer, Job, Panellist, Round, Study, User
from elicitation.people.panel.access import SignedInPanellist
from elicitation.people.panel.consent import give_consent
from elicitation.people.panel.invitations import Invitee, invite
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.actions.answering import Revision, SaveResult, save_answers, submit

CATEGORIES = ("risk", "judgement", "sign", "treatment")
PANEL_SIZE = 12
NAME = "Simulated panellist"
OUTSIDE_EXPERTISE = object()
# Given a round, a panellist's number (from 0) and their own generator: a value for each item key.
Respond = Callable[[Round, int, Random], Iterable[tuple[str, Any]]]


@cache
def content() -> dict[str, Any]:
    return tomllib.loads(
        (files("elicitation.exchange.example") / "back_pain.toml").read_text("utf-8")
    )


@cache
def candidates() -> dict[str, dict[str, Any]]:
    """Every starting variable by name, with its category, the most important first."""
    return {
        name: {"category": category, "causes": {}} | entry
        for category in CATEGORIES
        for name, entry in content()[category].items()
    }


class Simulation:
    def __init__(self, study: Study, by: User) -> None:
        self.study, self.by = study, by
        invitees = [Invitee(f"{NAME} {n + 1}") for n in range(PANEL_SIZE)]
        self._panel = invite(study=study, invitees=invitees, role=Panellist.Role.PANELLIST, by=by)
        for panellist in self._panel:
            give_consent(panellist=panellist, text=study.consent_texts.latest())

    def ask(self, stage: str, respond: Respond) -> Round:
        """Open a round, and leave it open with every simulated panellist's answers submitted."""
        round_ = lifecycle.draft_round(study=self.study, stage=stage, by=self.by)
        lifecycle.open_round(round_=round_, by=self.by)
        for person, panellist in enumerate(self._panel):
            chance = Random(f"{stage} {round_.number} {person}")
            _answer(panellist, round_, respond(round_, person, chance))
        return round_

    def hold_round(self, stage: str, respond: Respond) -> None:
        self.finish(self.ask(stage, respond))

    def finish(self, round_: Round) -> None:
        lifecycle.close_round(round_=round_, by=self.by)
        self.wait_for(lifecycle.finalise_round(round_=round_, by=self.by))
        lifecycle.release_round(round_=round_, by=self.by)

    def wait_for(self, job: Job) -> None:
        """No worker can see a job until the example is committed, so it is run here."""
        run(job.pk, kind_named(job.kind).work)
        job.refresh_from_db()
        if job.state != Job.State.DONE:
            raise InputError(f"The example study could not be loaded ({job.kind}).", *job.problems)


@dataclass(frozen=True)
class Chapter:
    """What one part of the study page adds to the example study."""

    complete: Callable[[Simulation], None]
    respond: Respond | None = None  # For the further round that a stage leaves open.


def _answer(panellist: Panellist, round_: Round, values: Iterable[tuple[str, Any]]) -> None:
    device = uuid.uuid4()
    visitor = SignedInPanellist(panellist, device, frozenset([device]))
    revisions = [
        Revision(uuid.uuid4(), device, sequence, key, Answer.Status.OUTSIDE_EXPERTISE)
        if value is OUTSIDE_EXPERTISE
        else Revision(uuid.uuid4(), device, sequence, key, value=value)
        for sequence, (key, value) in enumerate(values, 1)
    ]
    receipts = save_answers(visitor=visitor, round_=round_, revisions=revisions)
    if refused := [receipt.message for receipt in receipts if receipt.fate is not SaveResult.SAVED]:
        raise InputError(*refused)
    submit(visitor=visitor, round_=round_)
