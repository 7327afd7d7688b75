"""The team's amendments, as they apply to a structure."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import TypeVar

from django.utils.translation import ngettext

from bnbuild.maths.fitting.design import briefly
from bnbuild.maths.fitting.known import Impossible, PublishedFigure, figure_question, whole_rows
from bnbuild.models import Amendment
from bnbuild.stored import AmendmentPayload
from elicitation.models import Item, Study
from elicitation.rounds.actions.setting_aside import InUse
from probabilities.handover import still_applying
from probabilities.maths.answers import Question
from probabilities.maths.questions import describe
from structure.handover import ChosenStructure, chosen_structure
from structure.maths.graph import Structure
from variables.maths.checks import RANKED_MODELS
from variables.maths.definitions import Category, Kind

T = TypeVar("T")


@dataclass(frozen=True)
class ModelChoice:
    variable: str
    model: str  # Empty lets the answers choose.


Meaning = PublishedFigure | Impossible | ModelChoice


def figures_for(study: Study, chosen: ChosenStructure) -> list[PublishedFigure]:
    return of_kind(PublishedFigure, meanings(study.amendments.all(), chosen).values())


def of_kind(kind: type[T], applying: Iterable[Meaning]) -> list[T]:
    return [meaning for meaning in applying if isinstance(meaning, kind)]


def variable_of(meaning: Meaning) -> str:
    return meaning.variable if isinstance(meaning, ModelChoice) else meaning.question.variable


def worded(structure: Structure, meaning: Meaning) -> str:
    if isinstance(meaning, ModelChoice):
        model = f"the {meaning.model} model" if meaning.model else "the model its answers choose"
        return f"“{meaning.variable}” takes {model}."
    if isinstance(meaning, Impossible):
        return f"“{meaning.state}” is impossible for {briefly(structure, meaning.question)}."
    question, states = meaning.question, structure[meaning.question.variable].states
    figures = ", ".join(f"{states[i]} {100 * share:.6g}%" for i, share in meaning.stated.items())
    source = " from the study's own population" if meaning.same_population else ""
    where = briefly(structure, question) if whole_rows(structure, [meaning]) else describe(question)
    size = f" (n = {meaning.n:,})" if meaning.n else ""
    return f"Published figure{source} for {where}: {figures}{size}."


def amended(structure: Structure, applying: Iterable[Meaning]) -> Structure:
    """With the models that the team has chosen since the structure was."""
    models = {m.variable: m.model for m in of_kind(ModelChoice, applying)}
    variables = (replace(v, model=models.get(v.name, v.model)) for v in structure.variables)
    return replace(structure, variables=tuple(variables))


def meanings(amendments: Iterable[Amendment], chosen: ChosenStructure) -> dict[Amendment, Meaning]:
    """Like an answer, one about a question outlives a renaming but not new states or parents."""
    names = {str(row.pk): name for name, row in chosen.rows.items()}
    result: dict[Amendment, Meaning] = {}
    for each in amendments:
        if each.kind == Amendment.Kind.MODEL:
            name = names.get(each.key)
            if name and (
                each.value not in RANKED_MODELS or chosen.structure[name].kind is Kind.RANKED
            ):
                result[each] = ModelChoice(name, each.value)
            continue
        if question := _question(each, chosen):
            if each.kind == Amendment.Kind.FIGURE:
                n = AmendmentPayload.read(each.payload).n
                result[each] = PublishedFigure(
                    question, tuple(each.value), each.note, each.same_population, n
                )
            else:
                state = chosen.structure[question.variable].states[each.value]
                result[each] = Impossible(question, state, each.note)
    return result


def _question(amendment: Amendment, chosen: ChosenStructure) -> Question | None:
    """A figure that is tied to no row also outlives a change of links."""
    if amendment.key:
        item = Item(key=amendment.key, payload=amendment.payload)
        return still_applying(chosen, [item]).get(amendment.key)
    if (identity := AmendmentPayload.read(amendment.payload).identity) is None:
        return None
    own, is_treatment, places = identity
    variables = {key: chosen.structure[name] for key, name in names_by_key(chosen).items()}
    if not variables.keys() >= {own, *places}:
        return None
    if is_treatment != (variables[own].category is Category.TREATMENT):
        return None
    given = {variables[key].name: variables[key].states[place] for key, place in places.items()}
    return figure_question(chosen.structure, variables[own].name, given)


def names_by_key(chosen: ChosenStructure) -> dict[str, str]:
    """Each variable's name, by every key under which its present states are stored."""
    return {key: name for name, row in chosen.rows.items() for key in row.states_keys}


def _amendments(study: Study) -> set[Amendment]:
    chosen = chosen_structure(study)
    return set(meanings(study.amendments.all(), chosen)) if chosen else set()


def _warnings(study: Study, lapsed: set[Amendment]) -> Iterator[str]:
    yield ngettext(
        "Network: this sets aside %(count)s published figure or other amendment.",
        "Network: this sets aside %(count)s published figures or other amendments.",
        len(lapsed),
    ) % {"count": len(lapsed)}


IN_USE = [InUse(_amendments, _warnings)]
