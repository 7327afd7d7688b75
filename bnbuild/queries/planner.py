"""Stage 3's planner, with the team's figures and choices of model."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace

from bnbuild.maths.fitting.design import row_of
from bnbuild.maths.fitting.known import PublishedFigure, exact_rows, whole_rows
from bnbuild.maths.network import FloatArray
from bnbuild.models import Amendment
from bnbuild.queries.amendments import Meaning, amended, figures_for, meanings
from bnbuild.queries.inputs import inputs_with
from bnbuild.queries.sources import sources_for
from elicitation.models import Round, Study
from probabilities.handover import Assignee
from probabilities.maths.answers import NeverOffer, Question, RowAnswer
from structure.handover import ChosenStructure
from structure.maths.graph import Structure


def published(study: Study, chosen: ChosenStructure) -> set[Question]:
    figures = exact_rows(chosen.structure, figures_for(study, chosen))
    return {figure.question for figure in figures if not figure.same_population}


def kept(study: Study, chosen: ChosenStructure) -> set[str]:
    return set(sources_for(study, chosen).placed)


def source_problems(study: Study, chosen: ChosenStructure) -> list[str]:
    return sources_for(study, chosen).problems


def local_figures(study: Study, chosen: ChosenStructure) -> int:
    return sum(figure.same_population for figure in figures_for(study, chosen))


def missing(study: Study, chosen: ChosenStructure, answers: list[RowAnswer]) -> list[Question]:
    from bnbuild.maths.fitting.checks import missing_questions  # Every command's start would pay.

    structure, unasked = _amended(study, chosen), kept(study, chosen)
    # "I would never offer this" settles a row only where usual care can stand in for it.
    rows = whole_rows(structure, figures_for(study, chosen))
    settled = {figure.question for figure in rows} | {
        answer.question
        for answer in answers
        if not isinstance(answer.value, NeverOffer)
        or structure.baseline_of(answer.question.variable)
    }
    return [
        question
        for name in structure.order
        if name not in unasked
        for question in missing_questions(
            structure, name, sorted(row_of(structure, q) for q in settled if q.variable == name)
        )
    ]


def choose(
    round_: Round, chosen: ChosenStructure, answers: list[RowAnswer], assignees: Sequence[Assignee]
) -> dict[str, list[Question]]:
    from bnbuild.maths.planning import Respondent, plan_batch  # Every command's start would pay.

    study, answered = round_.study, Counter(answer.panellist for answer in answers)
    people = [
        Respondent(
            s.id, answered[s.id] + len(s.held) + s.room, s.outside, s.held, s.passed, s.group
        )
        for s in assignees
    ]
    structure, figures = _amended(study, chosen), figures_for(study, chosen)
    # Anyone may finish in one go, so the whole of every budget is planned each time.
    return plan_batch(
        structure,
        answers,
        people,
        round_.method,
        seed=round_.number,
        final=True,
        figures=figures,
        kept=sources_for(study, chosen).tables,
    )


def disputed(study: Study, chosen: ChosenStructure, answers: list[RowAnswer]) -> list[Question]:
    # Every command's start would pay for these.
    from bnbuild.maths.fitting.model import fit
    from bnbuild.maths.planning.batch import PASSES
    from bnbuild.maths.planning.disagreement import most_disputed

    structure = _amended(study, chosen)
    tables = sources_for(study, chosen).tables
    model = fit(structure, answers, study.method, figures_for(study, chosen), PASSES, tables)
    return most_disputed(structure, model)


def fitted(
    study: Study, chosen: ChosenStructure, answers: list[RowAnswer], questions: Iterable[Question]
) -> dict[Question, FloatArray]:
    """From the panel alone: those who see it may later be asked a published row blind."""
    # Every command's start would pay for these.
    from bnbuild.maths.row_intervals import row_intervals
    from bnbuild.queries.fitting import build_from

    inputs = inputs_with(study, chosen, ())
    others: dict[Amendment, Meaning] = {
        a: m for a, m in inputs.amendments.items() if not isinstance(m, PublishedFigure)
    }
    build = build_from(replace(inputs, amendments=others), answers, allow_gaps=True)
    return row_intervals(inputs.chosen.structure, build, questions)


def _amended(study: Study, chosen: ChosenStructure) -> Structure:
    return amended(chosen.structure, meanings(study.amendments.all(), chosen).values())
