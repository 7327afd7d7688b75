"""The team's forms for amendments, and for an imported network's roles."""

from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bnbuild.actions.amending import models_for
from bnbuild.actions.importing import suggested_nodes
from bnbuild.maths.fitting.known import Impossible
from bnbuild.maths.inference import Engine, query
from bnbuild.maths.network import Node
from bnbuild.models import NetworkVersion
from bnbuild.queries.amendments import Meaning, ModelChoice
from bnbuild.wording import percent_text
from elicitation.maths.categories import PROTOCOL, Role
from probabilities.maths.answers import Question
from structure.maths.graph import Structure
from variables.maths.definitions import ROLES, Category

LONGEST_NOTE = 1000
MEANS = {
    "": gettext_lazy("Let the answers choose"),
    "noisy-or": gettext_lazy("noisy-or: each cause acts on its own, and none protects"),
    "logistic": gettext_lazy("logistic: causes multiply the odds, up or down"),
    "ranked": gettext_lazy("ranked: each cause shifts the place on the scale"),
    "wmean": gettext_lazy("wmean: a weighted average of the causes"),
    "wmin": gettext_lazy("wmin: leans to the lowest cause"),
    "wmax": gettext_lazy("wmax: leans to the highest cause"),
    "mixminmax": gettext_lazy("mixminmax: between the lowest cause and the highest"),
    "table": gettext_lazy("table: no model, so every row needs an answer"),
}
# In the order of the page: the few that matter most come first.
ROLE_MEANINGS = {
    Role.TARGET: gettext_lazy("What the network works out."),
    Role.TREATMENT: gettext_lazy("What could be done. The network says how many would improve."),
    Role.BACKGROUND: gettext_lazy("What is known beforehand."),
    Role.FINDING: gettext_lazy("Effects that can be seen or measured."),
}


class AmendmentForm(forms.Form):
    def __init__(self, data: QueryDict | None, structure: Structure, name: str) -> None:
        is_sent = data is not None and data.get("form") == self.prefix
        super().__init__(data if is_sent else None)
        self.structure, self.variable = structure, structure[name]
        self.parents = [structure[parent] for parent in structure.parents(name)]
        self.fields.update(self.own_fields())

    def own_fields(self) -> dict[str, forms.Field]:
        raise NotImplementedError

    def meaning(self) -> Meaning:
        raise NotImplementedError

    def row_fields(self) -> dict[str, forms.Field]:
        return {
            f"given{place}": forms.ChoiceField(
                label=parent.name,
                choices=_choices(parent.states),
                initial=parent.states[parent.normal],
            )
            for place, parent in enumerate(self.parents)
        }

    def question(self) -> Question:
        given = ((p.name, self.cleaned_data[f"given{i}"]) for i, p in enumerate(self.parents))
        return Question(self.variable.name, tuple(given))


class ModelChoiceForm(AmendmentForm):
    prefix = "model"

    def own_fields(self) -> dict[str, forms.Field]:
        models = ["", *models_for(self.structure, self.variable.name)]
        field = forms.ChoiceField(
            label=_("Model"),
            choices=[(model or "any", MEANS[model]) for model in models],
            initial=self.variable.model or "any",
            widget=forms.RadioSelect,
        )
        return {"model": field}

    def meaning(self) -> Meaning:
        model = self.cleaned_data["model"]
        return ModelChoice(self.variable.name, "" if model == "any" else model)


class ImpossibleForm(AmendmentForm):
    prefix = "impossible"

    def own_fields(self) -> dict[str, forms.Field]:
        state = forms.ChoiceField(
            label=_("The state of “%(variable)s” that cannot happen")
            % {"variable": self.variable.name},
            choices=_choices(self.variable.states),
            widget=forms.RadioSelect,
        )
        return {**self.row_fields(), "state": state, "reason": note_field(_("Reason"))}

    def meaning(self) -> Meaning:
        return Impossible(self.question(), self.cleaned_data["state"], self.cleaned_data["reason"])


def _choices(states: tuple[str, ...]) -> list[tuple[str, Any]]:
    return [(state, state) for state in states]


def note_field(label: str) -> forms.Field:
    widget = forms.Textarea(attrs={"rows": 2})
    return forms.CharField(label=label, max_length=LONGEST_NOTE, widget=widget)


class RolesForm(forms.Form):
    def __init__(self, version: NetworkVersion, data: QueryDict | None) -> None:
        super().__init__(data)
        self.suggested = suggested_nodes(version)
        # Each role goes by the name of the study's first category that has it.
        named = {
            each.role: each.name for each in reversed((*version.study.category_list, *PROTOCOL))
        }
        self.role_names = {ROLES[role].value: named[role] for role in ROLE_MEANINGS}
        shares = query(Engine(version.network), {})
        for place, node in enumerate(self.suggested):
            states = [f"{s} ({percent_text(100 * shares[node.name][s])}%)" for s in node.states]
            fields = {
                "category": forms.ChoiceField(
                    label=_("Role of %(name)s"),
                    choices=[*self.role_names.items()],
                    initial=node.category,
                ),
                "normal": forms.TypedChoiceField(
                    label=_("Normal state of %(name)s"),
                    choices=list(enumerate(states)),
                    coerce=int,
                    initial=node.normal,
                ),
                "serious": forms.BooleanField(
                    label=_("%(name)s is serious"), required=False, initial=node.serious
                ),
            }
            for kind, field in fields.items():
                field.label = field.widget.attrs["aria-label"] = str(field.label) % vars(node)
                self.fields[f"{kind}_{place}"] = field

    def groups(self) -> list[dict[str, Any]]:
        """Each role with its variables, by name."""
        rows: dict[str, list[dict[str, Any]]] = {role: [] for role in self.role_names}
        for place, node in sorted(enumerate(self.suggested), key=lambda p: p[1].name.casefold()):
            fields = {kind: self[f"{kind}_{place}"] for kind in ("category", "normal", "serious")}
            states = dict(enumerate(node.states))
            state = states.get(
                getattr(self, "cleaned_data", {}).get(f"normal_{place}", node.normal)
            )
            group = rows.get(fields["category"].value(), rows[Category.SIGN])
            group.append({"name": node.name, "state": state, **fields})
        return [
            {"role": key, "name": self.role_names[key], "meaning": meaning, "rows": rows[key]}
            for key, meaning in zip(rows, ROLE_MEANINGS.values(), strict=True)
        ]

    def nodes(self) -> list[Node]:
        chosen = self.cleaned_data
        return [
            replace(
                node,
                category=chosen[f"category_{place}"],
                normal=chosen[f"normal_{place}"],
                serious=chosen[f"serious_{place}"]
                and chosen[f"category_{place}"] == Category.JUDGEMENT,
            )
            for place, node in enumerate(self.suggested)
        ]
