"""Scenarios, queries and scoring in the REST API. A request's findings are never kept."""

from dataclasses import asdict
from functools import cache
from typing import Any

import numpy as np
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from bnbuild.handover import NETWORK, NetworkVersion
from bnbuild.management.arguments import read_evidence
from bnbuild.maths.inference import Engine, conflicts, describe_conflict, encode, query
from bnbuild.maths.inference.intervals import intervals as intervals_of
from bnbuild.maths.network import FloatArray, Network
from bnbuild.maths.prevalence import localise, shifted_draws
from bnbuild.maths.uncertainty import draws_for_intervals
from elicitation.api.operations import OBJECT, STUDY, operation, route
from elicitation.errors import InputError
from elicitation.maths.names import Names
from elicitation.models import Round, Study
from elicitation.people.permissions import Can
from elicitation.rounds.actions.setting_aside import RewordingSerializer
from validation.decisions.actions import rule_for
from validation.decisions.queries import conditions_tested, patient_tests
from validation.maths.advice import decide_case
from validation.models import Scenario
from validation.scenarios import actions
from validation.scenarios.queries.findings import resolve
from validation.scenarios.queries.snapshot import comparisons_in
from validation.scenarios.queries.verdict import assessment_of, by_pass_mark_alone
from validation.stored import ValidationContext

MAX_CASES = 10_000
MAX_CASES_WITH_INTERVALS = 1000  # Each is computed again for every draw.
MAX_PROBABILITIES = 500_000
ENDS = ("low", "high")
Case = dict[str, str | None]


def _findings(**options: Any) -> serializers.DictField:
    state = serializers.CharField(allow_null=True, allow_blank=True)
    return serializers.DictField(child=state, **options)


class NetworkChoiceSerializer(serializers.Serializer):
    local_prevalence = serializers.BooleanField(
        default=True, help_text="Apply the study's local prevalences, as the case explorer does."
    )
    intervals = serializers.BooleanField(
        default=False, help_text="Add `low` and `high`, the ends of each 90% interval."
    )


class QuerySerializer(NetworkChoiceSerializer):
    findings = _findings(default=dict, help_text="State by variable. Null is unobserved.")


class ScoreSerializer(NetworkChoiceSerializer):
    targets = serializers.ListField(child=serializers.CharField(), min_length=1, max_length=1000)
    cases = serializers.ListField(child=_findings(), min_length=1, max_length=MAX_CASES)


@operation(Can.VIEW, takes=QuerySerializer, gives=OBJECT)
def query_network(
    request: Request,
    study: Study,
    number: int,
    findings: Case,
    local_prevalence: bool,
    intervals: bool,
) -> Any:
    """`probabilities` holds every unobserved variable's, by state.

    `decision` holds the raised `flags`, each with its `action`, and then the `score` and its
    `action`. It advises nothing before any finding, and no action milder than a raised flag's.
    """
    version = get_object_or_404(study.networks, number=number)
    network, draws = _network(version, local_prevalence, intervals)
    evidence = read_evidence(network, [[name, state] for name, state in findings.items() if state])
    engine = Engine(network)
    probabilities = query(engine, evidence)
    found = {"probabilities": probabilities, "decision": _decision(version, engine, evidence)}
    if not intervals:
        return found
    ends = intervals_of(engine, encode(network, [evidence]), list(probabilities), draws)
    return found | _ends(network, ends, 0)


def _decision(version: NetworkVersion, engine: Engine, evidence: dict[str, str]) -> dict[str, Any]:
    decision = decide_case(engine, rule_for(version), evidence)
    tested = conditions_tested(patient_tests(version))
    return {
        "flags": [
            asdict(flag)
            | {
                "action": flag.advice,
                "probability": probability,
                "tested_on_patients": flag.place in tested,
            }
            for flag, probability in decision.raised
        ],
        "score": decision.score,
        "action": decision.action,
        "tested_on_patients": bool(tested),
    }


@operation(Can.VIEW, takes=ScoreSerializer, gives=OBJECT)
def score_cases(
    request: Request,
    study: Study,
    number: int,
    targets: list[str],
    cases: list[Case],
    local_prevalence: bool,
    intervals: bool,
) -> Any:
    """Each of `results` has a case's `probabilities`, or a `problem` if it is impossible."""
    if intervals and len(cases) > MAX_CASES_WITH_INTERVALS:
        raise InputError(f"With intervals, send at most {MAX_CASES_WITH_INTERVALS:,} cases.")
    version = get_object_or_404(study.networks, number=number)
    network, draws = _network(version, local_prevalence, intervals)
    names = Names(network.names)
    targets = list(dict.fromkeys(names[typed] for typed in targets))
    if len(cases) * sum(len(network[name].states) for name in targets) > MAX_PROBABILITIES:
        raise InputError(f"Ask for at most {MAX_PROBABILITIES:,} probabilities at a time.")
    findings = encode(network, _evidence(network, cases, withheld=set(targets)))
    engine = Engine(network)
    posteriors = engine.posteriors(findings, targets)
    results: list[dict[str, Any]] = [{"probabilities": {}, "problem": None} for _ in cases]
    for name, marginals in posteriors.marginals.items():
        for result, row in zip(results, marginals.tolist(), strict=True):
            result["probabilities"][name] = dict(zip(network[name].states, row, strict=True))
    impossible = np.flatnonzero(~posteriors.possible)
    for index, conflict in zip(impossible, conflicts(network, findings[impossible]), strict=True):
        results[index] = {"probabilities": None, "problem": describe_conflict(conflict)}
    if intervals:
        ends = intervals_of(engine, findings, targets, draws)
        for place, result in enumerate(results):
            result |= dict.fromkeys(ENDS) if result["problem"] else _ends(network, ends, place)
    return {"results": results}


def _network(
    version: NetworkVersion, local_prevalence: bool, intervals: bool
) -> tuple[Network, dict[str, FloatArray]]:
    prevalences = rule_for(version).prevalences if local_prevalence else {}
    network, shifts = localise(version.network, prevalences)
    draws = draws_for_intervals(version.network, version.uncertainty) if intervals else {}
    return network, shifted_draws(draws, shifts)


def _ends(network: Network, ends: dict[str, FloatArray], case: int) -> dict[str, Any]:
    """`low` and `high`, each shaped as `probabilities` is."""
    return {
        key: {
            name: dict(zip(network[name].states, each[case, :, end].tolist(), strict=True))
            for name, each in ends.items()
        }
        for end, key in enumerate(ENDS)
    }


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
        **vars(assessment_of(round_)),
        "by_pass_mark_alone": by_pass_mark_alone(round_),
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
    route(NETWORK + "query/", "query", post=query_network),
    route(NETWORK + "score/", "score", post=score_cases),
]
