"""Joining a table of patients to its letters and a network, and running the baselines."""

from collections.abc import Callable, Sequence

import numpy as np

from bnbuild.maths.inference import UNOBSERVED
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from elicitation.files.rows import column_key
from elicitation.files.sources import load
from elicitation.files.tables import Source
from elicitation.maths.names import name_key
from validation.files.cases import read_cases
from validation.files.mapping import MappingRow, read_mapped_cases
from validation.files.triage_table import Mentions, TriageTable, read_triage_table
from validation.maths.triage.baselines import Elicited, Figures, baselines
from validation.maths.triage.preprocessing import Columns

LARGEST_SEED = 2**31 - 1


def triage(
    source: Source,
    target: str,
    *,
    id_column: str = "",
    mentions: Mentions | None = None,
    network: Network | None = None,
    rules: Sequence[MappingRow] = (),
    seed: int = 0,
    progress: Callable[[int, int], object] = lambda done, total: None,
) -> Figures:
    if not 0 <= seed <= LARGEST_SEED:
        raise InputError(f"The seed must be from 0 to {LARGEST_SEED}.")
    file = load(source)
    table = read_triage_table(file, target, id_column)
    figures: Figures = {
        "target": target,
        "seed": seed,
        "classes": table.classes,
        "patients": len(table.outcomes),
        "left_out": table.left_out,
        "identifier_columns": table.identifiers,
    }
    letters = None
    if mentions is not None:
        letters, figures["patients_with_letters"] = _letters(table, mentions)
    elicited = _elicited(table, file, network, rules) if network else None
    return figures | baselines(
        table.columns,
        table.outcomes,
        letters=letters,
        elicited=elicited,
        seed=seed,
        progress=progress,
    )


def _letters(table: TriageTable, mentions: Mentions) -> tuple[Columns, int]:
    if not table.ids:
        raise InputError(f"{table.file}: To join the letters, name the column of patients' ids.")
    by_id = {name_key(patient): found for patient, found in mentions.items()}
    own = [by_id.get(patient, {}) for patient in table.ids]
    if not any(own):
        raise InputError(f"{table.file}: No patient's id matches a letter's.")
    columns = {
        f"{label} ({said} in the letter)": np.array([f.get(label) == said for f in own], float)
        for label in sorted({label for found in own for label in found})
        for said in ("present", "denied")
    }
    return columns, sum(map(bool, own))


def _elicited(
    table: TriageTable, file: Source, network: Network, rules: Sequence[MappingRow]
) -> Elicited:
    sources = {r.variable: r.column for r in rules} or {name: name for name in network.names}
    wanted = column_key(table.target)
    target = next((n for n in network.names if column_key(sources.get(n, "")) == wanted), None)
    if target is None:
        raise InputError(
            f"{table.file}: “{table.target}” is no variable of the network. Map it to one."
        )
    cases = read_mapped_cases(file, network, rules) if rules else read_cases(file, network)
    findings = cases.findings[np.searchsorted(cases.file_rows, table.file_rows)]
    firsts = np.unique(table.outcomes, return_index=True)[1]
    states = findings[firsts, network.names.index(target)].tolist()
    if len({*states} - {UNOBSERVED}) < len(states):
        raise InputError(
            f"{table.file}: Each class of “{table.target}” must be a different state of “{target}”."
        )
    return Elicited(network, target, findings, states)
