"""The form for a decision rule: a few numbers for each state of each judgement factor."""

from itertools import zip_longest
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from bnbuild.handover import NetworkVersion
from bnbuild.maths.inference import Engine, query
from bnbuild.maths.network import Network
from elicitation.errors import InputError
from elicitation.forms import MergesEdits
from elicitation.maths.categories import Role
from elicitation.maths.vocabulary import Vocabulary
from validation.decisions.actions import numbers_of
from validation.maths.decision import DEFAULT_ACTION, DecisionPolicy, Flag, Score
from validation.maths.targets import targets_of
from variables.maths.definitions import Category

MOST_ACTIONS = 5
LONGEST_FLAG_ACTION = 120
SCALES = {"values": 1, "thresholds": 100, "prevalences": 100}


class RuleForm(MergesEdits, forms.Form):
    default_action = DEFAULT_ACTION

    def __init__(
        self, data: QueryDict | None, version: NetworkVersion, rule: DecisionPolicy
    ) -> None:
        super().__init__(data)
        self.network = network = version.network
        self.keys = version.variable_keys
        self.conditions = _conditions(network, rule)
        self.places: dict[str, tuple[str, str, str]] = {}
        self.fields["variable"] = forms.ChoiceField(
            label=_("%s to score") % Vocabulary.of(version.study).title(Role.TARGET),
            choices=[("", _("No decision score")), *((name, name) for name in self.conditions)],
            required=False,
            initial=rule.score.variable if rule.score else "",
        )
        for kind, numbers in numbers_of(rule).items():
            for name, states in self.conditions.items():
                for state in network[name].states if kind == "values" else states:
                    self._add_number(kind, name, state, numbers.get((name, state)))
        worded = {flag.place: flag.action for flag in rule.flags}
        for name, states in self.conditions.items():
            for state in states:
                self._add_flag_action(name, state, worded.get((name, state), ""))
        actions, cutoffs = (rule.score.actions, rule.score.cutoffs) if rule.score else ((), ())
        for row, action, cutoff in zip_longest(range(MOST_ACTIONS), actions, (None, *cutoffs)):
            label = _("Action %(number)s") % {"number": row + 1}
            self.fields[f"action{row}"] = forms.CharField(
                label=label, max_length=60, required=False, initial=action
            )
            if row:
                label = _("Cut-off for action %(number)s") % {"number": row + 1}
                self.fields[f"cutoff{row}"] = _number_field(label, cutoff, -1e6, 1e6)

    def _name(self, kind: str, variable: str, state: str) -> str:
        return f"{kind}-{self.keys[variable]}-{self.network[variable].states.index(state)}"

    def _add_number(self, kind: str, variable: str, state: str, number: float | None) -> None:
        what = {"values": _("value"), "thresholds": _("flag"), "prevalences": _("prevalence")}
        limits = (-1e6, 1e6) if kind == "values" else (0, 100)
        shown = None if number is None else number * SCALES[kind]
        name = self._name(kind, variable, state)
        self.fields[name] = _number_field(f"{variable}, {state}: {what[kind]}", shown, *limits)
        self.places[name] = kind, variable, state

    def _add_flag_action(self, variable: str, state: str, action: str) -> None:
        label = f"{variable}, {state}: " + _("action when flagged")
        self.fields[self._name("flag_actions", variable, state)] = forms.CharField(
            label=label,
            max_length=LONGEST_FLAG_ACTION,
            required=False,
            initial=action,
            widget=forms.TextInput({"aria-label": label}),
        )

    def value_groups(self) -> list[tuple[str, list[tuple[str, forms.BoundField]]]]:
        return [
            (node.name, [(s, self[self._name("values", node.name, s)]) for s in node.states])
            for node in (self.network[name] for name in self.conditions)
        ]

    def action_rows(self) -> list[tuple[forms.BoundField, forms.BoundField | None]]:
        return [
            (self[f"action{row}"], self[f"cutoff{row}"] if row else None)
            for row in range(MOST_ACTIONS)
        ]

    def condition_rows(self) -> list[dict[str, Any]]:
        usual = query(Engine(self.network), {}, list(self.conditions))
        return [
            {
                "variable": name,
                "state": state,
                "usual": 100 * usual[name][state],
                "flag": self[self._name("thresholds", name, state)],
                "action": self[self._name("flag_actions", name, state)],
                "local": self[self._name("prevalences", name, state)],
            }
            for name, states in self.conditions.items()
            for state in states
        ]

    def rule(self) -> DecisionPolicy:
        return DecisionPolicy(self._score(), self._flags(), self._numbers("prevalences"))

    def _flags(self) -> tuple[Flag, ...]:
        limits = self._numbers("thresholds")
        actions = {
            (name, state): self.cleaned_data[self._name("flag_actions", name, state)]
            for name, states in self.conditions.items()
            for state in states
        }
        problem = _("%(place)s: give the flag a threshold, or empty its action.")
        if unused := [place for place in actions if actions[place] and place not in limits]:
            raise InputError(*(problem % {"place": ", ".join(place)} for place in unused))
        return tuple(Flag(*place, limit, actions[place]) for place, limit in limits.items())

    def _numbers(self, wanted: str) -> dict[tuple[str, str], float]:
        return {
            (variable, state): self.cleaned_data[name] / SCALES[kind]
            for name, (kind, variable, state) in self.places.items()
            if kind == wanted and self.cleaned_data[name] is not None
        }

    def _score(self) -> Score | None:
        typed = self.cleaned_data
        rows = [(typed[f"action{row}"], typed.get(f"cutoff{row}")) for row in range(MOST_ACTIONS)]
        if not (variable := typed["variable"]):
            return None
        values = {s: v for (name, s), v in self._numbers("values").items() if name == variable}
        problems = [
            _("Values: give “%(state)s” a value.") % {"state": state}
            for state in self.network[variable].states
            if state not in values
        ]
        problems += [
            _("Action %(number)s: give both its name and its cut-off.") % {"number": number}
            for number, (action, cutoff) in enumerate(rows[1:], 2)
            if bool(action) != (cutoff is not None)
        ]
        if problems:
            raise InputError(*problems)
        actions = tuple(action for action, _cutoff in rows if action)
        return Score(variable, values, actions, tuple(c for _action, c in rows if c is not None))


def _conditions(network: Network, rule: DecisionPolicy) -> dict[str, list[str]]:
    """By variable, the states that can have a flag or a local prevalence.

    Any that has one already is included, so that a change of roles hides no setting in force.
    """
    judged = [t for t in targets_of(network) if t.category == Category.JUDGEMENT]
    places = {flag.place for flag in rule.flags} | {*rule.prevalences}
    # A lone factor's states are competing diagnoses, and even the commonest can be serious.
    places |= {(t.name, s) for t in judged for s in (t.states if len(judged) == 1 else t.present)}
    names = sorted({*rule.variables, *(name for name, _state in places)}, key=str.casefold)
    return {name: [s for s in network[name].states if (name, s) in places] for name in names}


def _number_field(label: str, initial: float | None, low: float, high: float) -> forms.FloatField:
    shown = None if initial is None else f"{initial:.10g}"
    field = forms.FloatField(
        label=label, required=False, initial=shown, min_value=low, max_value=high
    )
    field.widget.attrs["aria-label"] = label
    return field
