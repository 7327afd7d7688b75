"""`delphinet consensus`"""

from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from natsort import natsorted

from elicitation.documents.blocks import count_of
from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder
from elicitation.files.groups import GROUPS, note_unlisted, read_groups
from elicitation.files.notes import note, notes_to
from elicitation.files.output import csv_text
from elicitation.management.base import FileCommand
from elicitation.maths.groups import Group
from elicitation.statements.files.exported import exported_figures
from elicitation.statements.files.surveys import read_survey
from elicitation.statements.maths import COLUMNS, RatingSummary, summarise_ratings
from structure.files.study import rated_variables, read_proposed, read_rating_rounds
from structure.maths.consensus import CellConsensus, summarise_cells
from structure.maths.selection import marking_cycles, select_links
from variables.files.rankings import listed_variables, read_ranking_rounds, read_team_decisions
from variables.maths.consensus import summarise_variables
from variables.maths.definitions import Category, Definition
from variables.maths.groups import summarise_group

Printed = tuple[list[str], list[list[Any]]]  # Columns and rows.


class Command(FileCommand):
    help = "Print what the panel agreed in one stage of a study folder, as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", type=Path, metavar="STUDY", help="a study folder, or its zip")
        parser.add_argument(
            "--stage", required=True, choices=["variables", "structure", "statements"]
        )
        parser.add_argument(
            "--by-group", action="store_true", help="a row for each group in groups.csv"
        )

    def handle(self, *args: Any, **options: Any) -> str:
        stage = {
            "variables": self._variables,
            "structure": self._structure,
            "statements": self._statements,
        }[options["stage"]]
        folder = StudyFolder(options["study"])
        columns, rows = stage(folder, None)
        if not options["by_group"]:
            return csv_text(columns, rows)
        folder.source(GROUPS.name)  # Refuses if there is none.
        group_of = read_groups(folder)
        note_unlisted(folder)
        with notes_to(lambda _sentence: None):  # The whole panel's reading has said them.
            tables = {
                name: stage(folder, Group(name, group_of))[1]
                for name in sorted(set(group_of.values()))
            }
        if not any(tables.values()):
            raise InputError(
                f"{folder.name}: No group can be shown. Each needs 3 answers, and everyone else "
                "together 3 or none. Check that groups.csv names people as the answers do."
            )
        whole = len(rows)
        self._note(
            "No row where a group, or everyone else, has under 3 answers or no result",
            [name for name, own in tables.items() if len(own) < whole],
        )
        by_group = ([*row, name] for name, own in tables.items() for row in own)
        return csv_text([*columns, "group"], by_group)

    def _variables(self, folder: StudyFolder, group: Group | None) -> Printed:
        variables = listed_variables(folder)
        tidying, rounds = (
            read_team_decisions(folder, variables),
            read_ranking_rounds(folder, variables),
        )
        results = (
            summarise_group(rounds, tidying, group)
            if group
            else summarise_variables(rounds, tidying)
        )
        known = {*results, *tidying.merges, *tidying.declined}
        self._note("Nobody placed", [v.name for v in variables if v.name not in known])
        columns = ["variable", "category", "share", "median", "ipr", "score", "status"]
        return columns, [[getattr(r, c) for c in columns] for r in results.values()]

    def _structure(self, folder: StudyFolder, group: Group | None) -> Printed:
        variables = rated_variables(folder)
        rounds, proposed = read_rating_rounds(folder, variables), read_proposed(folder, variables)
        if group:
            rounds = [
                replace(
                    each, ratings=group.scores_among(each.ratings, lambda r: r.link), verdicts=()
                )
                for each in rounds
            ]
            proposed = {}
        cells = summarise_cells(rounds)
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
        return ["cause", "effect", *columns], list(rows)

    def _statements(self, folder: StudyFolder, group: Group | None) -> Printed:
        results = (exported_figures if folder.has("rounds") else self._survey)(folder, group)
        rows = (
            [*key, *(getattr(results[key], column) for column in COLUMNS), str(results[key].scale)]
            for key in natsorted(sorted(results))
        )
        return ["round", "item", *COLUMNS, "scale"], list(rows)

    def _survey(
        self, folder: StudyFolder, group: Group | None
    ) -> dict[tuple[int, str], RatingSummary]:
        survey = read_survey(folder)
        ratings = group.scores_among(survey.ratings, lambda r: r.item) if group else survey.ratings
        results = summarise_ratings(ratings, survey.scale, folder.settings)
        for sentence in survey.notes:
            note(sentence)
        rated = {item for _, item in results}
        self._note("Nobody rated", [item for item in survey.items if item not in rated])
        return results

    def _note(self, heading: str, items: list[str]) -> None:
        if items:
            note(f"{heading}: {'; '.join(items)}.")
