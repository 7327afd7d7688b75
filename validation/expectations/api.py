"""Expectations in the REST API."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from bnbuild.handover import NETWORK, NetworkVersion, current_network
from elicitation.api.operations import STUDY, operation, route
from elicitation.models import Study
from elicitation.people.permissions import Can
from validation.expectations import actions
from validation.expectations.queries import checks_of
from validation.files.expectations import typed_claim
from validation.maths.expectations import Claim
from validation.models import Expectation


class ExpectationSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    expectation = serializers.CharField(default="", allow_blank=True, help_text="Its name.")
    given = serializers.DictField(
        child=serializers.CharField(), default=dict, help_text="State by variable."
    )
    variable = serializers.CharField()
    state = serializers.CharField()
    at_least = serializers.FloatField(default=None, allow_null=True, help_text="In percent.")
    at_most = serializers.FloatField(default=None, allow_null=True, help_text="In percent.")
    citation = serializers.CharField(default="", allow_blank=True)
    probability = serializers.FloatField(read_only=True, allow_null=True, help_text="From 0 to 1.")
    met = serializers.BooleanField(read_only=True)
    problems = serializers.ListField(
        child=serializers.CharField(), read_only=True, help_text="Why it cannot be checked."
    )


def _described(version: NetworkVersion, *only: Expectation) -> list[dict[str, Any]]:
    return [
        {
            "id": row.pk,
            "expectation": row.title,
            "given": each.claim.findings,
            "variable": each.claim.variable,
            "state": each.claim.state,
            "at_least": row.at_least,
            "at_most": row.at_most,
            "citation": row.citation,
            "probability": each.probability,
            "met": each.met,
            "problems": each.problems,
        }
        for row, each in checks_of(version, *only).items()
    ]


def _claim(version: NetworkVersion, fields: dict[str, Any]) -> Claim:
    rest = (fields[name] for name in ("at_least", "at_most", "expectation", "citation"))
    target = fields["variable"], fields["state"]
    return typed_claim(version.network, fields["given"].items(), target, *rest)


@operation(Can.VIEW, gives=ExpectationSerializer(many=True))
def list_expectations(request: Request, study: Study) -> Any:
    """Each is checked on the current network, and is in its words."""
    return _described(version) if (version := current_network(study)) else []


@operation(Can.VIEW, gives=ExpectationSerializer(many=True))
def check_expectations(request: Request, study: Study, number: int) -> Any:
    """Each is checked on this version, and is in its words."""
    return _described(get_object_or_404(study.networks, number=number))


@operation(Can.EDIT, takes=ExpectationSerializer, gives=ExpectationSerializer(), status=201)
def add_expectation(request: Request, study: Study, **fields: Any) -> Any:
    version = actions.network_to_check(study)
    row = actions.add_expectation(study=study, claim=_claim(version, fields), by=request.user)
    return _described(version, row)[0]


@operation(Can.EDIT, takes=ExpectationSerializer, gives=ExpectationSerializer())
def change_expectation(request: Request, study: Study, expectation_id: int, **fields: Any) -> Any:
    row = get_object_or_404(study.expectations, pk=expectation_id)
    version = actions.network_to_check(study)
    actions.change_expectation(expectation=row, claim=_claim(version, fields), by=request.user)
    return _described(version, row)[0]


@operation(Can.EDIT)
def remove_expectation(request: Request, study: Study, expectation_id: int) -> None:
    row = get_object_or_404(study.expectations, pk=expectation_id)
    actions.remove_expectation(expectation=row, by=request.user)


urlpatterns = [
    route(STUDY + "expectations/", "expectations", get=list_expectations, post=add_expectation),
    route(
        STUDY + "expectations/<int:expectation_id>/",
        "expectation",
        put=change_expectation,
        delete=remove_expectation,
    ),
    route(NETWORK + "expectations/", "check_expectations", get=check_expectations),
]
