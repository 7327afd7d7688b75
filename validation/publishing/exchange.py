"""Publications in a study's export, its report and the example."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from bnbuild.maths.inference import Engine, query
from bnbuild.maths.prevalence import with_prevalence
from elicitation.documents.blocks import Block, Heading, Paragraph, Table
from elicitation.exchange.example.simulation import Simulation
from elicitation.exchange.transfer.base import Record, Rows, check_shape
from elicitation.maths.vocabulary import Vocabulary
from elicitation.models import Study
from elicitation.models.ids import Ids
from validation.maths.decision import DecisionPolicy
from validation.models import ClinicLink, Publication
from validation.patients.actions import require_network
from validation.publishing.actions import Clinic, publish
from validation.publishing.stored import Contents, Prevalence


def _publication(record: Record, ids: Ids) -> None:
    check_shape(record, contents=Contents, version=int)


def _link(record: Record, ids: Ids) -> None:
    check_shape(record, prevalences=list[Prevalence], publication=int)


# A link's token never leaves the site, so an imported link opens nothing.
ROWS = (
    Rows(
        Publication,
        "number version contents note",
        translate=_publication,
        after_rounds=True,
        optional=True,
    ),
    Rows(
        ClinicLink,
        "publication key name prevalences revoked_at",
        study="publication__study",
        translate=_link,
        after_rounds=True,
        optional=True,
    ),
)


def check_imported(study: Study) -> None:
    """Raises `LookupError` or `ValueError` for a publication that does not fit its version."""
    for row in study.publications.all():
        network, contents = row.version.network, Contents.of(row)
        if contents.language not in dict(settings.LANGUAGES):
            raise LookupError(contents.language)
        policy = DecisionPolicy(contents.score, contents.flags)
        policy.decide(query(Engine(network), {}, policy.variables))
        for link in row.links.all():
            with_prevalence(network, link.shares)
            if any(state not in network[variable].states for variable, state in link.shares):
                raise LookupError(link.name)


def report(study: Study) -> Iterator[Block]:
    rows = [
        [
            card.version,
            str(card.published_on),
            str(card.review_by),
            card.validation.verdict if card.validation else "none",
            "yes" if card.tested_on_patients else "no",
            card.intended_use,
        ]
        for card in (Contents.of(row).card for row in study.publications.all())
    ]
    if rows:
        tested = f"Tested on {Vocabulary.of(study).cases}"
        yield Heading("Published calculators")
        how = "Each supersedes those before it. Its model card is as it was on that day."
        yield Paragraph(how, supplementary=True)
        header = ["Version", "Published", "Review date", "Validation", tested, "Intended use"]
        yield Table("Versions published as a calculator.", header, rows, supplementary=True)


def publish_example(simulation: Simulation) -> None:
    publish(
        version=require_network(simulation.study),
        intended_use="To show what a published calculator looks like. Its panel is simulated, and "
        "it is not for patient care.",
        population=simulation.study.population,
        review_by=timezone.localdate() + timedelta(days=365),
        clinics=[Clinic("Example clinic")],
        by=simulation.by,
    )
