"""The three analyses, as jobs run them and as the report has them."""

from collections.abc import Iterable, Iterator
from typing import Any

from django.utils.translation import gettext_lazy as _

from elicitation.documents.blocks import Block, Bullets, Heading, Paragraph, Table, supplementary
from elicitation.jobs import Progress
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Study
from validation.evidence.queries import links as link_results
from validation.evidence.queries import strength as strength_results
from validation.evidence.queries import update as update_results
from validation.models import Analysis
from validation.patients.actions import analysis, kinds
from validation.queries import stale_note


@analysis("links", _("Tests of the links"), "validation:start_links", "validation:link_tests")
def links(row: Analysis, progress: Progress) -> dict[str, Any]:
    network = row.version.network
    return link_results.compute(network, row.dataset.cases(network).findings, progress)


@analysis("strength", _("Strength of the links"), "validation:start_strength")
def strength(row: Analysis, progress: Progress) -> dict[str, Any]:
    network = row.version.network
    return strength_results.compute(network, row.dataset.cases(network).findings, progress)


@analysis("update", _("Updating the tables"), "validation:start_update")
def update(row: Analysis, progress: Progress) -> dict[str, Any]:
    return update_results.compute(row, progress)


def blocks(row: Analysis) -> Iterator[Block]:
    words = Vocabulary.of(row.version.study)
    if row.kind == "links":
        yield from link_results.overview(row.version.arranged, row.result, words)
        yield from link_results.details(row.result, words)
    elif row.kind == "strength":
        yield from strength_results.overview(row.version.network, row.result, words)
    else:
        yield from update_results.blocks(row)


def with_rows(parts: Iterable[Block]) -> list[Block]:
    return [part for part in parts if not isinstance(part, Table) or part.rows]


def report(study: Study) -> Iterator[Block]:
    """The report's section on the latest analysis of each kind, for each dataset."""
    done = study.analyses.filter(kind__in=("links", "strength", "update"), result__isnull=False)
    rows = done.select_related("dataset", "version").defer("dataset__packed")
    latest = {(row.dataset_id, row.kind): row for row in rows}
    versions = study.networks.filter(settings__has_key="change").values_list("number", "settings")
    changes = [f"Version {number} was made by {own['change']}." for number, own in versions]
    words = Vocabulary.of(study)
    if latest or changes:
        yield Heading(f"Links and tables against {words.cases}")
    for row in latest.values():
        yield Heading(f"{kinds()[row.kind].title}: {row.dataset.name}", 2)
        about = f"Version {row.version.number}. {words.cases_title}: {row.dataset.size:,}."
        first, *rest = blocks(row)
        yield Paragraph(f"{about} {first.text}" if isinstance(first, Paragraph) else about)
        yield from stale_note(study, row.version.number)
        yield from supplementary(rest if isinstance(first, Paragraph) else [first, *rest])
    if changes:
        yield Heading("Changes that the team accepted", 2)
        yield Bullets(changes)
