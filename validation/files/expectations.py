"""expectations.csv"""

from collections.abc import Iterable

from bnbuild.management.arguments import read_evidence
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from elicitation.files.folder import FolderTable
from elicitation.files.sources import Source
from elicitation.files.tables import InputTable, Row, read_table
from probabilities.files.answers import given_in, given_text
from validation.maths.expectations import Claim

EXPECTATIONS = FolderTable(
    "expectations",
    ("expectation", "given", "variable", "state", "at_least", "at_most", "citation"),
    ("given", "at_least", "at_most", "citation"),
)


def read_expectations(source: Source, network: Network) -> list[Claim]:
    """The file on its own, outside a study folder."""
    required = [column for column in EXPECTATIONS.columns if column not in EXPECTATIONS.optional]
    table = read_table(source, required=required, optional=EXPECTATIONS.optional)
    if not table.rows:
        raise InputError(f"{table.name}: It has no expectations under its header.")
    return claims_in(table, network)


def claims_in(table: InputTable, network: Network) -> list[Claim]:
    def claim(row: Row) -> Claim:
        given, target = given_in(row), (row.filled("variable"), row.filled("state"))
        least, most = (row.number_in(column, percent=True) for column in ("at_least", "at_most"))
        try:
            return typed_claim(
                network, given, target, least, most, row.text("expectation"), row.text("citation")
            )
        except InputError as error:
            raise row.error(*error.problems) from None

    return table.parse(claim)


def typed_claim(
    network: Network,
    given: Iterable[tuple[str, str]],
    target: tuple[str, str],
    at_least: float | None,
    at_most: float | None,
    title: str,
    citation: str,
) -> Claim:
    """Names as someone typed them become the network's. Raises `InputError` for a faulty claim."""
    findings = read_evidence(network, [list(pair) for pair in given])
    [(variable, state)] = read_evidence(network, [list(target)]).items()
    title, citation = (" ".join(text.split()) for text in (title, citation))
    claim = Claim(findings, variable, state, at_least, at_most, title, citation)
    if problems := claim.problems():
        raise InputError(*problems)
    return claim


def write_expectations(claims: Iterable[Claim]) -> dict[str, str]:
    return EXPECTATIONS.write(
        (c.title, given_text(c.findings), c.variable, c.state, c.at_least, c.at_most, c.citation)
        for c in claims
    )
