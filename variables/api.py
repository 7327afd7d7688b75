"""Stage 1 in the REST API."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from elicitation.api.operations import STUDY, UploadSerializer, operation, route
from elicitation.models import Round, Study
from elicitation.people.permissions import Can
from elicitation.rounds.actions.setting_aside import RewordingSerializer
from variables.actions import decisions, definitions
from variables.files.definitions import StartingVariable
from variables.maths.checks import MAX_VARIABLES
from variables.maths.definitions import Category, Definition, Kind
from variables.models import Variable
from variables.queries.answers import LEAVE_OUT
from variables.queries.results import results_of

CATEGORIES = [category.value for category in Category]
VARIABLE = STUDY + "variables/<int:variable_id>/"
DEFINED = ["name", "question", "unit", "kind", "states", "normal", "phrases", "cut_points"]


class DefinitionSerializer(serializers.ModelSerializer):
    kind = serializers.ChoiceField([kind.value for kind in Kind], required=False)
    states = serializers.ListField(child=serializers.CharField(), required=False)
    phrases = serializers.ListField(child=serializers.CharField(), required=False)
    counted = serializers.IntegerField(
        required=False, allow_null=True, help_text="Of two states, the place of the one asked for."
    )
    cut_points = serializers.ListField(child=serializers.FloatField(), required=False)

    class Meta:
        model = Variable
        fields = [*DEFINED, "model", "serious", "counted"]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        lists = {name: tuple(value) for name, value in attrs.items() if isinstance(value, list)}
        return attrs | lists | ({"kind": Kind(attrs["kind"])} if "kind" in attrs else {})


class VariableSerializer(DefinitionSerializer):
    guess = serializers.ChoiceField(CATEGORIES, allow_blank=True, default="")

    class Meta(DefinitionSerializer.Meta):
        fields = ["id", *DefinitionSerializer.Meta.fields, "guess", "standing"]
        read_only_fields = ["standing"]


class NewVariablesSerializer(serializers.Serializer):
    variables = VariableSerializer(many=True, min_length=1, max_length=MAX_VARIABLES)


class VariableChangeSerializer(RewordingSerializer, DefinitionSerializer):
    changes_meaning = serializers.BooleanField(default=False)
    restores_meaning = serializers.BooleanField(
        default=False, help_text="Goes back to the meaning before this one, and its answers."
    )

    class Meta(DefinitionSerializer.Meta):
        fields = [
            *DefinitionSerializer.Meta.fields,
            *("changes_meaning", "restores_meaning", "reworded", "set_aside"),
        ]
        extra_kwargs = {"name": {"required": False}}


class VariableDecisionSerializer(serializers.Serializer):
    decision = serializers.ChoiceField([*CATEGORIES, LEAVE_OUT], allow_blank=True)
    reason = serializers.CharField(max_length=1000)


@operation(Can.VIEW, gives=VariableSerializer(many=True))
def list_variables(request: Request, study: Study) -> list[Variable]:
    """By name, since the order of the panel's suggestions could say who made them."""
    return sorted(study.variables.all(), key=lambda row: row.name.casefold())


@operation(Can.EDIT, takes=NewVariablesSerializer, gives=VariableSerializer(many=True), status=201)
def add_variables(request: Request, study: Study, variables: list[dict[str, Any]]) -> Any:
    starting = []
    for fields in variables:
        guess = Category(typed) if (typed := fields.pop("guess")) else None
        definition = Definition(category=guess or Category.RISK, **fields)
        starting.append(
            definitions.with_normal(StartingVariable(definition, guess, "normal" in fields))
        )
    return definitions.add_variables(study=study, variables=starting, by=request.user)


@operation(Can.EDIT, takes=UploadSerializer, gives=VariableSerializer(many=True), status=201)
def upload_variables(request: Request, study: Study, file: tuple[str, bytes]) -> Any:
    """A CSV file or a workbook, with the columns of a study folder's variables."""
    return definitions.upload_variables(study=study, source=file, by=request.user)


@operation(Can.EDIT, takes=VariableChangeSerializer, gives=VariableSerializer())
def change_variable(request: Request, study: Study, variable_id: int, **changes: Any) -> Variable:
    variable = get_object_or_404(study.variables, pk=variable_id)
    definitions.change_once_agreed(variable=variable, by=request.user, **changes)
    return variable


@operation(Can.EDIT)
def remove_variable(request: Request, study: Study, variable_id: int) -> None:
    variable = get_object_or_404(study.variables, pk=variable_id)
    definitions.remove_variable(variable=variable, by=request.user)


@operation(Can.EDIT, takes=VariableDecisionSerializer)
def overrule_variable(request: Request, study: Study, variable_id: int, **choice: str) -> None:
    """A blank decision goes back to the computed result."""
    variable = get_object_or_404(study.variables, pk=variable_id)
    decisions.overrule_variable(variable=variable, by=request.user, **choice)


@operation(Can.EDIT)
def confirm_variables(request: Request, study: Study) -> None:
    decisions.confirm_variables(study=study, by=request.user)


def round_results(round_: Round) -> dict[str, Any]:
    rows = [
        {"variable": result.variable.name, "status": result.status, "figures": result.figures}
        for result in results_of(round_.study, up_to=round_)
        if result.status
    ]
    return {"variables": rows}


urlpatterns = [
    route(STUDY + "variables/", "variables", get=list_variables, post=add_variables),
    route(STUDY + "variables/upload/", "upload_variables", post=upload_variables),
    route(STUDY + "variables/confirm/", "confirm_variables", post=confirm_variables),
    route(VARIABLE, "variable", patch=change_variable, delete=remove_variable),
    route(VARIABLE + "overrule/", "overrule_variable", post=overrule_variable),
]
