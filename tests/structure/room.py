"""Shortcuts through a workshop."""

from elicitation.rounds.actions.answering import SaveResult, save_answers
from elicitation.rounds.actions.lifecycle import open_round
from elicitation.rounds.workshops import actions
from tests.cast import owner_of


def workshop_on(study, stage):
    round_ = actions.draft_workshop(study=study, stage=stage, by=owner_of(study))
    open_round(round_=round_, by=owner_of(study))
    return round_


def vote(round_, label, panel, values, reveal=True):
    """The first people of the panel give one value each."""
    key, by = round_.agenda.get(label=label).key, owner_of(round_.study)
    ballot = actions.open_vote(round_=round_, keys=[key], by=by)
    for person, value in zip(panel, values, strict=False):
        sent = {"revisions": [person.revision(key, value)], "vote": ballot.number}
        [receipt] = save_answers(visitor=person.visitor, round_=round_, **sent)
        assert receipt.fate is SaveResult.SAVED
    if reveal:
        actions.close_vote(round_=round_, by=by)
