"""A short tour of the finished example, for its overview."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django import template
from django.urls import reverse

from bnbuild.handover import NetworkVersion, current_network
from elicitation.errors import InputError
from elicitation.exchange.example.simulation import content
from elicitation.models import Study, User
from elicitation.models.round import State
from elicitation.people.permissions import TeamRequest
from elicitation.registry import Step
from elicitation.rounds.stage import stage_of
from validation.explorer.forms import FINDING
from validation.scenarios.queries.findings import usable_findings

register = template.Library()


@register.simple_tag
def example_tour(request: TeamRequest) -> dict[str, Any]:
    """Empty for any other study. A visitor may change the example, so each step is looked up."""
    study = request.study
    if not (study.is_example and study.title == content()["title"]):
        return {}
    if (version := current_network(study)) is None:
        return {}
    return {
        "steps": list(_steps(study, version, request.user)),
        "cases": list(_ready_cases(study, version)),
        "explorer": reverse("validation:explorer", args=[study.pk, version.number]),
    }


def _steps(study: Study, version: NetworkVersion, user: User) -> Iterator[Step]:
    released = study.rounds.filter(state=State.RELEASED).defer("context")
    if scoring := released.filter(stage="structure", is_workshop=False).first():
        text = "Twelve simulated clinicians chose the variables, then scored each possible link."
        yield Step(text, "See what the panel said", stage_of(scoring).url("results", scoring))
    text = "Their estimates of how common things are became its tables."
    yield Step(text, "Explore the network", version.get_absolute_url())
    if judging := released.filter(stage="validation").last():
        text = "They judged six patients without seeing the network's answers."
        yield Step(text, "Check the validation", stage_of(judging).url("results", judging))
    if (publication := study.publications.last()) and (link := publication.open_links.first()):
        text = "A clinic uses the published network on a phone, with no account."
        yield Step(text, "Open the calculator", link.get_absolute_url())
    text = "Its methods, results and flow chart are written from the study's own record."
    yield Step(text, "Read the report", reverse("read_report", args=[study.pk]))
    theirs = Study.objects.filter(is_example=True, memberships__user=user)
    if under_way := theirs.filter(title=content()["under_way"]["title"]).first():
        text = "A second study is under way, with rounds to close and a workshop to run."
        yield Step(text, "Run a round yourself", under_way.get_absolute_url())


def _ready_cases(study: Study, version: NetworkVersion) -> Iterator[tuple[str, dict[str, str]]]:
    """Each one's title, and the fields that the explorer's form would post."""
    for scenario in study.scenarios.filter(title__in=content()["ready_cases"]):
        with suppress(InputError):  # This version has lost one of its findings.
            findings = usable_findings(scenario, version)
            yield scenario.title, {FINDING + name: state for name, state in findings.items()}
