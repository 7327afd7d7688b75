"""Published figures in the REST API."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from bnbuild.actions import amending
from bnbuild.files.figure_upload import read_upload
from bnbuild.forms import LONGEST_NOTE
from bnbuild.maths.fitting.figure_checks import MOST_PATIENTS
from bnbuild.maths.fitting.known import PublishedFigure, figure_question, proportions_from
from bnbuild.models import Amendment, current_network
from bnbuild.queries.literature import Literature
from elicitation.api.operations import STUDY, UploadSerializer, operation, route
from elicitation.errors import InputError
from elicitation.models import Study
from elicitation.people.permissions import Can
from structure.handover import chosen_structure


def _percents(**options: Any) -> serializers.DictField:
    return serializers.DictField(
        child=serializers.FloatField(min_value=0, max_value=100), **options
    )


class FigureSerializer(serializers.Serializer):
    id = serializers.IntegerField(required=False, help_text="Send it to replace that figure.")
    variable = serializers.CharField()
    given = serializers.DictField(child=serializers.CharField(), default=dict)
    percents = _percents(allow_empty=False, help_text="By state, for one or more of them.")
    n = serializers.IntegerField(
        min_value=1, max_value=MOST_PATIENTS, allow_null=True, default=None
    )
    citation = serializers.CharField(max_length=LONGEST_NOTE)
    same_population = serializers.BooleanField(default=False)


class ComparedFigureSerializer(FigureSerializer):
    used = serializers.BooleanField(help_text="Whether the current network was built with it.")
    conflict = serializers.BooleanField()
    before = _percents(help_text="What the network implies without published figures.")
    after = _percents(help_text="What it implies with them.")


class FigureIdSerializer(serializers.Serializer):
    id = serializers.IntegerField()


def _listed(study: Study, only: list[Amendment] | None = None) -> list[dict[str, Any]]:
    return [
        {
            "id": entry.amendment.pk,
            "variable": entry.figure.question.variable,
            "given": dict(entry.figure.question.given),
            "percents": {r.state: round(r.published[0], 10) for r in entry.readings},
            "n": entry.figure.n,
            "citation": entry.figure.citation,
            "same_population": entry.figure.same_population,
            "used": entry.is_used,
            "conflict": entry.conflict,
            "before": {r.state: r.before for r in entry.readings if r.before is not None},
            "after": {r.state: r.after for r in entry.readings if r.after is not None},
        }
        for entry in Literature(study, chosen_structure(study), current_network(study)).entries()
        if only is None or entry.amendment in only
    ]


def _stored(study: Study, pk: int) -> Amendment:
    return get_object_or_404(study.amendments, kind=Amendment.Kind.FIGURE, pk=pk)


@operation(Can.VIEW, gives=ComparedFigureSerializer(many=True))
def list_figures(request: Request, study: Study) -> list[dict[str, Any]]:
    """Those that apply to the study's structure, conflicts first."""
    return _listed(study)


@operation(Can.EDIT, takes=FigureSerializer, gives=ComparedFigureSerializer(), status=201)
def save_figure(
    request: Request,
    study: Study,
    variable: str,
    given: dict[str, str],
    percents: dict[str, float],
    **source: Any,
) -> dict[str, Any]:
    """Of `n` cases that fit `given`, `percents` have those states of `variable`."""
    structure = amending.structure_of(study).structure
    states = {each.name: each.states for each in structure.variables}
    for name, state in [*given.items(), *((variable, state) for state in percents)]:
        if name not in states:
            raise InputError(f"“{name}” is not in the study's structure.")
        if state not in states[name]:
            raise InputError(f"“{state}” is not a state of “{name}”.")
    replacing = _stored(study, source.pop("id")) if "id" in source else None
    question = figure_question(structure, variable, given)
    saved = amending.save_figure(
        study=study,
        figure=PublishedFigure(question, proportions_from(structure[variable], percents), **source),
        typed=[states[variable].index(state) for state in percents],
        replacing=replacing,
        by=request.user,
    )
    return _listed(study, [saved])[0]


@operation(Can.EDIT, takes=UploadSerializer, gives=ComparedFigureSerializer(many=True), status=201)
def upload_figures(request: Request, study: Study, file: tuple[str, bytes]) -> list[dict[str, Any]]:
    """A table in the columns of literature.csv. It gives the figures that were new."""
    figures = read_upload(file, amending.structure_of(study).structure)
    return _listed(study, amending.add_figures(study=study, figures=figures, by=request.user))


@operation(Can.EDIT, takes=FigureIdSerializer)
def remove_figure(request: Request, study: Study, id: int) -> None:
    amending.undo(study=study, amendment=_stored(study, id), by=request.user)


urlpatterns = [
    route(STUDY + "figures/", "figures", get=list_figures, post=save_figure),
    route(STUDY + "figures/upload/", "upload_figures", post=upload_figures),
    route(STUDY + "figures/remove/", "remove_figure", post=remove_figure),
]
