"""Expectations in a study folder and in the report."""

from collections.abc import Iterator

from bnbuild.handover import build_version, current_network, flat_network
from elicitation.documents.blocks import Block, Heading, Paragraph, Table
from elicitation.errors import InputError
from elicitation.exchange.transfer.base import Record, Rows, Store, check_shape
from elicitation.files.folder import StudyFolder
from elicitation.models import Study, User
from elicitation.models.ids import Ids
from structure.files.study import read_structure
from validation.expectations.actions import add_expectations
from validation.expectations.queries import checks_of, earlier_checks, tally, usable_claims
from validation.files.expectations import EXPECTATIONS, claims_in, write_expectations
from validation.maths.expectations import limit_problems
from validation.models import Expectation
from validation.queries import stale_note
from validation.stored import FindingShape
from variables.stored import variable_key


def _translate(record: Record, ids: Ids) -> None:
    check_shape(record, findings=list[FindingShape], target=FindingShape)
    check_shape(record, at_least=float | None, at_most=float | None)
    if problems := limit_problems(record["at_least"], record["at_most"]):
        raise InputError(*problems)
    for part in (*record["findings"], record["target"]):
        part["key"] = variable_key(part["key"], ids)


ROWS = Rows(
    Expectation,
    "title findings target at_least at_most citation",
    translate=_translate,
    template="scenarios",
    optional=True,
)


def tables(study: Study) -> dict[str, str]:
    version = current_network(study)
    claims = usable_claims(version) if version else []
    return write_expectations(claims) if claims else {}


def typed_expectations(folder: StudyFolder) -> Store | None:
    """They are made of a network's variables, so storing them builds one if there is none."""
    if not folder.has(EXPECTATIONS.name) or not (table := EXPECTATIONS.read(folder)).rows:
        return None
    claims = claims_in(table, flat_network(read_structure(folder)))

    def store(study: Study, by: User) -> None:
        if current_network(study) is None:
            build_version(study, lambda done, total: None)
        add_expectations(study=study, claims=claims, by=by)

    return store


def report(study: Study) -> Iterator[Block]:
    if not (version := current_network(study)) or not (checks := checks_of(version)):
        return
    yield Heading("Expectations")
    yield from stale_note(study, version.number)
    tallies = {version: checks} | earlier_checks(version)
    yield Paragraph(
        "An expectation is a cited claim about one probability. Each is checked on the network's "
        "own tables, without local prevalences, by a rule that is Delphinet's own. "
        + " ".join(f"Version {v.number}: {tally(own)}." for v, own in tallies.items())
    )
    yield Table(
        f"Each expectation, on version {version.number}.",
        ("Expectation", "Citation", "Network, %", "Result"),
        [
            (
                f"{each.claim.title}: {each.claim.sentence}".removeprefix(": "),
                each.claim.citation,
                each.percent_text,
                ". ".join([each.verdict, *each.problems[:1]]),
            )
            for each in checks.values()
        ],
        supplementary=True,
    )
