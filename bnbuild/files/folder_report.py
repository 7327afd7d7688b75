"""The report that a study folder alone can supply."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from bnbuild.files import sections
from bnbuild.files.dictionary import dictionary, read_reasons, votes_in_words
from bnbuild.files.study import read_impossible
from bnbuild.maths.build import Build
from bnbuild.maths.uncertainty import table_draws
from elicitation.documents import blocks as b
from elicitation.documents.common import PERCENTILES, SIMULATED, settings_table, software
from elicitation.documents.supplement import with_supplement
from elicitation.documents.writers import to_html
from elicitation.errors import InputError
from elicitation.files.folder import StudyFolder, frozen_rounds
from elicitation.maths.groups import SMALLEST_GROUP
from elicitation.maths.rules import Used, stated
from elicitation.maths.settings import MethodSettings
from elicitation.maths.vocabulary import Vocabulary
from probabilities.files import sections as probabilities
from probabilities.files.answers import read_answers
from probabilities.maths.questions import describe
from structure.files import sections as links
from structure.files.study import rated_variables, read_rating_rounds, read_structure
from structure.maths.consensus import RatingRound, summarise_cells
from structure.maths.cycles import heirs_among
from structure.maths.selection import marking_cycles, weakest_in_cycles
from variables.files import sections as variables
from variables.files.rankings import listed_variables, read_ranking_rounds, read_team_decisions
from variables.maths.consensus import RankingRound, summarise_variables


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
    blocks: list[b.Block] = [
        b.Heading("Methods"),
        *[b.Paragraph(SIMULATED)] * folder.is_simulated,
        b.Paragraph(PERCENTILES),
    ]
    used: set[Used] = set()
    for finding in (_used_on_variables, _used_on_links, _used_on_probabilities):
        with suppress(InputError):  # The stage's results say what is wrong.
            used.update(finding(folder))
    for _, title, rules, _ in stages:
        own = stated(rules(_settings(folder, title.lower()), words), used)
        blocks += [b.Heading(title, 2), b.Bullets(own)]
    blocks += [
        b.Heading("Probabilities", 2),
        b.Bullets(stated(probabilities.rules(folder.settings, words), used)),
        *sections.estimation(build.bias, folder.settings.correct_bias, build.noise, words),
        *[b.Paragraph(sections.FIGURES.format(cases=words.cases))] * bool(build.figures),
        *[b.Paragraph(sections.KEPT)] * folder.has("kept"),
        *b.supplementary([b.Heading("Settings"), settings_table(folder.settings)]),
    ]
    for table, _, _, results in stages:
        try:
            blocks += list(results(folder, build))
        except InputError as error:  # The network does not rest on a file that it never read.
            blocks += [b.Heading(f"The {table} could not be read"), b.Bullets(error.problems)]
    blocks += [
        *sections.fits(build.fits, SMALLEST_GROUP),
        *by_group,
        b.Heading("Literature figures and amendments"),
        *_known(folder, build),
        *sections.network(
            build.network,
            table_draws(build.network, build.uncertainty),
            folder.categories,
            "It was built from the folder's answers.",
        ),
        *_dictionary(folder, build),
        *b.supplementary([_sources(build), *software()]),
    ]
    title = folder.title or "Study"
    return to_html(b.Document(title, "Report from a study folder", with_supplement(blocks)))


def _used_on_variables(folder: StudyFolder) -> Iterator[Used]:
    if not folder.has("rankings"):
        return
    listed = listed_variables(folder)
    rounds, decisions = read_ranking_rounds(folder, listed), read_team_decisions(folder, listed)
    happened = {
        Used.VARIABLES_AGAIN: rounds[1:],
        Used.VARIABLES_WORKSHOP: any(round_.votes is not None for round_ in rounds),
        Used.ABSTAINING: any(round_.abstentions for round_ in rounds),
        Used.SUGGESTIONS: decisions.accepted or decisions.declined,
        Used.MERGES: decisions.merges,
    }
    yield from (rule for rule, evidence in happened.items() if evidence)


def _used_on_links(folder: StudyFolder) -> Iterator[Used]:
    if not folder.has("ratings"):
        return
    rated = rated_variables(folder)
    rounds = read_rating_rounds(folder, rated)
    cells = summarise_cells(rounds).values()
    happened = {
        Used.STANDARD_GRIDS if folder.grids is None else Used.OWN_GRIDS: True,
        Used.PROPOSED_LINKS: folder.has("proposed") or any(cell.reversals for cell in cells),
        Used.ZERO_FOR_THE_REST: folder.has("rounds"),
        Used.LINKS_AGAIN: rounds[1:],
        Used.CYCLES: weakest_in_cycles(cells, heirs_among(rated)),
    }
    yield from (rule for rule, evidence in happened.items() if evidence)


def _used_on_probabilities(folder: StudyFolder) -> Iterator[Used]:
    structure = read_structure(folder)
    yield from probabilities.rules_for(structure.variables)
    answers = read_answers(folder, structure)
    if folder.has("rounds"):  # Only an export has it. Anyone may have chosen a typed folder's.
        yield Used.SHARED_OUT
    if any(answer.discussed for answer in answers):
        yield Used.DISCUSSION
    if any(answer.round > 1 and not answer.discussed for answer in answers):
        yield Used.PROBABILITIES_AGAIN


def _sources(build: Build) -> b.Table:
    fitted = {fit.variable for fit in build.fits}
    sources = {"The panel.": fitted, "Kept, in kept.csv.": set(build.network.names) - fitted}
    rows = [(words, "; ".join(sorted(names))) for words, names in sources.items() if names]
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
    codes = {each.name: each.category_code for each in read_structure(folder).variables}
    yield from variables.consensus(
        [
            variables.VariableRow(
                r.variable,
                r.category,
                r.status,
                r.share,
                (r.median, r.ipr, r.score) if r.ranked_by >= smallest else (None,) * 3,
                codes.get(r.variable),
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
    structure, reasons = read_structure(folder), read_reasons(folder)
    inherited = set(build.network.links) - set(structure.links)
    return dictionary(
        build.network, reasons, structure.variables, folder.categories, sources, votes, inherited
    )


def _smallest_group(rounds: Sequence[RankingRound | RatingRound]) -> int:
    return min(SMALLEST_GROUP, max(round_.panel_size for round_ in rounds))


def _known(folder: StudyFolder, build: Build) -> Iterator[b.Block]:
    rows: list[Sequence[b.Cell]] = []
    for each in build.comparisons:
        figure, node = each.figure, build.network[each.figure.question.variable]
        published = [share or 0 for share in figure.proportions]
        implied = ([state.probability for state in side] for side in (each.before, each.after))
        given, *moved = (
            sections.shares_text(node, s, figure.stated) for s in (published, *implied)
        )
        size = f" (n = {figure.n:,})" if figure.n else ""
        source = figure.citation + " (from the study's own population)" * figure.same_population
        rows.append(
            (f"{describe(figure.question)}: {given}{size}", source, *moved, bool(each.conflict))
        )
    yield sections.literature(rows)
    cells = read_impossible(folder, read_structure(folder))
    yield b.Table(
        "Cells marked impossible.",
        ["Question", "State", "Reason"],
        [(describe(cell.question), cell.state, cell.reason) for cell in cells],
    )
