"""Saying which column is which variable, and then which values are which state."""

from difflib import get_close_matches
from itertools import islice

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from bnbuild.maths.network import Network, Node
from bnbuild.maths.states import find_state
from elicitation.files.tables import Source, stream_table
from validation.files.cases import MISSING
from validation.files.mapping import NOT_RECORDED, SCORE, MappingRow, span

SAMPLED, LISTED = 2000, 12
ALIKE = (("yes", "y", "true", "present", "1", "1.0"), ("no", "n", "false", "absent", "0", "0.0"))


def values_by_column(file: Source, network: Network) -> dict[str, list[str]]:
    _name, columns, rows = stream_table(file, optional=network.names)
    if len(set(columns) & set(network.names)) < 2:  # One match may be a patient's diagnosis.
        _name, columns, rows = stream_table(file)
    sample = list(islice(rows, SAMPLED))
    return {c: sorted({row.text(c) for row in sample} - {""}) for c in columns}


class ColumnsForm(forms.Form):
    def __init__(
        self, data: QueryDict | None, columns: list[str], network: Network, saved: list[MappingRow]
    ) -> None:
        super().__init__(data)
        choices = [("", _("Leave out")), (SCORE, _("Keep as an existing score"))]
        names = {name.lower(): name for name in network.names}
        before = {r.column: SCORE if r.state == SCORE else r.variable for r in saved}
        for place, column in enumerate(columns):
            close = get_close_matches(column.lower().strip("()"), names, 1, 0.8)
            guess = names[close[0]] if close else ""
            if guess in columns and guess != column:
                guess = ""
            self.fields[f"column{place}"] = forms.ChoiceField(
                label=column,
                required=False,
                choices=choices + [(name, name) for name in network.names],
                initial=before.get(column, "") if saved else guess,
            )

    def chosen(self) -> dict[str, str]:
        return {str(self.fields[key].label): use for key, use in self.cleaned_data.items() if use}

    def clean(self) -> None:
        variables = [use for use in self.chosen().values() if use != SCORE]
        if not variables:
            self.add_error(None, _("Choose a variable for at least one column."))
        for name in sorted({name for name in variables if variables.count(name) > 1}):
            self.add_error(None, _("Choose only one column for “%(name)s”.") % {"name": name})


class StatesForm(forms.Form):
    def __init__(
        self,
        data: QueryDict | None,
        chosen: dict[str, str],
        values: dict[str, list[str]],
        network: Network,
        saved: list[MappingRow],
    ) -> None:
        super().__init__(data)
        self._asked: dict[str, MappingRow] = {}
        self._plain = [
            MappingRow(column, column, "", SCORE) if use == SCORE else MappingRow(column, use)
            for column, use in chosen.items()
        ]
        self.groups = []
        for column, name, _value, use in self._plain:
            if use == SCORE:
                continue
            rules = [r for r in saved if (r.column, r.variable) == (column, name) and r.value]
            rules = rules or _suggested(column, network[name], values[column])
            keys = []
            for state in (*network[name].states, NOT_RECORDED):
                keys.append(key := f"state{len(self.fields)}")
                self._asked[key] = MappingRow(column, name, "", state)
                self.fields[key] = forms.CharField(
                    label=f"{name}: {_('not recorded') if state == NOT_RECORDED else state}",
                    required=False,
                    initial="; ".join(rule.value for rule in rules if rule.state == state),
                )
            self.groups.append((column, name, _summary(values[column]), [self[k] for k in keys]))

    def rules(self) -> list[MappingRow]:
        typed = [
            rule._replace(value=value.strip())
            for key, rule in self._asked.items()
            for value in self.cleaned_data[key].split(";")
            if value.strip()
        ]
        return [r for r in self._plain if r.column not in {t.column for t in typed}] + typed


def _suggested(column: str, node: Node, values: list[str]) -> list[MappingRow]:
    if all(span(state) for state in node.states):
        return [MappingRow(column, node.name, state, state) for state in node.states]
    rules = []
    for value in values:
        words = [value, *(word for group in ALIKE if value.lower() in group for word in group)]
        if found := [i for word in words if (i := find_state(node, word)) is not None]:
            rules.append(MappingRow(column, node.name, value, node.states[found[0]]))
    return rules


def _summary(values: list[str]) -> str:
    values = [value for value in values if value.lower() not in MISSING]
    numbers = [ends[0] for value in values if (ends := span(value))]
    if len(values) > LISTED and len(numbers) == len(values):
        return f"{min(numbers):g} – {max(numbers):g}"
    return "; ".join(values[:LISTED]) + ("…" if len(values) > LISTED else "")
