"""`delphinet consensus`"""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from natsort import natsorted

from elicitation.documents.blocks import count_of
from elicitation.files.folder import StudyFolder
from elicitation.files.output import csv_text
from elicitation.management.base import FileCommand
from elicitation.statements.files.exported import exported_figures
from elicitation.statements.files.surveys import read_survey
from elicitation.statements.maths import COLUMNS, RatingSummary, summarise_ratings
from structure.files.study import rated_variables, read_proposed, read_rating_rounds
from structure.maths.consensus import CellConsensus, summarise_cells
from structure.maths.selection import marking_cycles, select_links
from variables.files.rankings import listed_variables, read_ranking_rounds, read_team_decisions
from variables.maths.consensus import summarise_variables
from variables.maths.definitions import Category, Definition


class Command(FileCommand):
    help = "Print what the panel agreed in one stage of a study folder, as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", type=Path, metavar="STUDY", help="a study folder, or its zip")
        parser.add_argument(
            "--stage", required=True, choices=["variables", "structure", "statements"]
        )

    def handle(self, *args: Any, **options: Any) -> str:
        stage = {
            "variables": self._variables,
            "structure": self._structure,
            "statements": self._statements,
        }[options["stage"]]
        return stage(StudyFolder(options["study"]))

    def _variables(self, folder: StudyFolder) -> str:
        variables = listed_variables(folder)
        tidying = read_team_decisions(folder, variables)
        results = summarise_variables(read_ranking_rounds(folder, variables), tidying)
        known = {*results, *tidying.merges, *tidying.declined}
        self._note("Nobody placed", [v.name for v in variables if v.name not in known])
        columns = ["variable", "category", "share", "median", "ipr", "score", "status"]
        return csv_text(columns, ([getattr(r, c) for c in columns] for r in results.values()))

    def _structure(self, folder: StudyFolder) -> str:
        variables = rated_variables(folder)
        cells = summarise_cells(read_rating_rounds(folder, variables))
        proposed = read_proposed(folder, variables)
        cells = dict(sorted(({link: CellConsensus(link) for link in proposed} | cells).items()))
        rated = sorted({name for link in cells for name in link})
        variables = variables or tuple(Definition(name, Category.RISK) for name in rated)
        selection = select_links(variables, cells.values(), folder.settings)
        self._note(
            f"Kept, but cut by the limit of {count_of(folder.settings.max_parents, 'parent')}",
            [" → ".join(link) for link in selection.cut],
        )
        self._note(
            "Left out, as the weakest link of a cycle",
            [" → ".join(link) for link in selection.cycles],
        )
        opposites = [link[::-1] for link, cell in cells.items() if cell.proposes_opposite]
        asked = {tuple(link) for link, cell in cells.items() if cell.n or cell.hidden}
        self._note(
            "Proposed for the next round, as over a quarter said that a link runs this way",
            [" → ".join(link) for link in opposites if link not in asked],
        )
        self._note("Discarded for having no kept link", list(selection.discarded))
        columns = ["n", "median", "ipr", "score", "status", "kept"]
        rows = (
            [*link, None if cell.hidden else cell.n, *(getattr(cell, c) for c in columns[1:])]
            for link, cell in marking_cycles(cells, selection.cycles).items()
        )
        return csv_text(["cause", "effect", *columns], rows)

    def _statements(self, folder: StudyFolder) -> str:
        results = exported_figures(folder) if folder.has("rounds") else self._survey(folder)
        rows = (
            [*key, *(getattr(results[key], column) for column in COLUMNS), str(results[key].scale)]
            for key in natsorted(sorted(results))
        )
        return csv_text(["round", "item", *COLUMNS, "scale"], rows)

    def _survey(self, folder: StudyFolder) -> dict[tuple[int, str], RatingSummary]:
        survey = read_survey(folder)
        results = summarise_ratings(survey.ratings, survey.scale, folder.settings)
        for note in survey.notes:
            self.stderr.write(note, style_func=str)
        rated = {item for _, item in results}
        self._note("Nobody rated", [item for item in survey.items if item not in rated])
        return results

    def _note(self, heading: str, items: list[str]) -> None:
        if items:
            self.stderr.write(f"{heading}: {'; '.join(items)}.", style_func=str)
