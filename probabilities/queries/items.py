"""Questions as a round's items, and back."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import product

from elicitation.errors import InputError
from elicitation.languages import in_language
from elicitation.models import Item, Outcome, Round, Study
from probabilities.maths.answers import Question
from probabilities.maths.questions import question_with, usual_care_question
from probabilities.maths.values import shown_states, unit_of
from probabilities.stored import ProbabilitiesContext, QuestionPayload, RoundWording, WordedVariable
from probabilities.wording import (
    ask,
    ask_range,
    assume,
    label,
    opening,
    phrase,
    state_name,
    unit_name,
)
from structure.handover import ChosenStructure
from structure.maths.graph import Structure
from variables.handover import unconfirmed_normals, variables_at
from variables.maths.definitions import Category, Definition, Kind

STAGE = "probabilities"


def key_of(chosen: ChosenStructure, question: Question) -> str:
    """It survives rewording, and changes with the parents or with anything's states or meaning."""
    return next(keys_of(chosen, question))


def keys_of(chosen: ChosenStructure, question: Question) -> Iterator[str]:
    """Then any others that the same question was asked under. See `Variable.states_keys`."""
    return (key_for(*identity) for identity in identities_of(chosen, question))


def identities_of(
    chosen: ChosenStructure, question: Question
) -> Iterator[tuple[str, bool, dict[str, int]]]:
    """The arguments of `key_for`, for each of the question's keys."""
    places = [chosen.structure[parent].states.index(state) for parent, state in question.given]
    is_treatment = chosen.structure[question.variable].category is Category.TREATMENT
    names = [question.variable, *(parent for parent, _state in question.given)]
    for own, *parents in product(*(chosen.rows[name].states_keys for name in names)):
        yield own, is_treatment, dict(zip(parents, places, strict=True))


def key_for(states_key: str, is_treatment: bool, given: dict[str, int]) -> str:
    """`given` has the place of each parent's state, by its `states_key`."""
    parents = sorted(f"{key}={place}" for key, place in given.items())
    identity = " ".join([states_key, "improves" if is_treatment else "is", *parents])
    return f"{states_key.partition('.')[0]}-{hashlib.sha256(identity.encode()).hexdigest()[:12]}"


def item_for(chosen: ChosenStructure, question: Question, language: str = "en") -> Item:
    structure = chosen.structure
    given = [(chosen.rows[p].pk, structure[p].states.index(s)) for p, s in question.given]
    payload = QuestionPayload(chosen.rows[question.variable].pk, given)
    if usual := usual_care_question(structure, question):
        payload = payload.replace(usual=key_of(chosen, usual))
    elif (reference := question_with(structure, question.variable, {})) != question:
        payload = payload.replace(reference=key_of(chosen, reference))
    with in_language(language):
        name = label(structure, question)
    return Item(key=key_of(chosen, question), label=name, payload=payload.as_json())


def still_applying(chosen: ChosenStructure, items: Iterable[Item]) -> dict[str, Question]:
    """By key, the questions of this structure that the items asked."""
    names = {row.pk: name for name, row in chosen.rows.items()}
    questions = {}
    for item in items:
        payload = QuestionPayload.of(item)
        name = names.get(payload.variable)
        given = {names.get(pk): state for pk, state in payload.given}
        if name is None or set(given) != set(chosen.structure.parents(name)):
            continue
        parents = [chosen.structure[parent] for parent in chosen.structure.parents(name)]
        if all(given[parent.name] < len(parent.states) for parent in parents):
            question = Question(name, tuple((p.name, p.states[given[p.name]]) for p in parents))
            if item.key in keys_of(chosen, question):
                questions[item.key] = question
    return questions


def context_for(
    study: Study, chosen: ChosenStructure, *, planned: bool, budget: int, discussion: bool = False
) -> ProbabilitiesContext:
    """Each variable is defined and worded once, however many questions mention it."""
    if faults := unconfirmed_normals(chosen.rows.values()):
        raise InputError(*faults)
    by_id = {str(chosen.rows[v.name].pk): v for v in chosen.structure.variables}
    with in_language(study.language):
        wording = RoundWording(
            alone=opening(study.population, study.cases, described=False),
            described=opening(study.population, study.cases, described=True),
            assume=assume(study.cases),
            variables={pk: _worded(v, study.improvement) for pk, v in by_id.items()},
        )
    return ProbabilitiesContext(
        planned=planned,
        budget=budget,
        discussion=discussion,
        outcome=chosen.outcome.pk,
        links=chosen.structure.links,
        states_keys={name: row.states_key for name, row in chosen.rows.items()},
        definitions=by_id,
        wording=wording,
    )


def definition_in(round_: Round, item: Item) -> Definition:
    """The item's variable, as it was when the round opened."""
    return ProbabilitiesContext.definition(round_, QuestionPayload.of(item).variable)


def chosen_in(round_: Round) -> ChosenStructure:
    """The structure as it was when the round opened."""
    context = ProbabilitiesContext.of(round_)
    variables = sorted(context.definitions.values(), key=lambda v: v.name)
    structure, rows = Structure(tuple(variables), context.links), variables_at(context.states_keys)
    return ChosenStructure(Outcome(pk=context.outcome), structure, rows, {})


def _worded(variable: Definition, improvement: str) -> WordedVariable:
    worded = WordedVariable(
        name=variable.name,
        question=variable.question,
        states=tuple(map(state_name, variable.states)),
        normal=variable.normal,
        phrases=[phrase(variable, state) for state in range(len(variable.states))],
        ask=ask(variable, improvement),
        treatment=variable.category is Category.TREATMENT,
    )
    if variable.kind is Kind.BINARY:
        [counted] = shown_states(variable)
        return worded.replace(counted=counted)
    if variable.kind is Kind.RANKED:
        cuts = variable.cut_points or (0, 100)
        return worded.replace(
            ask_range=ask_range(variable), unit=unit_name(unit_of(variable)), cuts=cuts
        )
    return worded
