"""The people in the tests, and shortcuts through the life-cycle."""

import itertools
import uuid

from django.test import Client
from django.urls import reverse
from knox.models import AuthToken

from elicitation.jobs import run_waiting
from elicitation.models import Membership, Panellist, User
from elicitation.people.panel.access import SignedInPanellist
from elicitation.people.panel.consent import give_consent
from elicitation.people.panel.invitations import Invitee, invite
from elicitation.people.panel.links import issue_link, link_for
from elicitation.rounds.actions import lifecycle
from elicitation.rounds.actions.answering import Revision, SaveResult, save_answers, submit

PASSWORD = "correct horse battery"
_numbers = itertools.count(1)


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def team_member(role, study=None):
    user = User(email=f"{role}{next(_numbers)}@example.org", name=f"The {role}")
    user.set_password(PASSWORD)
    user.save()
    if study:
        Membership.objects.create(study=study, user=user, role=role)
    return user


def with_token(user):
    _row, secret = AuthToken.objects.create(user=user)
    return Client(headers={"Authorization": f"Token {secret}"})


def owner_of(study):
    return study.memberships.filter(role=Membership.Role.OWNER).earliest("pk").user


class Clinician:
    """Someone who has been invited and, unless told otherwise, has consented."""

    def __init__(self, study, name=None, role=Panellist.Role.PANELLIST, consents=True):
        by = owner_of(study)
        invitees = [Invitee(name or f"Panellist {next(_numbers)}")]
        [self.panellist] = invite(study=study, invitees=invitees, role=role, by=by)
        self.path = issue_link(panellist=self.panellist, by=by)
        access = link_for(self.path.split("/")[-2]).access
        self.visitor = SignedInPanellist(self.panellist, access, frozenset([access]))
        self.device = uuid.uuid4()
        self._client = None
        if consents:
            give_consent(panellist=self.panellist, text=study.consent_texts.latest())

    @property
    def client(self):
        """A test client that has followed their link, which then works in no other."""
        if self._client is None:
            self._client = Client()
            self._client.post(self.path)
        return self._client

    def revision(self, key, value=None, **fields):
        made = {"id": uuid.uuid4(), "device": self.device, "sequence": next(_numbers)}
        return Revision(key=key, value=value, **made | fields)

    def send(self, round_, *revisions):
        return save_answers(visitor=self.visitor, round_=round_, revisions=revisions)

    def answer(self, round_, values, submits=True):
        receipts = self.send(round_, *(self.revision(key, value) for key, value in values.items()))
        assert [r.message for r in receipts if r.fate is not SaveResult.SAVED] == []
        if submits:
            submit(visitor=self.visitor, round_=round_)

    def get(self, name, *args):
        return self.client.get(reverse(name, args=[self.panellist.study_id, *args]))


def opened(study, stage):
    round_ = lifecycle.draft_round(study=study, stage=stage, by=owner_of(study))
    lifecycle.open_round(round_=round_, by=owner_of(study))
    return round_


def finalised(round_, release=False, **options):
    by = owner_of(round_.study)
    lifecycle.close_round(round_=round_, by=by)
    job = lifecycle.finalise_round(round_=round_, by=by, **options)
    run_waiting()
    job.refresh_from_db()
    assert (job.state, job.problems) == ("done", [])
    if release:
        lifecycle.release_round(round_=round_, by=by)
    round_.refresh_from_db()
    return round_
