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
from elicitation.maths.groups import NO_GROUP
from elicitation.models import Answer, Job, Panellist, Round, Study, User
from elicitation.people.panel.access import SignedInPanellist
from elicitation.people.panel.consent import give_consent
from elicitation.people.panel.invitations import Invitee, invite
from elicitation.people.panel.links import issue_link
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.actions.answering import Revision, SaveResult, save_answers, submit

CATEGORIES = ("risk", "judgement", "sign", "treatment")
NAME, VISITOR = "Simulated panellist", "Visiting clinician"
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
    """The study under way has only some of the variables, and the visitor is last on its panel."""

    panel_size, patients = 12, 200

    def __init__(self, study: Study, by: User, is_under_way: bool) -> None:
        self.study, self.by, self.is_under_way = study, by, is_under_way
        self.variables = set(content()["under_way"]["variables"] if is_under_way else candidates())
        names = [f"{NAME} {n + 1}" for n in range(self.panel_size)]
        groups = study.groups or [NO_GROUP]
        if is_under_way:
            names[-1] = VISITOR
        invitees = [
            Invitee(name, group=groups[place * len(groups) // len(names)])
            for place, name in enumerate(names)
        ]
        self._panel = invite(study=study, invitees=invitees, role=Panellist.Role.PANELLIST, by=by)
        for panellist in self._panel:
            give_consent(panellist=panellist, text=study.consent_texts.latest())
        if is_under_way:
            issue_link(panellist=self._panel[-1], by=by)

    def ask(self, stage: str, respond: Respond, answered: int | None = None) -> Round:
        """Open a round, and leave it open with the answers of that many, or of all, submitted."""
        round_ = lifecycle.draft_round(study=self.study, stage=stage, by=self.by)
        lifecycle.open_round(round_=round_, by=self.by)
        for person, panellist in enumerate(self._panel[:answered]):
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
    """What one part of the study page adds to the example studies."""

    complete: Callable[[Simulation], None]
    respond: Respond | None = None  # For the round that the study under way has open.


def _answer(panellist: Panellist, round_: Round, values: Iterable[tuple[str, Any]]) -> None:
    # People see only what they answered through their own link, and only the visitor has one.
    link = panellist.sign_in_links.first()
    device = link.access if link else uuid.uuid4()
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
