"""literature.csv on its own: as it is uploaded, and a template for it."""

from dataclasses import replace

from bnbuild.files.study import LITERATURE, figures_in
from bnbuild.maths.characteristics import characteristics
from bnbuild.maths.fitting.known import PublishedFigure
from elicitation.errors import InputError
from elicitation.files.output import csv_text
from elicitation.files.percents import in_percentages
from elicitation.files.sources import Source
from elicitation.files.tables import read_table
from probabilities.files.answers import given_text
from structure.maths.graph import Structure
from variables.maths.definitions import Category

FILLED_IN = ("percent", "n", "citation")


def read_upload(source: Source, structure: Structure) -> list[PublishedFigure]:
    """The template's rows that nobody filled in are passed over."""
    required = [column for column in LITERATURE.columns if column not in LITERATURE.optional]
    table = read_table(source, required=required, optional=(*LITERATURE.optional, "measure"))
    table = replace(table, rows=tuple(r for r in table.rows if any(map(r.text, FILLED_IN))))
    if not table.rows:
        raise InputError(f"{table.name}: No row has a figure under “percent”.")
    try:
        table = in_percentages(table, "literature_in", None)
    except InputError:
        raise InputError(
            f"{table.name}: No “percent” is over 1. If they are proportions, multiply them by "
            "100. If they are percentages, write % after them."
        ) from None
    return figures_in(table, structure)


def template_for(structure: Structure) -> str:
    """A row to fill in for each prevalence, sensitivity, specificity and predictive value."""
    rows = [
        (name, q.variable, given_text(q.given), structure[q.variable].states[state], *[""] * 4)
        for target in structure.variables
        if target.category is Category.JUDGEMENT
        for name, (q, state), _finding in characteristics(structure, target.name)
    ]
    return csv_text(("measure", "variable", "given", "state", *FILLED_IN, "same_population"), rows)
