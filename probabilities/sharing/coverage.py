"""Whether the answers so far determine the network, in counts alone."""

from collections import Counter

from django.utils.translation import gettext as _

from elicitation.models import Round
from elicitation.rounds.responses import counted
from probabilities.handover import latest_responses
from probabilities.items import chosen_in, key_of
from probabilities.sharing.planner import planner


def coverage(round_: Round) -> str:
    chosen, study = chosen_in(round_), round_.study
    responses = [*(said for _question, said in latest_responses(study, chosen)), *counted(round_)]
    latest = {(said.person, said.key): said for said in responses if said.is_settled}
    answered = [said for said in latest.values() if said.is_answered]
    answers = Counter(said.key for said in answered)
    numbers = Counter(said.key for said in answered if not said.value.get("never"))
    # "I would never offer this" settles a row only where usual care can stand in for it.
    counts = [
        (answers if chosen.structure.baseline_of(q.variable) else numbers)[key_of(chosen, q)]
        for q in planner().required(study, chosen)
    ]
    verdict = (
        _("The network is determined.") if all(counts) else _("The network is not determined yet.")
    )
    figures = _(
        "Questions that it cannot do without: %(all)s (the others check or refine it). "
        "With an answer that counts: %(answered)s. Checked by a second person: %(checked)s."
    ) % {
        "all": len(counts),
        "answered": sum(count > 0 for count in counts),
        "checked": sum(count > 1 for count in counts),
    }
    return f"{verdict} {figures}"
