"""Everything that the page says about one case."""

from typing import Any

from bnbuild.maths.inference import query
from elicitation.errors import InputError
from validation.explorer.forms import Case, Entry, entry_for, in_category
from validation.explorer.queries.decision import decision_for
from validation.explorer.queries.explanation import heat_map, leading, sentences
from validation.explorer.queries.prepared import Prepared
from validation.explorer.queries.probabilities import Chance, chances_of, treatments_of
from validation.maths.decision import Rule
from validation.maths.next_question import information
from validation.maths.support import support
from variables.maths.definitions import Category

WORTH_ASKING = 1e-4  # Bits.
QUESTIONS = 3


def report(
    prepared: Prepared, rule: Rule, case: Case, *, alone: bool, numbers: bool
) -> dict[str, Any]:
    try:
        query(prepared.engine, case.findings, ())  # Refuses impossible findings, naming them.
        chances = chances_of(prepared, case.findings, case.targets)
        treatments = in_category(prepared.network, Category.TREATMENT)
        return {
            "chances": chances,
            "leader": leading(chances) if chances else None,
            "treatments": treatments_of(prepared, case.findings, treatments),
            "decision": decision_for(prepared, rule, case.findings),
            "questions": _questions(prepared, case),
            **_explained(prepared, case, chances, alone=alone, numbers=numbers),
        }
    except InputError as error:
        return {"problems": error.problems}


def _explained(
    prepared: Prepared, case: Case, chances: list[Chance], *, alone: bool, numbers: bool
) -> dict[str, Any]:
    if not (case.findings and chances):
        return {}
    found = support(prepared.engine, case.findings, case.targets)
    labels = {name: f"{name}: {state}" for name, state in case.findings.items()}
    return {
        "heat": heat_map(found, labels, chances, alone=alone, numbers=numbers),
        "sentences": list(sentences(found, labels, chances)),
        "conflicting": [labels[name] for name in found.conflicting()],
        "slight": [labels[name] for name in found.slight()],
    }


def _questions(prepared: Prepared, case: Case) -> list[Entry]:
    network = prepared.network
    taken = {*case.findings, *case.chosen, *in_category(network, Category.TREATMENT)}
    candidates = [name for name in network.names if name not in taken]
    if not (case.targets and candidates):
        return []
    bits = information(prepared.engine, case.findings, case.targets, candidates)
    best = [name for name in bits if bits[name] >= WORTH_ASKING][:QUESTIONS]
    return [entry_for(network, case, name) for name in best]
