"""Choosing where a variable's table comes from. Each choice applies from the next build."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, Protocol

import numpy as np
from django.db import transaction
from django.utils.translation import gettext as _

from bnbuild.actions.importing import adopt_structure
from bnbuild.files.kept import read_pasted
from bnbuild.maths.kept import Placed, counted_table, flat_network, present_states, rule_table
from bnbuild.maths.network import Network
from bnbuild.models import NetworkVersion, TableSource
from bnbuild.queries.sources import node_for, patients_behind, source_in_words, table_in
from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.maths.names import Names
from elicitation.models import Study, User
from elicitation.registry import plugins
from probabilities.handover import set_reopened
from structure.handover import ChosenStructure, chosen_structure

Kind = TableSource.Kind


class Dataset(Protocol):
    """Stored patients, which a later app's `Plugin.datasets` lists."""

    pk: int
    name: str
    fingerprint: str

    def cases(self, network: Network) -> Any:
        """Its `findings` have a row for each patient and a column for each variable."""


def datasets_of(study: Study) -> list[Dataset]:
    return [dataset for plugin in plugins() for dataset in plugin.datasets(study)]


@transaction.atomic
def ask_panel(*, study: Study, name: str, afresh: bool, by: User) -> None:
    """`afresh` sets the earlier rounds' answers aside. Without it, they all count."""
    row = _locked(study, name).rows[name]
    study.table_sources.filter(variable=row).delete()
    set_reopened(study=study, variable=row, afresh=afresh)
    record(study, by, f"Left “{name}” to the panel" + ", to be asked afresh" * afresh)


@transaction.atomic
def keep_table(*, version: NetworkVersion, name: str, by: User) -> None:
    chosen = _locked(version.study, name)
    if not _keep(version, chosen, name):
        problem = _("Version %(number)s has no table for “%(name)s” with these causes and states.")
        raise InputError(problem % {"number": version.number, "name": name})
    record(version.study, by, f"Kept the table of “{name}” from version {version.number}")


@transaction.atomic
def keep_version(*, version: NetworkVersion, reopened: Collection[str], by: User) -> list[str]:
    """Keeps every table but the `reopened`, which are asked afresh. A study with no variables
    takes the version's. Returns the other variables whose table could not be kept."""
    study = version.study
    study.lock()
    if not study.variables.exists():
        if not version.network.has_roles:
            raise InputError(_("Confirm the network's roles and normal states first."))
        adopt_structure(version=version, nodes=version.network.nodes, by=by)
    chosen = _locked(study)
    names = Names(chosen.rows)
    if unknown := [names.unknown(name) for name in reopened if name not in chosen.rows]:
        raise InputError(*unknown)
    for name in reopened:
        ask_panel(study=study, name=name, afresh=True, by=by)
    rest = sorted(chosen.rows.keys() - set(reopened))
    unfit = [name for name in rest if not _keep(version, chosen, name)]
    record(study, by, f"Kept {len(rest) - len(unfit)} tables from version {version.number}")
    return unfit


@transaction.atomic
def paste_table(*, study: Study, name: str, text: str, citation: str, by: User) -> None:
    chosen = _locked(study, name)
    table = read_pasted(text, chosen.structure, name)
    words = _("A pasted table, from %(citation)s.") if citation else _("A pasted table.")
    words %= {"citation": citation.rstrip(".")}
    set_source(study, chosen, name, Kind.PASTED, Placed(table), words, by=by)


@transaction.atomic
def use_rule(*, study: Study, name: str, needs_all: bool, by: User) -> None:
    chosen = _locked(study, name)
    structure = chosen.structure
    table = rule_table(structure, name, needs_all=needs_all)
    present = [
        f"{v.name} = {' or '.join(v.states[place] for place in present_states(v))}"
        for v in (structure[each] for each in (name, *structure.parents(name)))
    ]
    words = (
        _("A rule: %(effect)s when all of these hold: %(causes)s.")
        if needs_all
        else _("A rule: %(effect)s when any of these holds: %(causes)s.")
    ) % {"effect": present[0], "causes": "; ".join(present[1:])}
    set_source(study, chosen, name, Kind.RULE, Placed(table), words, by=by)


@transaction.atomic
def count_patients(*, study: Study, name: str, dataset: Dataset, by: User) -> None:
    """Only those with the variable and all its causes recorded are counted."""
    chosen = _locked(study, name)
    findings = dataset.cases(flat_network(chosen.structure)).findings
    placed, counts = counted_table(chosen.structure, name, findings)
    values = study.nouns | {"name": name, "dataset": dataset.name, "count": int(counts.sum())}
    if not counts.any():
        problem = _("No row of “%(dataset)s” records “%(name)s” and all its causes.")
        raise InputError(problem % values)
    words = _("Counted in “%(dataset)s” (n = %(count)s).") % values
    if empty := int(np.sum(counts == 0)):
        words += " " + _(
            "Rows with no %(cases)s, which take the overall shares: %(empty)s of %(rows)s."
        ) % (values | {"empty": empty, "rows": counts.size})
    seen = {dataset.fingerprint: True}
    set_source(study, chosen, name, Kind.PATIENTS, placed, words, patients=seen, by=by)


def set_source(
    study: Study,
    chosen: ChosenStructure,
    name: str,
    kind: str,
    placed: Placed,
    words: str,
    *,
    parents: Sequence[str] | None = None,
    patients: Mapping[str, bool] | None = None,
    by: User | None = None,
) -> None:
    """`parents` name the table's axes, where they are not the structure's. The caller locks."""
    axes = [*(chosen.structure.parents(name) if parents is None else parents), name]
    study.table_sources.update_or_create(
        variable=chosen.rows[name],
        defaults={
            "kind": kind,
            "words": words,
            "keys": [chosen.rows[each].states_key for each in axes],
            "table": placed.table.tolist(),
            "uncertainty": placed.uncertainty,
            "patients": dict(patients or {}),
        },
    )
    if by:
        record(study, by, f"Set the source of “{name}”. {words}")


def _keep(version: NetworkVersion, chosen: ChosenStructure, name: str) -> bool:
    node, placed = node_for(version, chosen.rows[name]), table_in(version, chosen, name)
    if node is None or placed is None:
        return False
    recorded = version.elicited.sources.get(node.name, {})
    words = source_in_words(version, node.name)
    if words != recorded.get("words") or recorded["kind"] != Kind.VERSION:
        words = _("Kept from version %(number)s: %(source)s") % {
            "number": version.number,
            "source": words[0].lower() + words[1:],
        }
    seen = patients_behind(version, node.name)
    set_source(version.study, chosen, name, Kind.VERSION, placed, words, patients=seen)
    return True


def _locked(study: Study, *names: str) -> ChosenStructure:
    study.lock()
    if (chosen := chosen_structure(study)) is None:
        raise InputError(_("Confirm the structure before you choose the sources."))
    if unknown := [Names(chosen.rows).unknown(name) for name in names if name not in chosen.rows]:
        raise InputError(*unknown)
    return chosen
