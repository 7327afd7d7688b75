"""Exporting stage 1 to a study folder, and importing an export or hand-typed tables."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Annotated, Any

from django.db.models import Q
from msgspec import Meta, convert

from elicitation.errors import InputError
from elicitation.exchange.transfer.base import Record, Rows, Store, check_shape
from elicitation.exchange.transfer.people import OWN_PAGE, AnswerSet, TypedPanel, labelled
from elicitation.exchange.transfer.rounds import settled_people, typed_round
from elicitation.files.folder import StudyFolder
from elicitation.files.groups import read_groups
from elicitation.maths.names import name_key
from elicitation.maths.summaries import by_round, largest_turnout
from elicitation.models import Item, Round, Study, User
from elicitation.models.ids import Ids
from variables.actions.definitions import add_variables
from variables.exchange.upgrading import link_numbered_states, numbered
from variables.files.definitions import (
    StartingVariable,
    read_starting_variables,
    usual_care_key,
    variables_table,
    write_variables,
)
from variables.files.rankings import (
    CANDIDATES,
    OUTSIDE,
    RANKINGS,
    asked_table,
    listed_variables,
    read_rankings,
    vote_columns,
)
from variables.handover import OnVariables
from variables.maths.checks import problems
from variables.maths.consensus import Abstention, Placement, verdicts_among
from variables.maths.definitions import Category, Definition
from variables.models import Rewording, Variable
from variables.queries.answers import is_order, is_suggestion, order_key
from variables.queries.grounds import grounds_by_name
from variables.queries.outcome import chosen_variables, names_by_key
from variables.queries.results import STAGE, Standing, summarised_rounds, team_decisions
from variables.queries.tally import ranking_round
from variables.stored import (
    Position,
    VariablePayload,
    VariablesContext,
    VariablesOutcome,
    VariablesSnapshot,
)
from variables.wording import lists_of

KeyPart = Annotated[str, Meta(pattern=r"^[^\W_]+\Z")]


def typed_variables(folder: StudyFolder) -> Store | None:
    if not (folder.has("variables") or folder.has("rankings")):
        return None
    placements = read_rankings(folder, listed_variables(folder)) if folder.has("rankings") else []
    if folder.has("variables"):
        variables = read_starting_variables(variables_table(folder))
    else:
        names = sorted({placed.variable for placed in placements})
        variables = tuple(StartingVariable(Definition(n, Category.RISK), None) for n in names)

    def store(study: Study, by: User) -> None:
        add_variables(study=study, variables=variables, by=by)
        _store_rankings(study, by_round(placements), TypedPanel(read_groups(folder)))

    return store


def _store_rankings(
    study: Study, rounds: Sequence[Sequence[Placement | Abstention]], typed: TypedPanel
) -> None:
    rows = {row.name: row for row in study.variables.order_by("pk")}
    keys = {each.code: each.key for each in study.category_list}
    for placements in rounds:
        answers: dict[str, dict[str, Any]] = defaultdict(dict)
        for placed in sorted(placements, key=lambda placed: getattr(placed, "position", 0)):
            own, key = answers[placed.panellist], rows[placed.variable].key
            if isinstance(placed, Abstention):
                own[key] = None
                continue
            own[key] = keys[placed.category]
            own.setdefault(order_key(own[key]), []).append(key)
        # A table has no row for leaving out, so only what somebody placed is known to be asked.
        named = {placed.variable for placed in placements}
        items = [
            Item(key=v.key, label=name, payload=VariablePayload(v.question, v.unit, None).as_json())
            for name, v in rows.items()
            if name in named
        ]
        items += (
            Item(key=order_key(each), label=str(w.title)) for each, w in lists_of(study).items()
        )
        typed_round(
            study,
            STAGE,
            items=items,
            context=VariablesContext(takes_suggestions=False, fixed_by_merge=[]).as_json(),
            people=typed.people(answers),
            panel_size=largest_turnout(rounds),
        )


def stage_tables(study: Study) -> dict[str, str]:
    names, chosen = names_by_key(study), chosen_variables(study)
    if not names:
        return {}
    categories = study.category_list
    codes = {each.key: each.code for each in categories}
    verdicts = dict(zip(verdicts_among([*codes]), verdicts_among([*codes.values()]), strict=True))
    tallies = {round_: ranking_round(round_) for round_ in summarised_rounds(study)}
    decisions = team_decisions(study.variables.in_bulk(), list(tallies.values()))
    decided = dict.fromkeys(decisions.accepted, "accepted") | dict.fromkeys(
        decisions.declined, "declined"
    )
    forward = (
        {chosen.rows[d.name].key: d.category_code for d in chosen.definitions} if chosen else {}
    )
    candidates = (
        [name, forward.get(key), decided.get(key), names.get(decisions.merges.get(key, ""))]
        for key, name in names.items()
    )
    listed = study.variables.filter(standing=Standing.LISTED).order_by("pk")
    files = CANDIDATES.write(candidates) | (
        write_variables(chosen.definitions, grounds=grounds_by_name(study))
        if chosen
        else write_variables(
            (v.definition(Category.RISK) for v in listed),
            (codes.get(v.guess, "") for v in listed),
            grounds_by_name(study),
        )
    )
    rankings: list[list[Any]] = []
    asked: list[list[Any]] = []
    for round_, tally in tallies.items():
        people: dict[str, list[tuple[Any, ...]]] = defaultdict(list)
        for placed in tally.placements:
            if placed.variable in names:
                row = (names[placed.variable], codes[placed.category], placed.position)
                people[placed.panellist].append(row)
        for each in tally.abstentions:
            if each.variable in names:
                people[each.panellist].append((names[each.variable], OUTSIDE, None))
        groups = {str(each.pseudonym): each.group for each in settled_people(round_)}
        rankings += labelled(round_, ((groups[who], rows) for who, rows in people.items()))
        votes, blank = tally.votes or {}, [None] * len(vote_columns(categories))
        asked += (
            [
                round_.number,
                names[key],
                *votes.get(key, blank),
                verdicts.get(tally.verdicts.get(key, "")),
            ]
            for key in names
            if key in tally.asked
        )
    if tallies:
        files |= RANKINGS.write(rankings) | asked_table(categories).write(asked)
    return files


def _variable(record: Record, ids: Ids) -> None:
    check_shape(record, kind=str, states=list[str], phrases=list[str], cut_points=list[float])
    record.setdefault("counted", None)
    record.setdefault("rationale", "")
    record.setdefault("references", "")
    record.setdefault("position", [])  # An export from 0.1.0 lacks it.
    check_shape(record, position=Position if record["position"] else list[int])
    if "states_version" in record:
        record.update(states_aliases=numbered(record), meanings={}, normal_confirmed=True)
    check_shape(
        record,
        states_aliases=dict[str, Annotated[list[KeyPart], Meta(max_length=100)]],
        meanings=dict[str, Annotated[int, Meta(gt=0, lt=2**31)]],
    )


class VariablesTransfer(OnVariables):
    stage, typed_tables = STAGE, ("variables", "rankings")
    stored = (VariablesContext, VariablePayload, VariablesSnapshot)
    rows = (
        Rows(
            Variable,
            "name question unit kind states normal phrases cut_points model serious guess standing "
            "merged_into normal_confirmed meaning_version meanings states_aliases position counted "
            "rationale references",
            translate=_variable,
            template="",
            in_template=Q(standing__in=[Standing.LISTED, Standing.COMPARATOR]),
        ),
        Rows(Rewording, "variable before after changed_meaning at", study="variable__study"),
    )

    def own_words(self, study: Study) -> dict[str, str]:
        chosen = chosen_variables(study)
        return usual_care_key(chosen.definitions if chosen else ())

    def translate_outcome(self, data: Record, ids: Ids) -> None:
        data |= VariablesOutcome.remap(data, ids)

    def key(self, key: str, ids: Ids) -> str:
        return key if is_order(key) or is_suggestion(key) else ids.key(Variable, key)

    def value(self, key: str, value: Any, ids: Ids) -> Any:
        if is_order(key):
            return [self.key(each, ids) for each in convert(value, list[str])]
        return convert(value, dict[str, str]) if is_suggestion(key) else value

    def settle(self, round_: Round, people: list[AnswerSet]) -> list[AnswerSet]:
        """Removes what could identify someone: their shuffled order, and their device's keys."""
        lists: dict[str, dict[str, list[str]]] = {str(person.pseudonym): {} for person in people}
        tally = ranking_round(round_)
        for placed in tally.placements:
            lists[placed.panellist].setdefault(placed.category, []).append(placed.variable)
        suggested = VariablesSnapshot.of(round_).suggestions
        fixed = {item.key for item in round_.items.all() if VariablePayload.of(item).fixed}
        telling = fixed | {each.variable for each in tally.abstentions}
        for person in people:
            if said := person.by_ballot.get(OWN_PAGE):
                # "Outside my expertise" is private. It stays only where it alters a figure.
                said = {key: v for key, v in said.items() if v is not None or key in telling}
                person.by_ballot[OWN_PAGE] = _in_order(
                    said, lists[str(person.pseudonym)], suggested
                )
        return people

    def imported(self, study: Study) -> None:
        rows = list(study.variables.all())
        faults = [f"{v.name}: {p}" for v in rows for p in problems(v.definition(Category.RISK))]
        if len({name_key(row.name) for row in rows}) < len(rows):
            faults.append("Two variables have one name.")
        if faults:
            raise InputError(*faults)
        link_numbered_states(rows, study.rounds.filter(stage="probabilities").order_by("number"))

    def tables(self, study: Study) -> dict[str, str]:
        return stage_tables(study)

    def read(self, folder: StudyFolder) -> list[Callable[[], Store | None]]:
        return [lambda: typed_variables(folder)]


def _in_order(said: Record, lists: dict[str, list[str]], suggested: dict[str, str]) -> Record:
    """One person's answers, with every list confirmed and each suggestion cut to its name."""
    result = {key: v for key, v in said.items() if not (is_order(key) or is_suggestion(key))}
    names = {variable: name for name, variable in suggested.items()}
    spare = [
        (name_key(value["name"]), value["category"])
        for key, value in said.items()
        if is_suggestion(key) and value
    ]
    for category, variables in sorted(lists.items()):
        result[order_key(category)] = keys = []
        for key in variables:
            if (suggestion := (names.get(key, ""), category)) in spare:
                spare.remove(suggestion)
                key = f"new:{len(spare)}"
                result[key] = {
                    "name": suggestion[0],
                    "question": "",
                    "unit": "",
                    "category": category,
                }
            keys.append(key)
    return result
