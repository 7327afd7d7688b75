"""Statements in a study folder."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import Any

from django.db.models import Q
from django.utils.translation import gettext as _

from elicitation.exchange.transfer.base import Rows, Store, Transfer
from elicitation.exchange.transfer.people import Person, labelled
from elicitation.exchange.transfer.rounds import final_rounds, settled_people
from elicitation.files.folder import StudyFolder
from elicitation.files.notes import note
from elicitation.maths.names import name_key
from elicitation.models import Item, Round, Study, User
from elicitation.models.ids import Ids
from elicitation.statements.actions.importing import import_survey, wording_for
from elicitation.statements.files.exported import RATINGS, VERDICTS
from elicitation.statements.files.surveys import read_survey
from elicitation.statements.models import Statement, StatementList
from elicitation.statements.queries.applying import restore_versions
from elicitation.statements.queries.items import STAGE, scale_of
from elicitation.statements.queries.results import results_of
from elicitation.statements.stored import (
    StatementPayload,
    StatementsContext,
    StatementsSnapshot,
    remapped_key,
)


class StatementsTransfer(Transfer):
    stage, typed_tables = STAGE, ("statements",)
    rows = (
        Rows(
            StatementList,
            "title question low high low_label high_label is_asked version",
            template="statements",
        ),
        Rows(
            Statement,
            "statement_list text note position",
            study="statement_list__study",
            template="statements",
            in_template=Q(position__isnull=False),
        ),
    )
    stored = (StatementsContext, StatementPayload, StatementsSnapshot)

    def key(self, key: str, ids: Ids) -> str:
        return remapped_key(key, ids)

    def term(self, term_id: int, ids: Ids) -> int:
        return ids.mention(Statement, term_id)

    def settle(self, round_: Round, people: list[Person]) -> list[Person]:
        """Only what the round's figures rest on."""
        shown = {r.item.key for r in results_of(round_) if r.figures and r.figures.n}
        for person in people:
            person.said = {
                ballot: {
                    key: score
                    for key, score in said.items()
                    if key in shown and (score is not None or round_.format.counts_abstentions)
                }
                for ballot, said in person.said.items()
            }
        return people

    def imported(self, study: Study) -> None:
        restore_versions(study.statement_lists.all(), Item.objects.all())

    def tables(self, study: Study) -> dict[str, str]:
        rounds = final_rounds(study, STAGE)
        files: dict[str, str] = {}
        rows = [row for round_ in rounds for row in _ratings(round_)]
        if verdicts := [row for round_ in rounds for row in _verdicts(round_)]:
            files |= VERDICTS.write(verdicts)
        if rows or verdicts:
            files |= RATINGS.write(rows)
        return files

    def read(self, folder: StudyFolder) -> list[Callable[[], Store | None]]:
        return [lambda: _read(folder)] if folder.has("statements") else []


def _names(items: Collection[Item]) -> dict[str, str]:
    """By key. A statement that two lists share is followed by its list's title."""
    uses = Counter(name_key(item.label) for item in items)
    return {
        item.key: item.label
        + f" ({StatementPayload.of(item).list.title})" * (uses[name_key(item.label)] > 1)
        for item in items
    }


def _verdicts(round_: Round) -> Iterator[list[Any]]:
    results = results_of(round_)
    names = _names([result.item for result in results])
    for result in results:
        if (figures := result.figures) and not figures.n:
            scale, name = figures.scale, names[result.item.key]
            yield [round_.number, name, figures.verdict.value, scale.low, scale.high]


def _ratings(round_: Round) -> Iterator[list[Any]]:
    items = {item.key: item for item in round_.items.all()}
    names = _names(items.values())

    def row(key: str, score: int | None) -> tuple[Any, ...]:
        scale = scale_of(items[key])
        return names[key], "don't know" if score is None else score, scale.low, scale.high

    people = ([row(*pair) for pair in p.answers.items()] for p in settled_people(round_))
    return labelled(round_.number, people)


def _read(folder: StudyFolder) -> Store:
    survey = read_survey(folder)
    for text in survey.notes:
        note(f"statements: {text}")

    def store(study: Study, by: User) -> None:
        fields = wording_for(survey.scale, survey.labels) | vars(survey.scale)
        statement_list = StatementList(study=study, title=_("Statements"), **fields)
        import_survey(survey=survey, statement_list=statement_list, by=by)

    return store
