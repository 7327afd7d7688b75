"""A stage 2 workshop with three links to settle, two of them related."""

from django.urls import reverse

from elicitation.rounds.actions import lifecycle
from elicitation.rounds.actions.answering import save_answers
from elicitation.rounds.workshops import actions
from tests.cast import Clinician, owner_of, signed_in
from tests.structure.studies import confirm_variables, keys_of, scored_round

AGE, SMOKING, NIGHT = ("Age", "Fracture"), ("Smoking", "Fracture"), ("Fracture", "Night pain")
SPLIT = [0, 0, 2, 3, 3]


class Room:
    def __init__(self, study):
        self.study, self.by = study, owner_of(study)
        self.panel = [Clinician(study) for _ in SPLIT]
        confirm_variables(study)
        scores = dict.fromkeys([AGE, SMOKING, NIGHT], SPLIT)
        self.online = scored_round(study, self.panel, scores, release=True)
        self.keys = keys_of(self.online)
        self.team = signed_in(self.by)

    def open(self):
        self.round = actions.draft_workshop(study=self.study, stage="structure", by=self.by)
        lifecycle.open_round(round_=self.round, by=self.by)
        return self

    def do(self, action, **arguments):
        return action(round_=self.round, by=self.by, **arguments)

    def send(self, person, ballot, link, score):
        revisions = [person.revision(self.keys[link], score)]
        [receipt] = save_answers(
            visitor=person.visitor, round_=self.round, revisions=revisions, vote=ballot.number
        )
        return receipt.fate

    def vote(self, link, scores, closes=True):
        """A score for each person in turn, or None for one who does not vote."""
        ballot = self.do(actions.open_vote, keys=[self.keys[link]])
        for person, score in zip(self.panel, scores, strict=True):
            if score is not None:
                assert self.send(person, ballot, link, score) == "saved"
        return self.do(actions.close_vote) if closes else ballot

    def url(self, name):
        return reverse(name, args=[self.study.pk, self.round.pk])
