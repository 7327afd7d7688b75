"""Telling the next build what the team knows, and taking it back."""

from collections.abc import Sequence
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from bnbuild.maths.fitting.checks import model_problems, question_problems
from bnbuild.maths.fitting.known import Impossible, PublishedRow, known_problems
from bnbuild.models import Amendment
from bnbuild.queries.amendments import (
    Meaning,
    ModelChoice,
    amended,
    meanings,
    of_kind,
    variable_of,
    worded,
)
from bnbuild.stored import AmendmentPayload
from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.models import Study, User
from probabilities.handover import identities_of, item_for
from structure.handover import ChosenStructure, chosen_structure
from structure.maths.graph import Structure
from variables.maths.checks import MODELS, RANKED_MODELS
from variables.maths.definitions import Kind


def models_for(structure: Structure, name: str) -> list[str]:
    """Those that the variable can take. With no parents it is its pooled answer."""
    is_ranked = structure[name].kind is Kind.RANKED
    return [
        model
        for model in MODELS
        if structure.parents(name)
        and (is_ranked or model not in RANKED_MODELS)
        and not any(model_problems(amended(structure, [ModelChoice(name, model)]), name))
    ]


@transaction.atomic
def amend(*, study: Study, meaning: Meaning, by: User) -> Amendment:
    """It replaces an earlier one of its kind for the same variable, row or cell."""
    study.lock()
    chosen = chosen_structure(study)
    if chosen is None or variable_of(meaning) not in chosen.rows:
        raise InputError(_("That variable is not in the study's structure."))
    applying = meanings(study.amendments.all(), chosen)
    replaced = [each for each, other in applying.items() if _place(other) == _place(meaning)]
    others = [other for each, other in applying.items() if each not in replaced]
    if problems := _problems(chosen.structure, meaning, others):
        raise InputError(*problems)
    study.amendments.filter(pk__in=[each.pk for each in replaced]).delete()
    amendment = _stored(chosen, meaning)
    amendment.study, amendment.wording = study, worded(chosen.structure, meaning)
    amendment.save()
    record(study, by, f"Amended the network: {amendment}")
    return amendment


@transaction.atomic
def undo(*, study: Study, amendment: Amendment, by: User) -> None:
    study.lock()
    if study.amendments.filter(pk=amendment.pk).delete()[0]:
        record(study, by, f"Undid an amendment: {amendment}")


def _place(meaning: Meaning) -> object:
    if isinstance(meaning, Impossible):
        return replace(meaning, reason="")
    return meaning.question if isinstance(meaning, PublishedRow) else meaning.variable


def _problems(structure: Structure, meaning: Meaning, others: Sequence[Meaning]) -> list[str]:
    if isinstance(meaning, ModelChoice):
        if meaning.model in ("", *models_for(structure, meaning.variable)):
            return []
        return [f"“{meaning.variable}” cannot take the model “{meaning.model}”."]
    if isinstance(meaning, PublishedRow) and not meaning.citation.strip():
        return [_("Give the figure's citation.")]
    if isinstance(meaning, Impossible) and not meaning.reason.strip():
        return [_("Say why it is impossible.")]
    every = [*others, meaning]
    return list(question_problems(structure, [meaning.question])) or list(
        known_problems(structure, of_kind(PublishedRow, every), of_kind(Impossible, every))
    )


def _stored(chosen: ChosenStructure, meaning: Meaning) -> Amendment:
    if isinstance(meaning, ModelChoice):
        pk = chosen.rows[meaning.variable].pk
        payload = AmendmentPayload(pk).as_json()
        return Amendment(
            kind=Amendment.Kind.MODEL, key=str(pk), payload=payload, value=meaning.model
        )
    item = item_for(chosen, meaning.question)
    identity = next(identities_of(chosen, meaning.question))
    payload = AmendmentPayload.read(item.payload).replace(identity=identity).as_json()
    result = Amendment(key=item.key, payload=payload)
    if isinstance(meaning, PublishedRow):
        result.kind, result.note = Amendment.Kind.FIGURE, meaning.citation
        result.value, result.same_population = list(meaning.proportions), meaning.same_population
    else:
        result.kind, result.note = Amendment.Kind.IMPOSSIBLE, meaning.reason
        result.value = chosen.structure[meaning.question.variable].states.index(meaning.state)
    return result
