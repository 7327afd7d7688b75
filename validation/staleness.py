"""What was found with a network is out of date when that network is."""

from collections.abc import Iterator

from bnbuild.handover import current_network
from bnbuild.staleness import why_version_stale
from elicitation.documents.blocks import Block, Paragraph
from elicitation.models import Study


def why_stale_on(study: Study, number: int) -> str:
    """For something that was found with the version of this number."""
    return why_version_stale(study.networks.defer("fits", "uncertainty").get(number=number))


def why_analyses_stale(study: Study) -> str:
    """Accepting an analysis makes a new version, which does not put the analysis out of date."""
    tested = set(study.analyses.filter(result__isnull=False).values_list("version", flat=True))
    if not tested or (current := current_network(study)) is None:
        return ""
    if tested & {version.pk for version in current.lineage}:
        return why_version_stale(current)
    return why_version_stale(study.networks.filter(pk__in=tested).latest("number"))


def stale_note(study: Study, number: int) -> Iterator[Block]:
    """For the report."""
    if why := why_stale_on(study, number):
        yield Paragraph(f"These results are out of date. {why}")
