"""The report that a study folder alone can supply."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from bnbuild.files import sections
from bnbuild.files.dictionary import dictionary, read_reasons, votes_in_words
from bnbuild.files.study import read_impossible
from bnbuild.maths.build import Build
from elicitation.documents import blocks as b
from elicitation.documents.common import PERCENTILES, settings_table, software
from elicitation.documents.writers import to_html
from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder, frozen_rounds
from elicitation.maths.settings import MethodSettings
from elicitation.maths.vocabulary import Vocabulary
from probabilities.files import sections as probabilities
from probabilities.maths.questions import describe
from structure.files import sections as links
from structure.files.study import rated_variables, read_rating_rounds, read_structure
from structure.maths.consensus import RatingRound, summarise_cells
from structure.maths.cycles import heirs_among
from structure.maths.selection import marking_cycles, weakest_in_cycles
from variables.files import sections as variables
from variables.files.rankings import listed_variables, read_ranking_rounds, read_team_decisions
from variables.maths.consensus import RankingRound, summarise_variables

SMALLEST_GROUP = 3


def folder_report(folder: StudyFolder, build: Build, by_group: Iterable[b.Block] = ()) -> str:
    stages = [
        (table, title, rules, results)
        for table, title, rules, results in (
            ("rankings", "Variables", variables.rules, _variables),
            ("ratings", "Structure", links.rules, _links),
        )
        if folder.has(table)
    ]
    words = Vocabulary(folder.categories, folder.own_words)
    blocks: list[b.Block] = [b.Heading("Methods"), b.Paragraph(PERCENTILES)]
    for _, title, rules, _ in stages:
        blocks += [b.Heading(title, 2), b.Bullets(rules(_settings(folder, title.lower()), words))]
    blocks += [
        b.Heading("Probabilities", 2),
        b.Bullets(probabilities.rules(folder.settings, words)),
    ]
    blocks.append(settings_table(folder.settings))
    for table, _, _, results in stages:
        try:
            blocks += list(results(folder, build))
        except InputError as error:  # The network does not rest on a file that it never read.
            blocks += [b.Heading(f"The {table} could not be read"), b.Bullets(error.problems)]
    blocks += [
        *sections.estimation(build.bias, folder.settings.correct_bias, build.noise, words),
        *sections.fits(build.fits, SMALLEST_GROUP),
        *by_group,
        *sections.network(
            build.network, folder.categories, "It was built from the folder's answers."
        ),
        _known(folder, build),
        *_dictionary(folder, build),
        _sources(build),
        *software(),
    ]
    return to_html(b.Document(folder.title or "Study", "Report from a study folder", blocks))


def _sources(build: Build) -> b.Table:
    fitted = {fit.variable for fit in build.fits}
    sources = {"The panel.": fitted, "Kept, in kept.csv.": set(build.network.names) - fitted}
    rows = [(words, ", ".join(sorted(names))) for words, names in sources.items() if names]
    return b.Table("Where each table came from.", ["Source", "Variables"], rows)


def _settings(folder: StudyFolder, stage: str) -> MethodSettings:
    """Those of the stage's last round, where an export froze them."""
    with suppress(InputError):  # The stage's results say what is wrong.
        if frozen := frozen_rounds(folder, stage, set()):
            return frozen[max(frozen)].settings
    return folder.settings


def _variables(folder: StudyFolder, build: Build) -> Iterator[b.Block]:
    listed = listed_variables(folder)
    rounds = read_ranking_rounds(folder, listed)
    smallest = _smallest_group(rounds)
    yield from variables.consensus(
        [
            variables.VariableRow(
                r.variable,
                r.category,
                r.status,
                r.share,
                (r.median, r.ipr, r.score) if r.ranked_by >= smallest else (None,) * 3,
                r.variable in build.network.names,
            )
            for r in summarise_variables(rounds, read_team_decisions(folder, listed)).values()
        ],
        folder.categories,
    )


def _links(folder: StudyFolder, build: Build) -> Iterator[b.Block]:
    variables = rated_variables(folder)
    rounds = read_rating_rounds(folder, variables)
    forward = set(read_structure(folder).links)
    cells = summarise_cells(rounds)
    cells = marking_cycles(cells, weakest_in_cycles(cells.values(), heirs_among(variables)))
    yield from links.consensus(cells.values(), forward, _smallest_group(rounds))


def _dictionary(folder: StudyFolder, build: Build) -> Iterator[b.Block]:
    votes = {}
    with suppress(InputError):  # The stage's results say what is wrong.
        if folder.has("ratings") and (
            rounds := read_rating_rounds(folder, rated_variables(folder))
        ):
            smallest, cells = _smallest_group(rounds), summarise_cells(rounds)
            votes = {link: votes_in_words(cell, smallest) for link, cell in cells.items()}
    sources = dict.fromkeys(build.network.names, "Kept, from kept.csv.")
    sources |= {fit.variable: f"Fitted, with the {fit.model} model." for fit in build.fits}
    variables, reasons = read_structure(folder).variables, read_reasons(folder)
    return dictionary(build.network, reasons, variables, folder.categories, sources, votes)


def _smallest_group(rounds: Sequence[RankingRound | RatingRound]) -> int:
    return min(SMALLEST_GROUP, max(round_.panel_size for round_ in rounds))


def _known(folder: StudyFolder, build: Build) -> b.Table:
    rows = [
        (
            describe(f.question),
            ", ".join(
                f"{build.network[f.question.variable].states[state]} {100 * share:.6g}%"
                for state, share in f.stated.items()
            )
            + (f" (n = {f.n:,})" if f.n else ""),
            f.citation + " (from the study's own population)" * f.same_population,
        )
        for f in build.figures
    ] + [
        (describe(cell.question), f"“{cell.state}” is impossible", cell.reason)
        for cell in read_impossible(folder, read_structure(folder))
    ]
    caption = "Figures from the literature, and cells marked impossible."
    return b.Table(caption, ["Question", "Figure", "Source or reason"], rows)
