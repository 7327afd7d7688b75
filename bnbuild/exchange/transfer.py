"""Networks and the team's amendments in a study folder."""

from collections.abc import Callable, Sequence
from contextlib import suppress

import msgspec
import numpy as np

from bnbuild.actions.amending import amend
from bnbuild.actions.sources import set_source
from bnbuild.files.kept import SOURCES, read_kept, write_kept
from bnbuild.files.study import IMPOSSIBLE, LITERATURE, read_figures, read_impossible
from bnbuild.maths.fitting.known import Impossible, PublishedFigure
from bnbuild.maths.kept import KeptTables, Placed
from bnbuild.maths.network import Network
from bnbuild.maths.upgrading import upgraded
from bnbuild.models import Amendment, NetworkVersion, TableSource
from bnbuild.queries.amendments import Meaning, amended, meanings, of_kind
from bnbuild.queries.inputs import Inputs, inputs_of
from bnbuild.queries.sources import sources_for
from bnbuild.stored import (
    AmendmentPayload,
    NetworkShape,
    SourceShape,
    UncertaintyShape,
    bias_from_json,
    with_tables,
)
from elicitation.errors import InputError
from elicitation.exchange.transfer.base import Record, Rows, Store, Transfer, check_shape
from elicitation.files.folder import StudyFolder
from elicitation.models import Round, Study, User
from elicitation.models.ids import Ids
from probabilities.files.answers import given_text
from probabilities.handover import Reopening, identities_of, key_for, key_of
from probabilities.maths.answers import Question
from probabilities.maths.questions import question_with
from structure.files.study import read_structure
from structure.handover import chosen_structure
from variables.files.definitions import write_variables
from variables.handover import grounds_by_name
from variables.stored import variable_key

# These stand for hashes of ids, which the importing site makes again.
CURRENT, LAPSED = "current", "lapsed"
AMENDMENT_VALUES = {
    Amendment.Kind.MODEL: str,
    Amendment.Kind.FIGURE: list[float | None],
    Amendment.Kind.IMPOSSIBLE: int,
}


def _network(record: Record, ids: Ids) -> None:
    check_shape(record, data=NetworkShape, uncertainty=dict[str, UncertaintyShape])
    check_shape(record, variable_keys=dict[str, str], round_ids=list[int])
    record["uncertainty"] = upgraded(Network.from_json(record["data"]), record["uncertainty"])
    for name in ("bias", "noise", "unaided_tables"):  # An earlier release's export lacks them.
        record.setdefault(name, None)
    if (tables := record["unaided_tables"]) is not None:
        with_tables(Network.from_json(record["data"]), tables)  # Refuses any that do not fit.
    record.setdefault("sources", {})
    check_shape(record, sources=dict[str, SourceShape])
    bias_from_json(record["bias"])  # Refuses one of the wrong shape.
    record["variable_keys"] = {n: variable_key(k, ids) for n, k in record["variable_keys"].items()}
    record["round_ids"] = [ids.row(Round, pk) for pk in record["round_ids"]]


def _amendment(record: Record, ids: Ids) -> None:
    record.setdefault("same_population", False)  # An export from 0.1.0 lacks it.
    check_shape(record, kind=str)
    check_shape(record, value=AMENDMENT_VALUES[record["kind"]])
    payload = AmendmentPayload.read(record["payload"]).remapped(ids)
    record["payload"] = payload.as_json()
    if record["kind"] == Amendment.Kind.MODEL:
        record["key"] = str(payload.variable)
    elif payload.identity and record["key"]:
        record["key"] = key_for(*payload.identity)


def _table_source(record: Record, ids: Ids) -> None:
    check_shape(record, keys=list[str], patients=dict[str, bool], table=list)
    table = np.array(record["table"], dtype=object)
    shares = np.reshape(msgspec.convert(table.ravel().tolist(), list[float]), table.shape)
    if (
        table.ndim != len(record["keys"])
        or (shares < 0).any()
        or not np.allclose(shares.sum(-1), 1)
    ):
        raise InputError("Its table is not one of probabilities for its causes and states.")
    record["keys"] = [variable_key(key, ids) for key in record["keys"]]


class NetworkTransfer(Transfer):
    stage, typed_tables = "network", ("literature", "impossible", "kept")
    rows = (
        Rows(
            Amendment, "kind key payload value note same_population wording", translate=_amendment
        ),
        Rows(
            TableSource,
            "variable kind words keys table uncertainty patients",
            translate=_table_source,
            optional=True,
        ),
        Rows(Reopening, "variable after", optional=True),
        Rows(
            NetworkVersion,
            "number origin parent data variable_keys fits uncertainty inputs_hash settings "
            "round_ids amendments bias noise unaided_tables sources created_at",
            translate=_network,
            after_rounds=True,
        ),
    )

    def exported(self, study: Study, archive: Record) -> None:
        chosen, amendments, inputs = chosen_structure(study), study.amendments.all(), _inputs(study)
        applying = meanings(amendments, chosen) if chosen else {}
        for amendment, record in zip(amendments, archive["amendment"], strict=True):
            identity = AmendmentPayload.read(amendment.payload).identity
            if amendment.kind != Amendment.Kind.MODEL and not identity:
                record["key"] = CURRENT if amendment in applying else LAPSED
        rounds = dict(study.networks.values_list("number", "round_ids"))
        for record in archive["networkversion"]:
            if inputs and record["inputs_hash"] == inputs.hash_with(rounds[record["number"]]):
                record["inputs_hash"] = CURRENT
            elif record["origin"] == NetworkVersion.Origin.BUILT or record["sources"]:
                record["inputs_hash"] = LAPSED

    def imported(self, study: Study) -> None:
        if chosen := chosen_structure(study):
            structure, names = chosen.structure, {v.pk: name for name, v in chosen.rows.items()}
            for amendment in study.amendments.filter(key=CURRENT):
                payload = AmendmentPayload.read(amendment.payload)
                given = {names[pk]: structure[names[pk]].states[n] for pk, n in payload.given or ()}
                question = question_with(structure, names[payload.variable], given)
                amendment.key = key_of(chosen, question)
                identity = next(identities_of(chosen, question))
                amendment.payload = payload.replace(identity=identity).as_json()
                amendment.save()
        inputs, current = _inputs(study), study.networks.filter(inputs_hash=CURRENT)
        for pk, rounds in list(current.values_list("pk", "round_ids")):
            current.filter(pk=pk).update(inputs_hash=inputs.hash_with(rounds) if inputs else LAPSED)

    def tables(self, study: Study) -> dict[str, str]:
        if (chosen := chosen_structure(study)) is None:
            return {}
        applying = meanings(study.amendments.all(), chosen).values()
        structure = amended(chosen.structure, applying)
        files = write_variables(structure.variables, grounds=grounds_by_name(study))
        if figures := [
            [*_cell(f.question, states[place]), repr(100 * share), *_source(f)]
            for f in of_kind(PublishedFigure, applying)
            for states in [structure[f.question.variable].states]
            for place, share in f.stated.items()
        ]:
            files |= LITERATURE.write(figures)
        if cells := [
            [*_cell(cell.question, cell.state), cell.reason]
            for cell in of_kind(Impossible, applying)
        ]:
            files |= IMPOSSIBLE.write(cells)
        if (sources := sources_for(study, chosen)).placed:
            files |= write_kept(structure, sources.tables)
            files |= SOURCES.write((name, sources.in_words(name)) for name in sorted(chosen.rows))
        return files

    def read(self, folder: StudyFolder) -> list[Callable[[], Store | None]]:
        if not any(map(folder.has, self.typed_tables)):
            return []
        return [
            lambda: _amending(read_figures(folder, read_structure(folder))),
            lambda: _amending(read_impossible(folder, read_structure(folder))),
            lambda: _keeping(read_kept(folder, read_structure(folder))),
        ]


def _cell(question: Question, state: str) -> tuple[str, str, str]:
    return question.variable, given_text(question.given), state


def _source(figure: PublishedFigure) -> tuple[str, str, str]:
    return figure.citation, "yes" if figure.same_population else "no", str(figure.n or "")


def _inputs(study: Study) -> Inputs | None:
    with suppress(InputError):
        return inputs_of(study)
    return None


def _keeping(kept: KeptTables) -> Store:
    def store(study: Study, by: User) -> None:
        chosen, words = chosen_structure(study), "A table from the study folder's kept.csv."
        assert chosen  # The same structure was stored just before.
        for name, table in kept.items():
            set_source(study, chosen, name, TableSource.Kind.PASTED, Placed(table), words)

    return store


def _amending(known: Sequence[Meaning]) -> Store:
    def store(study: Study, by: User) -> None:
        for meaning in known:
            amend(study=study, meaning=meaning, by=by)

    return store
