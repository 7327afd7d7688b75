"""From a structure and a panel's answers to a network."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

from bnbuild.maths.fitting.bias import Bias
from bnbuild.maths.fitting.checks import (
    answer_problems,
    answered_rows,
    missing_questions,
    model_problems,
    question_problems,
)
from bnbuild.maths.fitting.comparison import Comparison, compare_figures
from bnbuild.maths.fitting.figure_checks import known_problems, unmet
from bnbuild.maths.fitting.known import Impossible, PublishedFigure, without
from bnbuild.maths.fitting.model import Model, fit, table_errors
from bnbuild.maths.fitting.report import Fit, report
from bnbuild.maths.fitting.updating import moving_figures, update
from bnbuild.maths.kept import NONE_KEPT, KeptTables, kept_problems
from bnbuild.maths.network import FloatArray, Network, Node
from bnbuild.maths.uncertainty import DRAWS, MOST_DRAWN, Uncertainty, from_errors, with_prevalences
from elicitation.errors import InputError
from elicitation.maths.settings import MethodSettings
from probabilities.maths.answers import RowAnswer
from probabilities.maths.questions import describe
from structure.maths.graph import Structure
from structure.maths.size import density_problems
from variables.maths.definitions import Category

__all__ = ["Bias", "Build", "Fit", "Impossible", "PublishedFigure", "build_network"]


@dataclass(frozen=True, eq=False)
class Build:
    network: Network
    fits: tuple[Fit, ...]  # In the order of the network's nodes. A kept table has none.
    uncertainty: Uncertainty
    figures: tuple[PublishedFigure, ...] = ()
    bias: Bias | None = None  # Taken out of the tables, unless the settings say otherwise.
    noise: float | None = None  # The standard deviation of a usual answer, in log-odds.
    unaided: Network | None = None  # Where there are figures, the network without them.
    comparisons: tuple[Comparison, ...] = ()  # In the order of the figures.


def build_network(
    structure: Structure,
    answers: Iterable[RowAnswer],
    settings: MethodSettings,
    *,
    figures: Sequence[PublishedFigure] = (),
    impossible: Sequence[Impossible] = (),
    kept: KeptTables = NONE_KEPT,
    progress: Callable[[int, int], object] | None = None,
    allow_gaps: bool = False,
    tables_only: bool = False,
) -> Build:
    """`answers` holds each panellist's latest answer to each question. An exact row from the
    literature takes the place of the answers to its question, and other figures move the tables.
    A `kept` table is used as it is, whatever else is said of its variable.

    Raises `InputError`, naming every question that lacks an answer the tables need. With
    `allow_gaps`, what the answers leave open follows the prior instead. With `tables_only`, the
    build holds the same network and nothing else, which is quicker.
    """
    _refuse(kept_problems(structure, kept))
    answers = [answer for answer in answers if answer.question.variable not in kept]
    impossible = [cell for cell in impossible if cell.question.variable not in kept]
    names = [name for name in structure.order if name not in kept]
    _refuse(problem for name in names for problem in model_problems(structure, name))
    _refuse(density_problems(structure))
    given: list[RowAnswer | Impossible] = [*answers, *impossible]
    _refuse(sorted(question_problems(structure, {each.question for each in given})))
    _refuse(sorted(set(answer_problems(structure, answers))))
    _refuse(known_problems(structure, figures, impossible, kept))
    rows = answered_rows(structure, answers, figures)
    missing = (q for name in names for q in missing_questions(structure, name, rows[name]))
    if not allow_gaps:
        _refuse(f"Nobody has given a figure for {describe(question)}." for question in missing)
    model, people = fit(structure, answers, settings, figures, kept=kept), defaultdict(set)
    if tables_only:
        return Build(_finished(structure, model, figures, impossible, is_drawn=False)[0], (), {})
    for answer in answers:
        people[answer.question.variable].add((answer.round, answer.panellist))
    quorum = min(settings.probability_quorum, len(model.people.variances))
    fits = []
    for name in names:
        fits.append(report(model.tables[name], settings, quorum, len(people[name])))
        if progress:
            progress(len(fits), len(names))
    after = _finished(structure, model, figures, impossible)
    bias = model.bias.bias if model.bias else None
    build = Build(after[0], tuple(fits), after[1], tuple(figures), bias, model.people.noise)
    if not figures:
        return build
    if model.is_corrected or any(table.figures for table in model.tables.values()):
        model = fit(structure, answers, settings, kept=kept)
    before = _finished(structure, model, (), impossible)
    return replace(build, unaided=before[0], comparisons=compare_figures(figures, before, after))


def _finished(
    structure: Structure,
    model: Model,
    figures: Sequence[PublishedFigure],
    impossible: Sequence[Impossible],
    is_drawn: bool = True,
) -> tuple[Network, Uncertainty]:
    """The model's tables without their impossible cells, moved by the figures."""
    nodes = [node_of(structure, name, model.table_of(name), impossible) for name in structure.order]
    is_drawn &= DRAWS * sum(node.table.size for node in nodes) <= MOST_DRAWN
    moving = moving_figures(structure, figures, set(model.tables))
    errors = table_errors(model) if is_drawn or moving else {}
    tables, errors = update(structure, {n.name: n.table for n in nodes}, errors, figures)
    _refuse(unmet(structure, tables, moving))
    network = Network(tuple(replace(node, table=tables[node.name]) for node in nodes))
    stated: dict[str, set[int]] = defaultdict(set)
    for figure in moving:
        name = figure.question.variable
        if name in errors and structure.parents(name) and not figure.question.given:
            stated[name].update(figure.stated)
    return network, with_prevalences(from_errors(errors), stated) if is_drawn else {}


def _refuse(problems: Iterable[str]) -> None:
    if found := list(problems):
        raise InputError(*found)


def node_of(
    structure: Structure, name: str, table: FloatArray, impossible: Sequence[Impossible] = ()
) -> Node:
    variable = structure[name]
    return Node(
        name,
        variable.states,
        structure.parents(name),
        without(structure, table, [cell for cell in impossible if cell.question.variable == name]),
        category=variable.category.value,
        normal=variable.normal,
        serious=variable.serious,
        improves=variable.counted if variable.category is Category.TREATMENT else None,
        counted=None if variable.category is Category.TREATMENT else variable.counted,
        is_usual_care=variable.is_usual_care,
    )
