from argparse import ArgumentParser
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from bnbuild.files.kept import read_kept
from bnbuild.files.study import read_figures
from bnbuild.management.arguments import add_panel_arguments
from bnbuild.maths.fitting.checks import missing_questions, model_problems
from bnbuild.maths.fitting.design import Row, row_of
from bnbuild.maths.fitting.known import whole_rows
from bnbuild.maths.planning import Respondent, plan_batch
from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder
from elicitation.files.output import csv_text
from elicitation.languages import in_language
from elicitation.management.base import FileCommand
from probabilities.files.answers import given_text, read_answers
from probabilities.maths.answers import Question
from probabilities.maths.values import shown_states
from probabilities.wording import figure_name, label, question_text
from structure.files.study import read_structure
from structure.maths.graph import Structure
from variables.maths.definitions import Category, Kind

Plan = Mapping[str, Sequence[Question]]  # By panellist.


class Command(FileCommand):
    help = "List the next batch of probability questions for each panellist."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY", help="a study folder, or a zip of one")
        add_panel_arguments(parser)
        parser.add_argument("--at-once", action="store_true", help="plan one batch, of everything")
        parser.add_argument("--html", action="store_true", help="write sheets to print, not CSV")

    def handle(self, *args: Any, **options: Any) -> None:
        folder, panel, each = StudyFolder(options["study"]), options["panel"], options["per_person"]
        structure = read_structure(folder)
        kept = read_kept(folder, structure)
        asked = [name for name in structure.order if name not in kept]
        if problems := [p for name in asked for p in model_problems(structure, name)]:
            raise InputError(*(f"{folder.name}: {problem}" for problem in problems))
        given = read_answers(folder, structure) if folder.has("answers") else ()
        given = tuple(answer for answer in given if answer.question.variable not in kept)
        figures = read_figures(folder, structure)
        plan = plan_batch(
            structure,
            [replace(answer, panellist=answer.panellist.upper()) for answer in given],
            [Respondent(f"P{number:02}", each) for number in range(1, panel + 1)],
            folder.settings,
            seed=options["seed"],
            final=options["at_once"],
            figures=figures,
            kept=kept,
        )
        settled = {a.question for a in given} | {
            figure.question for figure in whole_rows(structure, figures)
        }
        needed = sum(
            len(missing_questions(structure, name, _rows(structure, name, settled)))
            for name in asked
        )
        if needed > panel * each:
            self.stderr.write(
                f"The network needs {needed} more answers, and this panel gives {panel * each}."
            )
        with in_language(folder.language):
            self.stdout.write((_sheets if options["html"] else _table)(folder, structure, plan))


def _text(folder: StudyFolder, structure: Structure, question: Question) -> str:
    cases = folder.own_words["cases"]
    population = folder.population or cases or _("patients")
    return question_text(structure, question, population, folder.improvement, cases)


def _table(folder: StudyFolder, structure: Structure, plan: Plan) -> str:
    rows = (
        (who, q.variable, given_text(q.given), " ".join(_text(folder, structure, q).splitlines()))
        for who, own in plan.items()
        for q in own
    )
    return csv_text(("panellist", "variable", "given", "text"), rows)


def _sheets(folder: StudyFolder, structure: Structure, plan: Plan) -> str:
    def printed(question: Question) -> dict[str, Any]:
        variable = structure[question.variable]
        states = [] if variable.kind is Kind.RANKED else shown_states(variable).values()
        return {
            "label": label(structure, question),
            "text": _text(folder, structure, question),
            "clarification": variable.question,
            "states": [*map(figure_name, states)],
            "is_treatment": variable.category is Category.TREATMENT,
        }

    sheets = {who: [*map(printed, own)] for who, own in plan.items() if own}
    context = {"title": folder.title, "language": folder.language, "sheets": sheets}
    return render_to_string("probabilities/paper.html", context)


def _rows(structure: Structure, name: str, questions: set[Question]) -> list[Row]:
    return sorted(row_of(structure, q) for q in questions if q.variable == name)
