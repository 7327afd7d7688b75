"""An export's statements.csv, where each row has its own scale and each round its settings."""

from collections import Counter, defaultdict
from dataclasses import replace

from elicitation.files.folder import FolderTable, StudyFolder, frozen_rounds
from elicitation.files.rows import Row, round_in
from elicitation.maths.groups import Group
from elicitation.maths.names import Names
from elicitation.statements.files.choices import Choices
from elicitation.statements.files.layouts import LONG_FORM, long_export
from elicitation.statements.files.surveys import SurveyReading, read_export
from elicitation.statements.maths import HIGHEST_SCORE, Finding, RatingSummary, Scale, figures_of

RATINGS = FolderTable("statements", (*LONG_FORM, "lowest", "highest"))
VERDICTS = FolderTable("statement_verdicts", ("round", "item", "verdict", "lowest", "highest"))


def exported_figures(
    folder: StudyFolder, group: Group | None = None
) -> dict[tuple[int, str], RatingSummary]:
    """By round and item, for one group or the whole panel."""
    table, by_scale = RATINGS.read(folder), defaultdict(list)
    table.parse(lambda row: by_scale[_scale(row)].append(row))
    rounds, figures = frozen_rounds(folder, "statements", set(table.parse(round_in))), {}
    for scale, rows in by_scale.items():
        given: dict[tuple[int, str], Counter[int | None]] = defaultdict(Counter)
        export = long_export(replace(table, rows=tuple(rows)))
        ratings = read_export(SurveyReading(export, Choices(scale))).survey().ratings
        for rating in group.scores_among(ratings, lambda r: r.item) if group else ratings:
            given[rating.round, rating.item][rating.score] += 1
        for key, tally in given.items():
            counts, frozen = [tally[score] for score in scale.scores], rounds[key[0]]
            figures[key] = figures_of(
                scale, counts, tally[None], frozen.settings, frozen.panel_size
            )
    if folder.has("statement_verdicts") and not group:
        figures.update(VERDICTS.read(folder).parse(_verdict))
    return figures


def _verdict(row: Row) -> tuple[tuple[int, str], RatingSummary]:
    verdict = Finding(row.name_in("verdict", Names(Finding, "verdict")))
    return (round_in(row), row.filled("item")), RatingSummary(_scale(row), (), None, verdict)


def _scale(row: Row) -> Scale:
    return Scale(row.whole_in("lowest", 0, 1) or 0, row.whole_in("highest", 1, HIGHEST_SCORE) or 9)
