"""How a command is given its patients."""

from argparse import ArgumentParser
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from bnbuild.maths.inference import UNOBSERVED
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from validation.files.cases import Cases, case_blocks, joined, no_patients
from validation.files.mapping import mapped_case_blocks, read_mapping


def add_cases_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("cases", metavar="CASES", help="a .csv or .xlsx file, a row a patient")
    parser.add_argument(
        "--mapping", metavar="FILE", help="says which column is which variable, and its codes"
    )


def case_blocks_from(
    options: Mapping[str, Any], network: Network, *, withheld: Collection[str] = ()
) -> Iterator[Cases]:
    if options.get("mapping"):
        rules = read_mapping(options["mapping"], network)
        return mapped_case_blocks(options["cases"], network, rules, withheld=withheld)
    return case_blocks(options["cases"], network, withheld=withheld)


def cases_to_analyse(options: Mapping[str, Any], network: Network) -> Cases:
    """Scoring nobody rightly prints nothing, but an analysis of nobody would pass for a result."""
    cases = joined(case_blocks_from(options, network))
    if len(cases.blank_rows) == len(cases.file_rows):
        raise no_patients(cases.file)
    if np.all(cases.findings == UNOBSERVED):
        raise InputError(f"{cases.file}: No variable is recorded for any patient.")
    return cases
