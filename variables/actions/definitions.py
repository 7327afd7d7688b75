"""Adding, changing and removing variables."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import asdict, replace
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from elicitation.audit import record
from elicitation.errors import InputError
from elicitation.files.tables import Source
from elicitation.maths.names import Names, name_key
from elicitation.models import Item, Study, User
from elicitation.models.round import State
from elicitation.rounds.actions.setting_aside import keeping_answers
from variables.files.definitions import StartingVariable, read_starting_variables, variables_table
from variables.maths.checks import MAX_VARIABLES, name_taken, problems
from variables.maths.definitions import Category, Definition, Kind, category_for, usual_care_among
from variables.maths.grounds import Grounds
from variables.maths.states import (
    counted_state,
    counting_yes,
    digest,
    only_renames_states,
    suggested_normal,
)
from variables.models import Rewording, Variable
from variables.queries.outcome import chosen_variables
from variables.queries.results import STAGE
from variables.stored import AskedStates, VariablesOutcome, VariablesSnapshot


@transaction.atomic
def add_variables(
    *, study: Study, variables: Sequence[StartingVariable], by: User, places: Iterable[str] = ()
) -> list[Variable]:
    """`places` says where each came from, for the messages."""
    study.lock()
    if study.rounds.workshops().filter(stage=STAGE, state=State.OPEN).exists():
        raise InputError(_("No variable can be added during the workshop. Add it afterwards."))
    taken = _names_taken(study)
    if len(taken) + len(variables) > MAX_VARIABLES:
        raise InputError(_("A study has %(most)s variables at most.") % {"most": MAX_VARIABLES})
    faults = []
    for place, new in zip(places or (v.definition.name for v in variables), variables, strict=True):
        faults += [
            f"{place}: {fault}" for fault in _faults(new.definition, taken) + new.grounds.problems
        ]
        taken.add(name_key(new.definition.name))
    if faults:
        raise InputError(*faults)
    record(study, by, f"Added {len(variables)} to the variables")
    return Variable.objects.bulk_create(
        Variable(
            study=study,
            guess=_guess(study, new),
            **_fields(counting_yes(new.definition)),
            **new.grounds._asdict(),
        )
        for new in variables
    )


@transaction.atomic
def upload_variables(
    *, study: Study, source: Source, by: User, asks_normal: bool = False
) -> list[Variable]:
    """A normal state that the file omits is suggested. With `asks_normal`, it must be confirmed."""
    read = read_starting_variables(
        variables_table(source, study.category_list), taken=_names_taken(study)
    )
    rows = add_variables(study=study, variables=[*map(with_normal, read)], by=by)
    if asks_normal:
        unnamed = [row.pk for row, new in zip(rows, read, strict=True) if not new.names_normal]
        study.variables.filter(pk__in=unnamed).update(normal_confirmed=False)
    return rows


def _guess(study: Study, new: StartingVariable) -> str:
    if new.category is None:
        return ""
    return category_for(study.category_list, new.definition.own_category or new.category).key


def with_normal(new: StartingVariable) -> StartingVariable:
    if new.names_normal:
        return new
    normal = suggested_normal(new.definition.states) or 0
    return replace(new, definition=replace(new.definition, normal=normal))


@transaction.atomic
def confirm_normal_states(*, study: Study, normals: Mapping[int, str], by: User) -> None:
    """`normals` gives a state by each variable's id."""
    study.lock()
    for row in study.variables.filter(pk__in=normals):
        normal = row.states.index(Names(row.states, "state")[normals[row.pk]])
        change_variable(variable=row, by=by, normal=normal)


@transaction.atomic
def change_variable(
    *,
    variable: Variable,
    by: User,
    changes_meaning: bool = False,
    restores_meaning: bool = False,
    reworded: bool = False,
    asks_normal: bool = False,
    **changes: Any,
) -> None:
    """`changes` are fields of `Definition`, other than its category, or of `Grounds`.

    `reworded` says that its new states are the old ones in other words.
    """
    study = variable.study
    study.lock()
    variable.refresh_from_db()
    grounds = Grounds(*(changes.pop(name, getattr(variable, name)) for name in Grounds._fields))
    chosen = chosen_variables(study)
    categories = {d.name: d.category for d in chosen.definitions} if chosen else {}
    before = variable.definition(categories.get(variable.name, Category.RISK))
    keeps_normal = reworded or "normal" in changes
    after = _following_states(before, replace(before, **changes), keeps_normal)
    if "counted" not in changes:
        after = replace(after, counted=_following_counted(before, after))
    if (before.states, before.counted) != (after.states, after.counted):
        after = counting_yes(after)
    faults = _faults(after, _names_taken(study) - {name_key(before.name)}) + grounds.problems
    if chosen and before.name == usual_care_among(chosen.definitions) != after.name:
        faults.append(_("Treatments are compared with usual care, so it keeps its name."))
    is_same_states = reworded or before.states == after.states
    if is_same_states and not (faults or changes_meaning or restores_meaning):
        faults += _turned_round(variable, before, after)
    if reworded and not renamed_states(variable, changes):
        faults.append(_("These cannot be the same states in new words."))
    if restores_meaning and (changes_meaning or variable.meaning_version == 1):
        faults.append(_("It can go back only to an earlier meaning, and not take a new one too."))
    if faults:
        raise InputError(*faults)
    wording, keys, meaning = _wording(variable), variable.states_keys, variable.meaning_version
    for field, value in (_fields(after) | grounds._asdict()).items():
        setattr(variable, field, value)
    if reworded:
        variable.states_aliases[variable.states_digest] = [key.split(".")[-1] for key in keys]
    if "normal" in changes:
        variable.normal_confirmed = True
    elif asks_normal and not reworded and before.states[before.normal] not in Names(after.states):
        variable.normal_confirmed = False
    _follow_meaning(variable, wording, _wording(variable), changes_meaning, restores_meaning)
    has_new_meaning = variable.meaning_version != meaning
    if after.question != before.question:
        Rewording.objects.create(
            variable=variable,
            before=before.question,
            after=after.question,
            changed_meaning=has_new_meaning,
            user=by,
        )
    what = "meaning" if has_new_meaning else "definition"
    record(study, by, f"Changed the {what} of {variable.name}")
    if reworded:
        record(study, by, f"Reworded “{'|'.join(before.states)}” as “{'|'.join(after.states)}”")


def change_once_agreed(*, variable: Variable, set_aside: bool, by: User, **changes: Any) -> None:
    """`change_variable`, which raises `NotAgreedError` before it sets anything aside."""
    is_decided = any(map(changes.get, ("changes_meaning", "restores_meaning", "reworded")))
    renames = [] if is_decided else renamed_states(variable, changes)
    with keeping_answers(variable.study, unless=set_aside, renames=renames):
        change_variable(variable=variable, by=by, **changes)


def renamed_states(variable: Variable, changes: Mapping[str, Any]) -> list[tuple[str, str]]:
    """Each old and new name, if the changes could be a rewording of its states.

    States that a round has asked about under another key have answers of their own.
    """
    before = variable.definition(Category.RISK)
    after = replace(
        before, **{k: changes[k] for k in ("kind", "states", "cut_points") if k in changes}
    )
    changed = copy(variable)
    changed.kind, changed.states = after.kind, list(after.states)
    asked = map(AskedStates.of, variable.study.rounds.only("study", "context"))
    others = set(changed.states_keys) - set(variable.states_keys)
    if not only_renames_states(before, after) or any(
        others.intersection(each.states_keys.values()) for each in asked
    ):
        return []
    return [pair for pair in zip(before.states, after.states, strict=True) if pair[0] != pair[1]]


@transaction.atomic
def remove_variable(*, variable: Variable, by: User) -> None:
    variable.study.lock()
    if is_used(variable):
        raise InputError(
            _("%(name)s: the study has used it, so it stays on record. Overrule it instead.")
            % {"name": variable.name}
        )
    record(variable.study, by, f"Removed {variable.name}")
    variable.delete()


def is_used(variable: Variable) -> bool:
    study, prefix = variable.study, f"{variable.pk}."
    snapshots = map(VariablesSnapshot.of, study.rounds.filter(stage=STAGE, snapshot__isnull=False))
    suggested = (key for each in snapshots for key in each.suggestions.values())
    outcomes = map(VariablesOutcome.of, study.outcomes.filter(stage=STAGE))
    items = Item.objects.filter(round__study=study, round__stage=STAGE)
    return (
        items.filter(key__startswith=prefix).exists()
        or variable.duplicates.exists()
        or any(key.startswith(prefix) for key in suggested)
        or any(each.id == variable.pk for outcome in outcomes for each in outcome.variables)
    )


def _following_states(before: Definition, after: Definition, keeps_normal: bool) -> Definition:
    """The normal state and the phrases go where their states go."""
    old, new = ([*map(name_key, each.states)] for each in (before, after))
    if before.phrases and after.phrases == before.phrases and sorted(old) == sorted(new):
        after = replace(after, phrases=tuple(before.phrases[old.index(state)] for state in new))
    if keeps_normal:
        return after
    if old[before.normal] in new:
        return replace(after, normal=new.index(old[before.normal]))
    in_place = before.normal if only_renames_states(before, after) else 0
    suggested = suggested_normal(after.states)
    return replace(after, normal=in_place if suggested is None else suggested)


def _following_counted(before: Definition, after: Definition) -> int | None:
    """The counted state goes where its state goes, and lapses with it."""
    if before.counted is None or len(after.states) != 2 or after.kind is not Kind.BINARY:
        return None
    state, new = name_key(before.states[before.counted]), [*map(name_key, after.states)]
    if state in new:
        return new.index(state)
    return before.counted if only_renames_states(before, after) else None


def _turned_round(variable: Variable, before: Definition, after: Definition) -> list[str]:
    """Answers about a treatment hold those who improve under the state that was counted."""
    if before.category is not Category.TREATMENT or before.counted == after.counted:
        return []
    asked = map(AskedStates.of, variable.study.rounds.only("study", "context"))
    if counted_state(before) == counted_state(after) or not any(
        set(variable.states_keys).intersection(each.states_keys.values()) for each in asked
    ):
        return []
    text = _(
        "The panel was asked with “%(state)s” as improving. To count the other state, "
        "say that this changes its meaning, which sets those answers aside."
    )
    return [text % {"state": before.states[counted_state(before)]}]


def _wording(variable: Variable) -> str:
    words = [variable.name, variable.question, variable.unit]
    if (
        variable.counted is not None
    ):  # So that going back to it restores its answers, and no others.
        words.append(str(variable.counted))
    return digest(*map(name_key, words), variable.states_digest)


def _follow_meaning(variable: Variable, was: str, now: str, is_new: bool, goes_back: bool) -> None:
    """Saves it with the meaning that the wording `now` has. Its duplicates share any change."""
    old = variable.meanings[was] = variable.meaning_version
    new = variable.meanings.get(now, old)
    if new == old and goes_back:
        new = variable.meanings.get(f"before {old}", max(old - 1, 1))
    elif new == old and is_new:
        new = variable.last_meaning + 1
        variable.meanings[f"before {new}"] = old
    variable.meanings[f"meaning {old}"] = old  # So that no later meaning takes its number.
    variable.meanings[now] = variable.meaning_version = new
    variable.save()
    for duplicate in variable.duplicates.all() if new != old else ():
        _follow_meaning(duplicate, f"{variable.pk}.{old}", variable.key, new > old, new < old)


def _names_taken(study: Study) -> set[str]:
    return set(map(name_key, study.variables.values_list("name", flat=True)))


def _faults(definition: Definition, taken: set[str]) -> list[str]:
    faults = problems(definition)
    if name_key(definition.name) in taken:
        faults.append(name_taken(definition.name))
    return faults


def _fields(definition: Definition) -> dict[str, Any]:
    fields = asdict(definition)
    del fields["category"], fields["is_usual_care"], fields["own_category"]
    return fields | {name: list(fields[name]) for name in ("states", "cut_points", "phrases")}
