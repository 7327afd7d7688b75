"""Stage 2 in a study folder."""

from collections.abc import Callable, Collection
from typing import Any

import msgspec
from django.utils.translation import gettext as _

from elicitation.exchange.transfer.base import Record, Store
from elicitation.exchange.transfer.people import Person, labelled
from elicitation.exchange.transfer.rounds import final_rounds, settled_people
from elicitation.files.folder import StudyFolder
from elicitation.models import Round, Study, User
from elicitation.models.ids import Ids
from structure.exchange.importing import adopt_structure, typed_ratings, typed_structure
from structure.files.links import LINKS
from structure.files.ratings import RATINGS, VERDICTS
from structure.handover import chosen_structure
from structure.maths.consensus import scores_by_round
from structure.queries.cells import STAGE, cell_key, link_of
from structure.queries.snapshots import ratings_in, verdicts_in
from structure.stored import (
    CellPayload,
    StructureContext,
    StructureOutcome,
    StructureSnapshot,
    remapped_key,
)
from variables.files.definitions import write_variables
from variables.handover import OnVariables, adopt_variables, names_by_key


class StructureTransfer(OnVariables):
    stage, typed_tables = STAGE, ("ratings", "links")
    stored = (StructureContext, CellPayload, StructureSnapshot)

    def translate_outcome(self, data: Record, ids: Ids) -> None:
        data |= StructureOutcome.remap(data, ids)

    def key(self, key: str, ids: Ids) -> str:
        return remapped_key(key, ids)

    def value(self, key: str, value: Any, ids: Ids) -> int:
        return msgspec.convert(value, int)

    def settle(self, round_: Round, people: list[Person]) -> list[Person]:
        """Absentees' carried scores would point at them, so such a round is dealt out by size."""
        rounds = [r for r in final_rounds(round_.study, STAGE) if r.number <= round_.number]
        carries = round_.method.carry_absentees
        *_earlier, (_round, by_link) = scores_by_round(
            map(ratings_in, rounds if carries else [round_])
        )
        scores = {cell_key(*link): sorted(s.given) for link, s in by_link.items() if not s.hidden}
        if not carries:
            for person in people:
                person.said = {
                    ballot: {key: v for key, v in said.items() if key in scores and v is not None}
                    for ballot, said in person.said.items()
                }
            return people
        ballots = {key: n for person in people for n, said in person.said.items() for key in said}
        most = max(map(len, scores.values()), default=0)
        dealt = [Person(finished=round_.format.is_submitted) for _place in range(most)]
        for key, given in scores.items():
            for person, score in zip(dealt, given, strict=False):
                person.said.setdefault(ballots[key], {})[key] = score
        return dealt

    def tables(self, study: Study) -> dict[str, str]:
        names = names_by_key(study)
        files: dict[str, str] = {}
        rows: list[list[Any]] = []
        verdicts: list[list[Any]] = []
        for round_ in final_rounds(study, STAGE):
            people = (
                [
                    (names[link.cause], names[link.effect], score)
                    for key, score in person.answers.items()
                    if names.keys() >= set(link := link_of(key))
                ]
                for person in settled_people(round_)
            )
            rows += labelled(round_.number, people)
            verdicts += sorted(
                [round_.number, *map(names.get, c.link), c.status.value, c.kept, c.place]
                for c in verdicts_in(round_)
                if names.keys() >= set(c.link)
            )
        if verdicts:
            files |= VERDICTS.write(verdicts)
        if rows or verdicts:
            files |= RATINGS.write(rows)
        if chosen := chosen_structure(study):
            files |= write_variables(chosen.structure.variables)
            files |= LINKS.write(sorted(chosen.structure.links))
        return files

    def read(self, folder: StudyFolder) -> list[Callable[[], Store | None]]:
        return [lambda: typed_ratings(folder), lambda: typed_structure(folder)]

    def copy(self, source: Study, study: Study, options: Collection[str], by: User) -> None:
        if "structure" in options and (chosen := chosen_structure(source)):
            structure, reason = chosen.structure, _("Copied from “%s”.") % source.title
            adopt_variables(study, {v.name: v.category for v in structure.variables}, reason, by)
            adopt_structure(study, structure, reason, by)
