"""What later apps may use of stage 3: its answers, and the parts that need `bnbuild`'s planner."""

from probabilities.actions.assigning import replan
from probabilities.actions.next_round import send_back, set_reopened
from probabilities.exchange.example import complete_example, respond_in_example
from probabilities.exchange.paper import ProbabilitiesPaper
from probabilities.models import Rehearsal, Reopening
from probabilities.queries.answers import (
    answers_for,
    asked_questions,
    finished_rounds,
    reopened_after,
    settings_for,
)
from probabilities.queries.items import (
    chosen_in,
    definition_in,
    identities_of,
    item_for,
    key_for,
    key_of,
    still_applying,
)
from probabilities.queries.planner import FIGURES_WANTED, Assignee
from probabilities.queries.room import outcome_name
from probabilities.stage import ProbabilitiesStage
from probabilities.stored_votes import Patient
from probabilities.wording import phrase
from probabilities.workshop import ProbabilitiesWorkshop

__all__ = [
    "FIGURES_WANTED",
    "Assignee",
    "Patient",
    "ProbabilitiesPaper",
    "ProbabilitiesStage",
    "ProbabilitiesWorkshop",
    "Rehearsal",
    "Reopening",
    "answers_for",
    "asked_questions",
    "chosen_in",
    "complete_example",
    "definition_in",
    "finished_rounds",
    "identities_of",
    "item_for",
    "key_for",
    "key_of",
    "outcome_name",
    "phrase",
    "reopened_after",
    "replan",
    "respond_in_example",
    "send_back",
    "set_reopened",
    "settings_for",
    "still_applying",
]
