"""Probabilities for patients. Findings travel in a request's body, and are never kept."""

from functools import cache
from typing import Any

import numpy as np
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from bnbuild.api import NETWORK
from bnbuild.management.case import read_evidence
from bnbuild.maths.inference import Engine, conflicts, describe_conflict, encode, query
from bnbuild.maths.network import Network
from elicitation.api.operations import OBJECT, operation, route
from elicitation.errors import InputError
from elicitation.maths.names import Names
from elicitation.models import Study
from elicitation.studies.access import Can
from validation.decisions.rules import local_network

MAX_CASES = 10_000
MAX_PROBABILITIES = 500_000
Case = dict[str, str | None]


def _findings(**options: Any) -> serializers.DictField:
    state = serializers.CharField(allow_null=True, allow_blank=True)
    return serializers.DictField(child=state, **options)


class NetworkChoiceSerializer(serializers.Serializer):
    local_prevalence = serializers.BooleanField(
        default=True, help_text="Apply the study's local prevalences, as the case explorer does."
    )


class QuerySerializer(NetworkChoiceSerializer):
    findings = _findings(default=dict, help_text="State by variable. Null is unobserved.")


class ScoreSerializer(NetworkChoiceSerializer):
    targets = serializers.ListField(child=serializers.CharField(), min_length=1, max_length=1000)
    cases = serializers.ListField(child=_findings(), min_length=1, max_length=MAX_CASES)


@operation(Can.VIEW, takes=QuerySerializer, gives=OBJECT)
def query_network(
    request: Request, study: Study, number: int, findings: Case, local_prevalence: bool
) -> Any:
    """`probabilities` holds every unobserved variable's, by state."""
    network = _network(study, number, local_prevalence)
    evidence = read_evidence(network, [[name, state] for name, state in findings.items() if state])
    return {"probabilities": query(Engine(network), evidence)}


@operation(Can.VIEW, takes=ScoreSerializer, gives=OBJECT)
def score_cases(
    request: Request,
    study: Study,
    number: int,
    targets: list[str],
    cases: list[Case],
    local_prevalence: bool,
) -> Any:
    """Each of `results` has a case's `probabilities`, or a `problem` if it is impossible."""
    network = _network(study, number, local_prevalence)
    names = Names(network.names)
    targets = list(dict.fromkeys(names[typed] for typed in targets))
    if len(cases) * sum(len(network[name].states) for name in targets) > MAX_PROBABILITIES:
        raise InputError(f"Ask for at most {MAX_PROBABILITIES:,} probabilities at a time.")
    findings = encode(network, _evidence(network, cases, withheld=set(targets)))
    posteriors = Engine(network).posteriors(findings, targets)
    results: list[dict[str, Any]] = [{"probabilities": {}, "problem": None} for _ in cases]
    for name, marginals in posteriors.marginals.items():
        for result, row in zip(results, marginals.tolist(), strict=True):
            result["probabilities"][name] = dict(zip(network[name].states, row, strict=True))
    impossible = np.flatnonzero(~posteriors.possible)
    for index, conflict in zip(impossible, conflicts(network, findings[impossible]), strict=True):
        results[index] = {"probabilities": None, "problem": describe_conflict(conflict)}
    return {"results": results}


def _network(study: Study, number: int, local_prevalence: bool) -> Network:
    version = get_object_or_404(study.networks, number=number)
    return local_network(version) if local_prevalence else version.network


def _evidence(network: Network, cases: list[Case], withheld: set[str]) -> list[dict[str, str]]:
    @cache
    def finding(name: str, state: str) -> tuple[str, str]:
        return read_evidence(network, [[name, state]]).popitem()

    found = []
    for index, case in enumerate(cases):
        try:
            pairs = {finding(name, state) for name, state in case.items() if state}
            if len(dict(pairs)) < len(pairs):
                raise InputError("One variable is given two states.")
        except InputError as error:
            raise InputError(f"cases.{index}: {error}") from None
        found.append({name: state for name, state in pairs if name not in withheld})
    return found


urlpatterns = [
    route(NETWORK + "query/", "query", post=query_network),
    route(NETWORK + "score/", "score", post=score_cases),
]
