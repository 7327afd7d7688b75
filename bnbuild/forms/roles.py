"""The form for each variable's role and normal state, and whether it is serious."""

from dataclasses import replace
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from bnbuild.actions.roles import suggested_nodes
from bnbuild.maths.inference import Engine, query
from bnbuild.maths.network import Node
from bnbuild.models import NetworkVersion
from bnbuild.wording import percent_text
from variables.maths.definitions import Category

# In the order of the page: the few that matter most come first.
ROLES = {
    Category.JUDGEMENT.value: gettext_lazy("Judgement factor"),
    Category.TREATMENT.value: gettext_lazy("Treatment"),
    Category.RISK.value: gettext_lazy("Risk factor"),
    Category.SIGN.value: gettext_lazy("Sign or symptom"),
}


class RolesForm(forms.Form):
    def __init__(self, version: NetworkVersion, data: QueryDict | None) -> None:
        super().__init__(data)
        self.suggested = suggested_nodes(version)
        shares = query(Engine(version.network), {})
        for place, node in enumerate(self.suggested):
            states = [f"{s} ({percent_text(100 * shares[node.name][s])}%)" for s in node.states]
            fields = {
                "category": forms.ChoiceField(
                    label=_("Role of %(name)s"), choices=[*ROLES.items()], initial=node.category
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

    def groups(self) -> list[tuple[str, list[dict[str, Any]]]]:
        """The rows under each role that they opened with, by name."""
        by_name = sorted(enumerate(self.suggested), key=lambda pair: pair[1].name.casefold())
        groups: dict[str, list[dict[str, Any]]] = {role: [] for role in ROLES}
        for place, node in by_name:
            fields = {kind: self[f"{kind}_{place}"] for kind in ("category", "normal", "serious")}
            groups.get(node.category, groups[Category.SIGN]).append({"name": node.name, **fields})
        return [(str(ROLES[role]), rows) for role, rows in groups.items() if rows]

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
