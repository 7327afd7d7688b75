"""What matters most, in the REST API."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from bnbuild.handover import NETWORK
from bnbuild.management.arguments import read_evidence
from elicitation.api.operations import OBJECT, operation, route
from elicitation.errors import InputError
from elicitation.models import Study
from elicitation.people.permissions import Can
from validation.sensitivity.queries import what_matters


class SensitivitySerializer(serializers.Serializer):
    target = serializers.CharField(default="", help_text="By default, the likeliest.")
    state = serializers.CharField(default="", help_text="The target's. Give both or neither.")
    findings = serializers.DictField(
        child=serializers.CharField(allow_null=True, allow_blank=True),
        default=dict,
        help_text="State by variable. Null is unobserved.",
    )


@operation(Can.VIEW, takes=SensitivitySerializer, gives=OBJECT)
def sensitivity(
    request: Request, study: Study, number: int, target: str, state: str, findings: dict[str, str]
) -> Any:
    """The `answers` and `findings` that move the result's `probability`, widest swing first.

    An answer's `low` and `high` each have the row's `value` and the `result` there. They are the
    ends of its 90% interval or, without `has_interval`, its odds halved and doubled.
    """
    version = get_object_or_404(study.networks.defer("fits", "uncertainty"), number=number)
    if bool(target) != bool(state):
        raise InputError("Give both the target and its state, or neither.")
    result = read_evidence(version.network, [[target, state]]).popitem() if target else None
    evidence = read_evidence(version.network, [[n, s] for n, s in findings.items() if s])
    found = what_matters(version, evidence, result)
    return {
        "target": found.result[0],
        "state": found.result[1],
        "probability": found.probability,
        "answers": [
            {
                "variable": each.question.variable,
                "given": dict(each.question.given),
                "state": each.state,
                "value": each.value,
                "low": each.low._asdict(),
                "high": each.high._asdict(),
                "has_interval": each.has_interval,
                "page": found.url(each.question.variable, each.row),
            }
            for each in found.answers
        ],
        "findings": [
            {
                "variable": each.variable,
                "observed": each.observed,
                "unobserved": each.results[None],
                "states": {state: result for state, result in each.results.items() if state},
            }
            for each in found.findings
        ],
    }


urlpatterns = [route(NETWORK + "sensitivity/", "sensitivity", post=sensitivity)]
