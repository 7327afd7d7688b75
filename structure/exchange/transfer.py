"""Exporting stage 2 to a study folder, and importing an export or hand-typed tables."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec
from django.db.models import Q
from django.utils.translation import gettext as _

from elicitation.errors import InputError
from elicitation.exchange.transfer.base import Record, Rows, Store
from elicitation.exchange.transfer.people import AnswerSet, TypedPanel, labelled
from elicitation.exchange.transfer.rounds import final_rounds, settled_people, typed_round
from elicitation.files.folder import StudyFolder
from elicitation.files.groups import read_groups
from elicitation.maths.summaries import by_round, largest_turnout
from elicitation.models import Item, Round, Study, User
from elicitation.models.ids import Ids
from elicitation.rounds.actions.outcomes import freeze_outcome, override
from structure.files.study import (
    PROPOSED,
    RATINGS,
    VERDICTS,
    read_link_grounds,
    read_proposed,
    read_ratings,
    read_structure,
    write_links,
)
from structure.handover import chosen_structure
from structure.maths.consensus import (
    ANSWERS,
    REVERSED,
    LinkRating,
    Score,
    counts_in,
    heard_by_round,
)
from structure.maths.graph import Structure
from structure.models import GridChoice, ProposedLink
from structure.proposing import choose_grids, explain_links, propose_links
from structure.queries.asking import chosen_grids, link_grounds, proposed_by_team
from structure.queries.cells import STAGE, cell_key, link_of
from structure.queries.proposal import DROP, KEEP, proposal_for
from structure.queries.snapshots import ratings_in, verdicts_in
from structure.stored import (
    CellPayload,
    ListedLink,
    StructureContext,
    StructureOutcome,
    StructureSnapshot,
    remapped_key,
)
from variables.files.definitions import (
    read_definitions,
    usual_care_key,
    variables_table,
    write_variables,
)
from variables.handover import (
    OnVariables,
    Variable,
    chosen_variables,
    confirm_imported_variables,
    grounds_by_name,
    names_by_key,
)
from variables.maths.definitions import Definition, usual_care_among


def confirm_imported_structure(study: Study, structure: Structure, reason: str, by: User) -> None:
    """Confirms exactly this, overruling the rounds where they say otherwise."""
    before, wanted = proposal_for(study), set(structure.links)
    kept = set(before.kept)
    if wanted != set(before.selection.links):
        for link in sorted(wanted | kept):
            override(
                study=study,
                stage=STAGE,
                key=before.key_of(link),
                label=" → ".join(link),
                decision=KEEP if link in wanted else DROP,
                reason=reason,
                by=by,
            )
    proposal, names = proposal_for(study), {variable.name for variable in structure.variables}
    variables = tuple(v for v in proposal.chosen.definitions if v.name in names)
    data = proposal.data_of(replace(structure, variables=variables))
    freeze_outcome(study=study, stage=STAGE, data=data, based_on=proposal.chosen.outcome, by=by)


def typed_ratings(folder: StudyFolder) -> Store | None:
    if not any(map(folder.has, ("links", "ratings", "proposed"))):
        return None
    variables = read_definitions(variables_table(folder), folder.own_words["usual_care"])
    ratings = read_ratings(folder, variables) if folder.has("ratings") else []
    proposed, grounds = read_proposed(folder, variables), read_link_grounds(folder, variables)

    def store(study: Study, by: User) -> None:
        confirm_imported_variables(
            study, {v.name: v.category_code for v in variables}, _reason(), by
        )
        _refuse_other_usual_care(study, variables)
        if proposed:
            propose_links(study=study, links=proposed, by=by)
        if grounds:
            explain_links(study=study, links=grounds, by=by)
        _store_ratings(study, by_round(ratings), TypedPanel(read_groups(folder)))

    return store


def _refuse_other_usual_care(study: Study, variables: Sequence[Definition]) -> None:
    """The site knows its name in each language. Commands do not, and would build other tables."""
    chosen = chosen_variables(study)
    name = usual_care_among(chosen.definitions if chosen else ())
    if name != usual_care_among(variables):
        raise InputError(f'study.toml: Say which treatment is usual care: usual_care = "{name}".')


def typed_grids(folder: StudyFolder) -> Store | None:
    if (grids := folder.grids) is None:
        return None
    return lambda study, by: choose_grids(study=study, grids=grids, by=by)


def typed_structure(folder: StudyFolder) -> Store | None:
    try:
        structure = read_structure(folder)
    except InputError:
        if any(map(folder.has, ("links", "answers", "literature", "impossible", "scenarios"))):
            raise
        return None  # Ratings that give no structure yet leave the team to decide on the site.
    return lambda study, by: confirm_imported_structure(study, structure, _reason(), by)


def _reason() -> str:
    return _("As in the imported study folder.")


def _store_ratings(study: Study, rounds: Sequence[Sequence[LinkRating]], typed: TypedPanel) -> None:
    proposal = proposal_for(study)
    unlisted = {rating.link for ratings in rounds for rating in ratings} - proposal.cells.keys()
    listed = [ListedLink(proposal.key_of(link)) for link in sorted(unlisted)]
    context = proposal.context.replace(listed=proposal.context.listed + listed)
    for ratings in rounds:
        answers: dict[str, dict[str, Any]] = defaultdict(dict)
        for rating in ratings:
            own = answers[rating.panellist]
            if rating.score is not None:
                own[proposal.key_of(rating.link)] = rating.score
        items = [
            Item(
                key=proposal.key_of(link),
                label=" → ".join(link),
                payload=CellPayload(again=False).as_json(),
            )
            for link in sorted({rating.link for rating in ratings})
        ]
        typed_round(
            study,
            STAGE,
            items=items,
            context=context.as_json(),
            people=typed.people(answers),
            panel_size=largest_turnout(rounds),
        )


def _check_grids(record: Record, ids: Ids) -> None:
    msgspec.convert(record["pairs"], list[tuple[str, str]])


def _check_ends(record: Record, ids: Ids) -> None:
    record.setdefault("reasons_only", False)
    if record["cause"] == record["effect"]:
        raise InputError("A link joins two different variables.")


_COPIED = [Variable.Standing.LISTED, Variable.Standing.COMPARATOR]


class StructureTransfer(OnVariables):
    stage, typed_tables = STAGE, ("ratings", "links", "proposed")
    stored = (StructureContext, CellPayload, StructureSnapshot)
    rows = (
        Rows(GridChoice, "pairs", translate=_check_grids, template="", optional=True),
        Rows(
            ProposedLink,
            "cause effect rationale references reasons_only",
            translate=_check_ends,
            template="structure",
            in_template=Q(cause__standing__in=_COPIED, effect__standing__in=_COPIED),
            optional=True,
        ),
    )

    def own_words(self, study: Study) -> dict[str, str]:
        chosen = chosen_structure(study)
        return usual_care_key(chosen.structure.variables if chosen else ())

    def translate_outcome(self, data: Record, ids: Ids) -> None:
        data |= StructureOutcome.remap(data, ids)

    def key(self, key: str, ids: Ids) -> str:
        return remapped_key(key, ids)

    def value(self, key: str, value: Any, ids: Ids) -> Score:
        return REVERSED if value == REVERSED else msgspec.convert(value, int)

    def settle(self, round_: Round, people: list[AnswerSet]) -> list[AnswerSet]:
        """Carried scores would identify absentees, so they are sorted and given to new people."""
        rounds = [r for r in final_rounds(round_.study, STAGE) if r.number <= round_.number]
        carries = round_.method.carry_absentees
        *_earlier, last = heard_by_round(map(ratings_in, rounds if carries else [round_]))
        scores = {
            cell_key(*link): [*Counter(dict(zip(ANSWERS, counts, strict=True))).elements()]
            for link, counts, hidden in counts_in(*last)
            if not hidden
        }
        if not carries:
            for person in people:
                person.by_ballot = {
                    ballot: {key: v for key, v in said.items() if key in scores and v is not None}
                    for ballot, said in person.by_ballot.items()
                }
            return people
        ballots = {
            key: n for person in people for n, said in person.by_ballot.items() for key in said
        }
        most = max(map(len, scores.values()), default=0)
        anonymous = [AnswerSet(finished=round_.format.is_submitted) for _place in range(most)]
        for key, given in scores.items():
            for person, score in zip(anonymous, given, strict=False):
                person.by_ballot.setdefault(ballots[key], {})[key] = score
        return anonymous

    def tables(self, study: Study) -> dict[str, str]:
        names = names_by_key(study)
        files: dict[str, str] = {}
        rows: list[list[Any]] = []
        verdicts: list[list[Any]] = []
        for round_ in final_rounds(study, STAGE):
            people = (
                (
                    person.group,
                    [
                        (names[link.cause], names[link.effect], score)
                        for key, score in person.answers.items()
                        if names.keys() >= set(link := link_of(key))
                    ],
                )
                for person in settled_people(round_)
            )
            rows += labelled(round_, people)
            verdicts += sorted(
                [round_.number, *map(names.get, c.link), c.status.value, c.kept, c.place]
                for c in verdicts_in(round_)
                if names.keys() >= set(c.link)
            )
        if verdicts:
            files |= VERDICTS.write(verdicts)
        if rows or verdicts:
            files |= RATINGS.write(rows)
        if proposed := proposed_by_team(study):
            files |= PROPOSED.write(sorted((*link, *why) for link, why in proposed.items()))
        if chosen := chosen_structure(study):
            files |= write_variables(chosen.structure.variables, grounds=grounds_by_name(study))
            files |= write_links(sorted(chosen.structure.links), link_grounds(study))
        return files

    def read(self, folder: StudyFolder) -> list[Callable[[], Store | None]]:
        return [partial(read, folder) for read in (typed_grids, typed_ratings, typed_structure)]

    def study_keys(self, study: Study) -> dict[str, Any]:
        return {} if (grids := chosen_grids(study)) is None else {"grids": grids}

    def copy(self, source: Study, study: Study, options: Collection[str], by: User) -> None:
        if "structure" in options and (chosen := chosen_structure(source)):
            structure, reason = chosen.structure, _("Copied from “%s”.") % source.title
            confirm_imported_variables(
                study, {v.name: v.category_code for v in structure.variables}, reason, by
            )
            confirm_imported_structure(study, structure, reason, by)
