"""Which questions the next round asks."""

from collections import Counter, defaultdict

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.maths.agreement import has_quorum
from elicitation.models import Item, Study, User
from probabilities.handover import answers_for, asked_questions, finished_rounds
from probabilities.items import STAGE, key_of
from probabilities.maths.answers import Answer, NeverOffer, Question
from probabilities.maths.outliers import screen
from probabilities.maths.questions import core_questions
from probabilities.sharing.planner import planner
from structure.handover import ChosenStructure
from structure.maths.cost import Sharing
from structure.sharing import active_panellists


def needed_questions(study: Study, chosen: ChosenStructure) -> list[Question]:
    """The core questions that no figure from the literature answers."""
    published = planner().published(study, chosen)
    return [question for question in core_questions(chosen.structure) if question not in published]


def never_asked(study: Study, chosen: ChosenStructure) -> list[Question]:
    asked = _rounds_asking(study)
    return [q for q in needed_questions(study, chosen) if key_of(chosen, q) not in asked]


def sent_back(study: Study, chosen: ChosenStructure) -> list[Question]:
    """The questions that the team chose for the round which has yet to open, if it chose any."""
    draft = study.rounds.filter(stage=STAGE, opened_at=None).first()
    keys = set(draft.context.get("sent_back", [])) if draft else set()
    if not keys:
        return []
    if questions := [q for key, q in asked_questions(study, chosen).items() if key in keys]:
        return questions
    raise InputError(_("The questions that were sent back no longer apply. Discard this draft."))


def unsettled(study: Study, chosen: ChosenStructure) -> list[Question]:
    """The core questions that lack a quorum or have camps, then any missing or in dispute."""
    answers, said = answers_for(study, chosen), defaultdict(list)
    for answer in answers:
        said[answer.question].append(answer.value)
    settings, panel_size = study.method, active_panellists(study)
    core = [
        question
        for question in needed_questions(study, chosen)
        if not has_quorum(len(said[question]), settings.probability_quorum, panel_size)
        or screen([v for v in said[question] if not isinstance(v, NeverOffer)], settings).camp
    ]
    missing = planner().missing(study, chosen, answers)
    return list(dict.fromkeys([*core, *missing, *disputed(study, chosen, answers)]))


def disputed(study: Study, chosen: ChosenStructure, answers: list[Answer]) -> list[Question]:
    """Conflicts that nobody was left to settle. One that outlasts a further round is real."""
    counts, panel_size = Counter(answer.question for answer in answers), active_panellists(study)
    rounds = _rounds_asking(study)
    return sorted(
        question
        for question in planner().disputed(study, chosen, answers)
        if counts[question] < panel_size and rounds[key_of(chosen, question)] < 2
    )


def _rounds_asking(study: Study) -> Counter[str]:
    items = Item.objects.filter(round__in=finished_rounds(study))
    return Counter(items.values_list("key", flat=True))


def verdict(questions: int, sharing: Sharing, minutes: int) -> str:
    if (excess := questions - sharing.capacity(minutes)) > 0:
        words = _(
            "At %(time)s each, this panel cannot answer and check every question: "
            "it has %(excess)s too many."
        )
    elif sharing.askings < 2:
        words = _("%(time)s each determines the network, but no answer is checked.")
    else:
        words = _("%(time)s each determines the network, with every answer checked.")
    time = ngettext("%(count)s minute", "%(count)s minutes", minutes) % {"count": minutes}
    return words % {"time": time, "excess": excess}


@transaction.atomic
def set_minutes(*, study: Study, minutes: int, by: User) -> None:
    study.lock()
    study.refresh_from_db()
    study.settings["minutes_each"] = minutes
    study.save(update_fields=["settings"])
    record(study, by, f"Set the minutes of probability questions to {minutes} each")
