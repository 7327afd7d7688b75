"""What a network is built from, and whether a version is out of date."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields, replace
from typing import Any

import numpy as np
from django.utils.translation import gettext as _

from bnbuild.models import Amendment, NetworkVersion, current_network
from bnbuild.queries.amendments import Meaning, ModelChoice, amended, meanings, variable_of, worded
from bnbuild.queries.sources import Sources, sources_for
from elicitation.errors import InputError
from elicitation.maths.memo import memoised
from elicitation.maths.settings import MethodSettings
from elicitation.models import Item, Study
from probabilities.handover import finished_rounds, settings_for, still_applying
from structure.handover import ChosenStructure, chosen_structure, why_structure_stale
from variables.maths.definitions import Definition

# Stored digests cover these fields of definitions, settings and amendments. Never add to them.
_ALWAYS_HASHED = """
    name category kind states normal question unit model serious cut_points phrases
    quorum agreement_percent contested_percent max_variables fixed_ipr keep_median max_parents
    carry_absentees probability_quorum minutes_each outlier_min_answers outlier_fence
    outlier_floor_log_odds outlier_floor_points flat_percent pass_mark appropriate_median
    inappropriate_median statement_percent statement_band statement_counts_unsure
    statement_scale_low statement_scale_high citation reason
"""


@dataclass(frozen=True)
class Inputs:
    chosen: ChosenStructure
    settings: MethodSettings
    rounds: tuple[int, ...]  # A finished round's answers never change, so its id stands for them.
    amendments: dict[Amendment, Meaning]  # Those that apply. `chosen` already has their models.
    sources: Sources

    @property
    def variable_keys(self) -> dict[str, str]:
        return {name: row.states_key for name, row in self.chosen.rows.items()}

    @property
    def amendments_in_words(self) -> list[dict[str, Any]]:
        return [
            {
                "kind": amendment.kind,
                "variable": variable_of(meaning),
                "wording": worded(self.chosen.structure, meaning),
                "note": amendment.note,
                "given": None if isinstance(meaning, ModelChoice) else dict(meaning.question.given),
            }
            for amendment, meaning in self.amendments.items()
        ]

    @property
    def hash(self) -> str:
        return self.hash_with(self.rounds)

    def hash_with(self, rounds: Sequence[int]) -> str:
        structure = self.chosen.structure
        parts = [
            {variable.name: _hashed(variable) for variable in structure.variables},
            sorted(structure.links),
            self.variable_keys,
            _hashed(self.settings),
            rounds,
            *sorted(json.dumps(_hashed(meaning)) for meaning in self.amendments.values()),
        ]
        if sources := self.sources.as_json():
            parts += [sources, {name: t.tolist() for name, t in self.sources.tables.items()}]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def _hashed(value: Definition | MethodSettings | Meaning) -> dict[str, Any]:
    """A newer field counts only once it leaves its default, so stored networks stay current."""
    always, values = _ALWAYS_HASHED.split(), asdict(value)
    return {
        field.name: values[field.name]
        for field in fields(value)
        if field.name in always or values[field.name] != field.default
    }


def is_built_from(version: NetworkVersion, inputs: Inputs) -> bool:
    """A later round makes no difference if none of its questions is in this structure."""
    if version.inputs_hash != inputs.hash_with(version.round_ids):
        return False
    later = Item.objects.filter(round__in=set(inputs.rounds) - set(version.round_ids))
    return not still_applying(inputs.chosen, later)


@memoised
def inputs_of(study: Study) -> Inputs:
    """Raises `InputError` while there is nothing to build from."""
    rounds = tuple(finished_rounds(study).values_list("pk", flat=True))
    chosen = chosen_structure(study) if rounds or study.table_sources.exists() else None
    inputs = chosen and inputs_with(study, chosen, rounds)
    if inputs and inputs.sources.problems:
        raise InputError(*inputs.sources.problems)
    if not inputs or not (rounds or inputs.sources.placed.keys() == inputs.chosen.rows.keys()):
        raise InputError(_("The network can be built once a round of probabilities is final."))
    return inputs


def inputs_with(study: Study, chosen: ChosenStructure, rounds: tuple[int, ...]) -> Inputs:
    applying = meanings(study.amendments.all(), chosen)
    chosen = replace(chosen, structure=amended(chosen.structure, applying.values()))
    return Inputs(chosen, settings_for(study), rounds, applying, sources_for(study, chosen))


@memoised
def why_version_stale(version: NetworkVersion) -> str:
    """An earlier version that differs from the current one only in its words is as good as it."""
    current = current_network(version.study) or version
    if current.elicited.is_corrected and current.elicited.parent_id == version.pk:
        text = _("Version %(current)s is this network with the panel's bias taken out.")
        return text % {"current": current.elicited.number}
    if current != version and _contents(current) != _contents(version):
        text = _("Version %(current)s of the network has replaced version %(number)s.")
        return text % {"current": current.number, "number": version.number}
    built = current.elicited
    if built.origin != NetworkVersion.Origin.BUILT:
        return ""
    if why := why_structure_stale(version.study):
        return why
    try:
        inputs = inputs_of(version.study)
    except InputError as error:
        return str(error)
    # A revision that recorded its sources is what the next build would give.
    if is_built_from(current if current.sources else built, inputs):
        return ""
    return _(
        "The variables, links, answers or amendments have changed since the network was built."
    )


def _contents(version: NetworkVersion) -> dict[str, Any]:
    """By key, as names can be reworded. Causes are in order of name, so they are sorted afresh."""
    keys = {name: version.variable_keys.get(name, name) for name in version.network.names}
    contents = {}
    for node in version.network.nodes:
        causes = [keys[name] for name in node.parents]
        table = node.table.transpose(*np.argsort(causes), len(causes)).round(9).tolist()
        contents[keys[node.name]] = sorted(causes), table, node.category, node.normal, node.serious
    return contents
