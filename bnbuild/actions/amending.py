"""Telling the next build what the team knows, and taking it back."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from django.db import transaction
from django.utils.translation import gettext as _

from bnbuild.maths.fitting.checks import model_problems, question_problems
from bnbuild.maths.fitting.figure_checks import known_problems
from bnbuild.maths.fitting.known import Impossible, PublishedFigure
from bnbuild.maths.kept import KeptTables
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
from bnbuild.queries.sources import sources_for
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
    """A model or an impossible cell replaces an earlier one for the same variable or cell."""
    if isinstance(meaning, PublishedFigure):
        return save_figure(study=study, figure=meaning, by=by)
    study.lock()
    chosen = structure_of(study)
    if (name := variable_of(meaning)) in sources_for(study, chosen).chosen:
        problem = _("The table of “%(name)s” is kept as it is. Change its source first.")
        raise InputError(problem % {"name": name})
    applying = meanings(study.amendments.all(), chosen)
    replaced = [each for each, other in applying.items() if _place(other) == _place(meaning)]
    _check(
        study,
        chosen,
        [meaning],
        [other for each, other in applying.items() if each not in replaced],
    )
    study.amendments.filter(pk__in=[each.pk for each in replaced]).delete()
    return _save(study, chosen, meaning, by)


@transaction.atomic
def save_figure(
    *,
    study: Study,
    figure: PublishedFigure,
    by: User,
    typed: Sequence[int] = (),
    replacing: Amendment | None = None,
) -> Amendment:
    """`typed` has the places of the states that it was entered by, to show it in the same way."""
    study.lock()
    chosen = structure_of(study)
    others = meanings((each for each in study.amendments.all() if each != replacing), chosen)
    _check(study, chosen, [figure], list(others.values()))
    if replacing:
        record(study, by, f"Replaced an amendment: {replacing}")
    return _save(study, chosen, figure, by, tuple(typed), replacing.pk if replacing else None)


@transaction.atomic
def add_figures(*, study: Study, figures: Sequence[PublishedFigure], by: User) -> list[Amendment]:
    """All or none. Those that the study already has are passed over."""
    study.lock()
    chosen = structure_of(study)
    others = list(meanings(study.amendments.all(), chosen).values())
    held = set(map(_rounded, of_kind(PublishedFigure, others)))
    new = [figure for figure in figures if _rounded(figure) not in held]
    _check(study, chosen, new, others)
    return [_save(study, chosen, figure, by) for figure in new]


def structure_of(study: Study) -> ChosenStructure:
    if (chosen := chosen_structure(study)) is None:
        raise InputError(_("Confirm the study's structure first."))
    return chosen


@transaction.atomic
def undo(*, study: Study, amendment: Amendment, by: User) -> None:
    study.lock()
    if study.amendments.filter(pk=amendment.pk).delete()[0]:
        record(study, by, f"Undid an amendment: {amendment}")


def _place(meaning: Meaning) -> object:
    """Two that share it cannot both be kept. literature.csv would read such figures as one."""
    if isinstance(meaning, PublishedFigure):
        return meaning.question, meaning.n, meaning.n and meaning.citation
    return replace(meaning, reason="") if isinstance(meaning, Impossible) else meaning.variable


def _rounded(figure: PublishedFigure) -> PublishedFigure:
    """A share that has been written as a percentage may differ in its last digits."""
    return replace(figure, proportions=tuple(p and round(p, 12) for p in figure.proportions))


def _check(
    study: Study, chosen: ChosenStructure, new: Sequence[Meaning], others: Sequence[Meaning]
) -> None:
    structure, kept = chosen.structure, sources_for(study, chosen).tables
    if any(variable_of(meaning) not in chosen.rows for meaning in new):
        raise InputError(_("That variable is not in the study's structure."))
    problems = [problem for meaning in new for problem in _own_problems(structure, meaning, others)]
    if not problems and (together := _joint_problems(structure, [*others, *new], kept)):
        # A change of links can set earlier ones against each other, which is no fault of these.
        earlier = _joint_problems(structure, others, kept)
        problems = [problem for problem in together if problem not in earlier]
    if problems:
        raise InputError(*problems)


def _own_problems(
    structure: Structure, meaning: Meaning, others: Sequence[Meaning]
) -> Iterator[str]:
    if isinstance(meaning, ModelChoice):
        if meaning.model not in ("", *models_for(structure, meaning.variable)):
            yield f"“{meaning.variable}” cannot take the model “{meaning.model}”."
    elif isinstance(meaning, Impossible):
        if not meaning.reason.strip():
            yield _("Say why it is impossible.")
        yield from question_problems(structure, [meaning.question])
    else:
        if not meaning.citation.strip():
            yield _("Give the figure's citation.")
        for other in of_kind(PublishedFigure, others):
            if _place(other) == _place(meaning):
                yield _(
                    "The study already has this, from %(citation)s: %(figure)s Change that "
                    "figure, or give each its own sample size and citation."
                ) % {"figure": worded(structure, other), "citation": f"“{other.citation}”"}


def _joint_problems(structure: Structure, every: Sequence[Meaning], kept: KeptTables) -> list[str]:
    return known_problems(
        structure, of_kind(PublishedFigure, every), of_kind(Impossible, every), kept
    )


def _save(
    study: Study,
    chosen: ChosenStructure,
    meaning: Meaning,
    by: User,
    typed: tuple[int, ...] = (),
    pk: int | None = None,
) -> Amendment:
    amendment = Amendment(pk=pk, study=study, wording=worded(chosen.structure, meaning))
    payload = AmendmentPayload(chosen.rows[variable_of(meaning)].pk)
    if isinstance(meaning, ModelChoice):
        amendment.kind, amendment.value = Amendment.Kind.MODEL, meaning.model
        amendment.key = str(payload.variable)
    elif isinstance(meaning, PublishedFigure):
        amendment.kind, amendment.value = Amendment.Kind.FIGURE, list(meaning.proportions)
        amendment.note, amendment.same_population = meaning.citation, meaning.same_population
        payload = payload.replace(n=meaning.n, typed=typed)
    else:
        item = item_for(chosen, meaning.question)
        amendment.kind, amendment.note = Amendment.Kind.IMPOSSIBLE, meaning.reason
        amendment.value = chosen.structure[meaning.question.variable].states.index(meaning.state)
        amendment.key, payload = item.key, AmendmentPayload.read(item.payload)
    if not isinstance(meaning, ModelChoice):
        payload = payload.replace(identity=next(identities_of(chosen, meaning.question)))
    amendment.payload = payload.as_json()
    amendment.save()
    record(study, by, f"Amended the network: {amendment}")
    return amendment
