"""Stage 3 with a network behind it, so that a room can see what its vote does to a patient."""

from django.core.cache import cache

from bnbuild.maths.inference import TooDenseError
from bnbuild.maths.moved_case import moved_case
from bnbuild.maths.network import FloatArray, Network
from bnbuild.models import current_network
from bnbuild.queries.fitting import build_from
from bnbuild.queries.inputs import inputs_with, is_built_from
from elicitation.errors import InputError
from elicitation.models import Round
from probabilities.handover import (
    Patient,
    ProbabilitiesWorkshop,
    answers_for,
    chosen_in,
    finished_rounds,
    outcome_name,
    phrase,
)
from probabilities.maths.answers import Question

KEPT_SECONDS = 12 * 3600


class ProbabilitiesWithNetwork(ProbabilitiesWorkshop):
    def freeze_agenda(self, round_: Round) -> None:
        super().freeze_agenda(round_)
        _network_before(round_)  # So that the first vote need not wait for it.

    def patient_moved(self, round_: Round, question: Question, row: FloatArray) -> Patient | None:
        network, structure = _network_before(round_), chosen_in(round_).structure
        if network is None:
            return None
        try:
            case = moved_case(network, question, row)
        except TooDenseError:
            return None
        if case is None:
            return None
        return Patient(
            tuple(phrase(structure[name], state) for name, state in case.findings.items()),
            f"{case.target}: {outcome_name(structure[case.target], case.state)}",
            100 * case.before,
            100 * case.after,
        )


def _network_before(round_: Round) -> Network | None:
    """From the earlier rounds' answers, on the workshop's structure. None if there can be none."""

    def find() -> Network | None:
        study, chosen = round_.study, chosen_in(round_)
        version = current_network(study)
        inputs = inputs_with(
            study, chosen, tuple(finished_rounds(study).values_list("pk", flat=True))
        )
        if version and is_built_from(version, inputs):
            return version.network
        try:
            answers = answers_for(study, chosen)
            return build_from(inputs, answers, allow_gaps=True, tables_only=True).network
        except InputError:
            return None

    assert round_.opened_at
    key = f"network-before:{round_.pk}:{round_.opened_at.timestamp()}"
    return cache.get_or_set(key, find, KEPT_SECONDS)
