"""Each variable's source in the REST API."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from bnbuild.actions import sources as actions
from bnbuild.handover import NETWORK
from bnbuild.queries.sources import sources_for
from elicitation.api.operations import STUDY, operation, route
from elicitation.errors import InputError
from elicitation.models import Study
from elicitation.people.permissions import Can
from structure.handover import chosen_structure

# The field that each choice cannot do without.
NEEDS = {"version": "version", "pasted": "text", "patients": "dataset"}


class SourceSerializer(serializers.Serializer):
    variable = serializers.CharField()
    kind = serializers.CharField(help_text="panel, version, pasted, rule or patients.")
    words = serializers.CharField()
    fits = serializers.BooleanField(help_text="False once its causes or states have changed.")


class SourceChoiceSerializer(serializers.Serializer):
    variable = serializers.CharField()
    use = serializers.ChoiceField(["panel", "afresh", "any", "all", *NEEDS])
    version = serializers.IntegerField(required=False, min_value=1, max_value=10**6)
    text = serializers.CharField(required=False, help_text="A column for each cause and state.")
    citation = serializers.CharField(default="", max_length=500)
    dataset = serializers.CharField(required=False, help_text="Its name.")


class KeepSerializer(serializers.Serializer):
    reopen = serializers.ListField(child=serializers.CharField(), default=list)


@operation(Can.VIEW, gives=SourceSerializer(many=True))
def list_sources(request: Request, study: Study) -> list[dict[str, Any]]:
    """Those of the next build."""
    return _listed(study)


@operation(Can.EDIT, takes=SourceChoiceSerializer, gives=SourceSerializer(many=True))
def choose_source(
    request: Request, study: Study, variable: str, use: str, **given: Any
) -> list[dict[str, Any]]:
    if use in NEEDS and NEEDS[use] not in given:
        raise InputError(f"“{use}” needs “{NEEDS[use]}”.")
    common: dict[str, Any] = {"name": variable, "by": request.user}
    if use == "version":
        version = get_object_or_404(study.networks, number=given["version"])
        actions.keep_table(version=version, **common)
    elif use == "pasted":
        actions.paste_table(study=study, text=given["text"], citation=given["citation"], **common)
    elif use == "patients":
        datasets = {each.name: each for each in actions.datasets_of(study)}
        if given["dataset"] not in datasets:
            raise InputError(f"There is no dataset called “{given['dataset']}”.")
        actions.count_patients(study=study, dataset=datasets[given["dataset"]], **common)
    elif use in ("any", "all"):
        actions.use_rule(study=study, needs_all=use == "all", **common)
    else:
        actions.ask_panel(study=study, afresh=use == "afresh", **common)
    return _listed(study)


@operation(Can.EDIT, takes=KeepSerializer, gives=SourceSerializer(many=True))
def keep_version(
    request: Request, study: Study, number: int, reopen: list[str]
) -> list[dict[str, Any]]:
    """Keeps each of its tables that still fits, but for those that the panel is asked afresh."""
    version = get_object_or_404(study.networks, number=number)
    actions.keep_version(version=version, reopened=reopen, by=request.user)
    return _listed(study)


def _listed(study: Study) -> list[dict[str, Any]]:
    if (chosen := chosen_structure(study)) is None:
        return []
    own = sources_for(study, chosen)
    return [
        {
            "variable": name,
            "kind": own.chosen[name].kind if name in own.chosen else "panel",
            "words": own.in_words(name),
            "fits": name not in own.lapsed,
        }
        for name in sorted(chosen.rows)
    ]


urlpatterns = [
    route(STUDY + "sources/", "sources", get=list_sources, post=choose_source),
    route(NETWORK + "keep/", "keep_version", post=keep_version),
]
