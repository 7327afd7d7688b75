from argparse import ArgumentParser
from dataclasses import replace
from typing import Any

from django.template.loader import render_to_string

from bnbuild.files.study import read_figures
from bnbuild.management.arguments import add_panel_arguments
from bnbuild.maths.fitting.checks import missing_questions, model_problems
from bnbuild.maths.fitting.design import Row, row_of
from bnbuild.maths.planning import Respondent, plan_batch
from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder
from elicitation.files.output import csv_text
from elicitation.management.base import FileCommand
from probabilities.files.answers import given_text, read_answers
from probabilities.files.paper import on_paper
from probabilities.maths.answers import Question
from probabilities.maths.questions import question_text
from structure.files.study import read_structure
from structure.maths.graph import Structure


class Command(FileCommand):
    help = "List the next batch of probability questions for each panellist."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", metavar="STUDY", help="a study folder, or a zip of one")
        add_panel_arguments(parser)
        parser.add_argument("--at-once", action="store_true", help="plan one batch, of everything")
        parser.add_argument("--html", action="store_true", help="write sheets to print, not CSV")

    def handle(self, *args: Any, **options: Any) -> None:
        folder, panel, each = StudyFolder(options["study"]), options["panel"], options["per_person"]
        structure, cases = read_structure(folder), folder.own_words["cases"]
        words = folder.population or cases or "patients", folder.improvement, cases
        if problems := [p for name in structure.order for p in model_problems(structure, name)]:
            raise InputError(*(f"{folder.name}: {problem}" for problem in problems))
        given = read_answers(folder, structure) if folder.has("answers") else ()
        figures = read_figures(folder, structure)
        plan = plan_batch(
            structure,
            [replace(answer, panellist=answer.panellist.upper()) for answer in given],
            [Respondent(f"P{number:02}", each) for number in range(1, panel + 1)],
            folder.settings,
            seed=options["seed"],
            final=options["at_once"],
            figures=figures,
        )
        settled = {a.question for a in given} | {figure.question for figure in figures}
        needed = sum(
            len(missing_questions(structure, name, _rows(structure, name, settled)))
            for name in structure.order
        )
        if needed > panel * each:
            self.stderr.write(
                f"The network needs {needed} more answers, and this panel gives {panel * each}."
            )
        if options["html"]:
            sheets = {
                who: [on_paper(structure, question, *words) for question in own]
                for who, own in plan.items()
                if own
            }
            context = {"title": folder.title, "sheets": sheets}
            self.stdout.write(render_to_string("probabilities/paper.html", context))
            return
        rows = (
            (
                who,
                question.variable,
                given_text(question.given),
                " ".join(question_text(structure, question, *words).splitlines()),
            )
            for who, own in plan.items()
            for question in own
        )
        self.stdout.write(csv_text(("panellist", "variable", "given", "text"), rows))


def _rows(structure: Structure, name: str, questions: set[Question]) -> list[Row]:
    return sorted(row_of(structure, q) for q in questions if q.variable == name)
