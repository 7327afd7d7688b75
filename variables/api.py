"""Stage 1 in the REST API."""

from dataclasses import replace
from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from elicitation.api.operations import STUDY, UploadSerializer, operation, route
from elicitation.maths.categories import PROTOCOL, Categories, Role, StudyCategory, typed_categories
from elicitation.models import Round, Study
from elicitation.people.permissions import Can
from elicitation.rounds.actions.setting_aside import RewordingSerializer
from variables.actions import decisions, definitions
from variables.actions.categories import change_categories
from variables.files.definitions import starting_variable
from variables.maths.checks import MAX_VARIABLES
from variables.maths.definitions import Category, Definition, Kind
from variables.maths.grounds import Grounds
from variables.models import Variable
from variables.queries.answers import LEAVE_OUT
from variables.queries.results import VariableResult, results_of

CODE = "One of the study's categories, by its code."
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
        fields = [*DEFINED, "model", "serious", "counted", *Grounds._fields]

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        lists = {name: tuple(value) for name, value in attrs.items() if isinstance(value, list)}
        return attrs | lists | ({"kind": Kind(attrs["kind"])} if "kind" in attrs else {})


class VariableSerializer(DefinitionSerializer):
    guess = serializers.CharField(allow_blank=True, default="", help_text=CODE)

    class Meta(DefinitionSerializer.Meta):
        fields = ["id", *DefinitionSerializer.Meta.fields, "guess", "standing"]
        read_only_fields = ["standing"]

    def to_representation(self, instance: Variable) -> dict[str, Any]:
        codes = {each.key: each.code for each in instance.study.category_list}
        return super().to_representation(instance) | {"guess": codes.get(instance.guess, "")}


class CategorySerializer(serializers.Serializer):
    code = serializers.CharField(read_only=True, help_text="What files and the API call it.")
    name = serializers.CharField()
    role = serializers.ChoiceField([role.value for role in Role])
    definition = serializers.CharField(allow_blank=True, default="")
    example = serializers.CharField(allow_blank=True, default="")


class CategoriesSerializer(serializers.Serializer):
    categories = CategorySerializer(many=True, help_text="In order. None means the protocol's.")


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
    decision = serializers.CharField(allow_blank=True, help_text=f"{CODE} Or “{LEAVE_OUT}”.")
    reason = serializers.CharField(max_length=1000)


@operation(Can.VIEW, gives=CategorySerializer(many=True))
def list_categories(request: Request, study: Study) -> Categories:
    return list(study.category_list)


@operation(Can.EDIT, takes=CategoriesSerializer, gives=CategorySerializer(many=True))
def replace_categories(request: Request, study: Study, categories: list[dict[str, str]]) -> Any:
    """Until stage 1 has begun. A category that keeps its name keeps the guesses at it."""
    keys = {each.name: each.key for each in study.category_list}
    typed = [
        each if each in PROTOCOL else replace(each, key=keys.get(each.name, ""))
        for each in typed_categories(categories)
    ]
    change_categories(study=study, categories=typed, by=request.user)
    return list(study.category_list)


def _category(study: Study, field: str, code: str) -> StudyCategory:
    by_code = {each.code: each for each in study.category_list}
    if code not in by_code:
        problem = f"It must be one of {', '.join(by_code)}, not “{code}”."
        raise serializers.ValidationError({field: [problem]})
    return by_code[code]


@operation(Can.VIEW, gives=VariableSerializer(many=True))
def list_variables(request: Request, study: Study) -> list[Variable]:
    """By name, since the order of the panel's suggestions could say who made them."""
    return sorted(study.variables.all(), key=lambda row: row.name.casefold())


@operation(Can.EDIT, takes=NewVariablesSerializer, gives=VariableSerializer(many=True), status=201)
def add_variables(request: Request, study: Study, variables: list[dict[str, Any]]) -> Any:
    starting = []
    for fields in variables:
        guess = _category(study, "guess", typed) if (typed := fields.pop("guess")) else None
        grounds = Grounds(*(fields.pop(name, "") for name in Grounds._fields))
        definition = Definition(category=Category.RISK, **fields)
        new = definitions.with_normal(starting_variable(definition, guess, "normal" in fields))
        starting.append(replace(new, grounds=grounds))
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
    if choice["decision"] not in (LEAVE_OUT, ""):
        choice["decision"] = _category(study, "decision", choice["decision"]).key
    decisions.overrule_variable(variable=variable, by=request.user, **choice)


@operation(Can.EDIT)
def confirm_variables(request: Request, study: Study) -> None:
    decisions.confirm_variables(study=study, by=request.user)


def _figures(result: VariableResult) -> dict[str, Any]:
    figures = {name: value for name, value in vars(result.figures).items() if name != "lists"}
    return figures | {"category": result.code_of(result.figures.category)}


def round_results(round_: Round) -> dict[str, Any]:
    rows = [
        {"variable": result.variable.name, "status": result.status, "figures": _figures(result)}
        for result in results_of(round_.study, up_to=round_)
        if result.status
    ]
    return {"variables": rows}


urlpatterns = [
    route(STUDY + "categories/", "categories", get=list_categories, post=replace_categories),
    route(STUDY + "variables/", "variables", get=list_variables, post=add_variables),
    route(STUDY + "variables/upload/", "upload_variables", post=upload_variables),
    route(STUDY + "variables/confirm/", "confirm_variables", post=confirm_variables),
    route(VARIABLE, "variable", patch=change_variable, delete=remove_variable),
    route(VARIABLE + "overrule/", "overrule_variable", post=overrule_variable),
]
