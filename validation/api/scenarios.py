"""Scenarios, and how the network did on them."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from elicitation.api.operations import STUDY, operation, route
from elicitation.models import Round, Study
from elicitation.people.permissions import Can
from elicitation.rounds.actions.setting_aside import RewordingSerializer
from validation.maths.comparison import overall
from validation.models import Scenario
from validation.scenarios import actions
from validation.scenarios.queries.findings import resolve
from validation.scenarios.queries.snapshot import comparisons_in
from validation.stored import ValidationContext


class ScenarioSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    title = serializers.CharField()
    vignette = serializers.CharField()
    findings = serializers.DictField(child=serializers.CharField(), help_text="State by variable.")
    problems = serializers.ListField(child=serializers.CharField(), read_only=True)


class ScenarioChangeSerializer(RewordingSerializer, ScenarioSerializer):
    pass


def _described(study: Study, scenarios: Any) -> list[dict[str, Any]]:
    version = actions.network_to_validate(study)
    return [
        {"id": row.pk, "title": row.title, "vignette": row.vignette}
        | dict(zip(("findings", "problems"), resolve(row, version), strict=True))
        for row in scenarios
    ]


@operation(Can.VIEW, gives=ScenarioSerializer(many=True))
def list_scenarios(request: Request, study: Study) -> Any:
    """Findings are in the current network's words. `problems` names those it no longer has."""
    return _described(study, study.scenarios.all())


@operation(Can.EDIT, takes=ScenarioSerializer, gives=ScenarioSerializer(), status=201)
def add_scenario(request: Request, study: Study, **fields: Any) -> Any:
    return _described(study, [actions.add_scenario(study=study, by=request.user, **fields)])[0]


@operation(Can.EDIT, takes=ScenarioChangeSerializer, gives=ScenarioSerializer())
def change_scenario(request: Request, study: Study, scenario_id: int, **fields: Any) -> Any:
    scenario: Scenario = get_object_or_404(study.scenarios, pk=scenario_id)
    actions.change_once_agreed(scenario=scenario, by=request.user, **fields)
    return _described(study, [scenario])[0]


@operation(Can.EDIT)
def remove_scenario(request: Request, study: Study, scenario_id: int) -> None:
    scenario = get_object_or_404(study.scenarios, pk=scenario_id)
    actions.remove_scenario(scenario=scenario, by=request.user)


def round_results(round_: Round) -> dict[str, Any]:
    compared = comparisons_in(round_)
    return {
        "network": ValidationContext.of(round_).network,
        "overall": overall(list(compared.values()), round_.method.pass_mark),
        "scenarios": [{"title": title, "variables": each} for title, each in compared.items()],
    }


urlpatterns = [
    route(STUDY + "scenarios/", "scenarios", get=list_scenarios, post=add_scenario),
    route(
        STUDY + "scenarios/<int:scenario_id>/",
        "scenario",
        put=change_scenario,
        delete=remove_scenario,
    ),
]
