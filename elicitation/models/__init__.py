from elicitation.models.answer import Answer, Assignment, Comment, Submission
from elicitation.models.job import Job
from elicitation.models.mail import Mail
from elicitation.models.outcome import Outcome, Override
from elicitation.models.panellist import Consent, ConsentText, Panellist, Pseudonym, SignInLink
from elicitation.models.round import Ballot, Item, Round
from elicitation.models.sent_form import SentForm
from elicitation.models.study import AuditEntry, Membership, Study, TeamInvitation
from elicitation.models.user import User
from elicitation.models.workshop import AgendaItem, Attendance, Event, Workshop

__all__ = [
    "AgendaItem",
    "Answer",
    "Assignment",
    "Attendance",
    "AuditEntry",
    "Ballot",
    "Comment",
    "Consent",
    "ConsentText",
    "Event",
    "Item",
    "Job",
    "Mail",
    "Membership",
    "Outcome",
    "Override",
    "Panellist",
    "Pseudonym",
    "Round",
    "SentForm",
    "SignInLink",
    "Study",
    "Submission",
    "TeamInvitation",
    "User",
    "Workshop",
]
