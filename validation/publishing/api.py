"""Publications in the REST API."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from elicitation.api.operations import FILE, OBJECT, STUDY, operation, route
from elicitation.errors import InputError
from elicitation.models import Study
from elicitation.people.panel.links import site_address
from elicitation.people.permissions import Can
from validation.decisions.actions import rule_for
from validation.models import ClinicLink, Publication
from validation.publishing import actions
from validation.publishing.forms import MOST_CHARACTERS
from validation.publishing.public import as_file
from validation.publishing.stored import Contents
from validation.publishing.views import link_in


class ClinicSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=100)
    prevalences = serializers.DictField(
        child=serializers.DictField(child=serializers.FloatField(min_value=0, max_value=1)),
        required=False,
        help_text="Shares of 1, by variable and state. Left out, they are the study's.",
    )


class PublishSerializer(serializers.Serializer):
    version = serializers.IntegerField(min_value=1, max_value=10**9)
    intended_use = serializers.CharField(max_length=MOST_CHARACTERS)
    population = serializers.CharField(max_length=MOST_CHARACTERS)
    review_by = serializers.DateField()
    citation = serializers.CharField(max_length=MOST_CHARACTERS, allow_blank=True, default="")
    note = serializers.CharField(max_length=MOST_CHARACTERS, allow_blank=True, default="")
    clinics = ClinicSerializer(many=True)


def _clinic(typed: dict[str, Any], version: Any) -> actions.Clinic:
    if "prevalences" not in typed:
        return actions.Clinic(typed["name"], rule_for(version).prevalences)
    shares = typed["prevalences"].items()
    return actions.Clinic(typed["name"], {(v, s): p for v, own in shares for s, p in own.items()})


def _link(request: Request, link: ClinicLink) -> dict[str, Any]:
    prevalences: dict[str, dict[str, float]] = {}
    for variable, state, share in link.prevalences:
        prevalences.setdefault(variable, {})[state] = share
    return {
        "id": link.pk,
        "name": link.name,
        "prevalences": prevalences,
        "url": link.token and site_address(request) + link.get_absolute_url(),
        "revoked_at": link.revoked_at,
    }


def _described(request: Request, row: Publication) -> dict[str, Any]:
    return {
        "id": row.pk,
        "number": row.number,
        "version": row.version.number,
        "card": Contents.of(row).card,
        "note": row.note,
        "links": [_link(request, link) for link in row.links.all()],
    }


@operation(Can.VIEW, gives=OBJECT)
def list_publications(request: Request, study: Study) -> Any:
    """The last of `publications` supersedes the others. A link that does not open has no `url`."""
    return {"publications": [_described(request, row) for row in study.publications.all()]}


@operation(Can.EDIT, takes=PublishSerializer, gives=OBJECT, status=201)
def publish(
    request: Request, study: Study, version: int, clinics: list[dict[str, Any]], **card: Any
) -> Any:
    if (chosen := study.networks.filter(number=version).first()) is None:
        raise InputError(f"version: This study has no version {version}.")
    named = [_clinic(each, chosen) for each in clinics]
    row = actions.publish(version=chosen, clinics=named, by=request.user, **card)
    return _described(request, row)


@operation(Can.EDIT, takes=ClinicSerializer, gives=OBJECT, status=201)
def add_clinic_link(request: Request, study: Study, publication_id: int, **typed: Any) -> Any:
    row: Publication = get_object_or_404(study.publications, pk=publication_id)
    clinic = _clinic(typed, row.version)
    return _link(request, actions.add_link(publication=row, clinic=clinic, by=request.user))


@operation(Can.VIEW, gives=FILE)
def download_calculator(request: Request, study: Study, clinic_link_id: int) -> Any:
    """The calculator, as one HTML file."""
    return as_file(link_in(study, clinic_link_id))


@operation(Can.EDIT)
def revoke_clinic_link(request: Request, study: Study, clinic_link_id: int) -> None:
    actions.revoke(link=link_in(study, clinic_link_id), by=request.user)


PUBLICATIONS = STUDY + "publications/"
urlpatterns = [
    route(PUBLICATIONS, "publications", get=list_publications, post=publish),
    route(PUBLICATIONS + "<int:publication_id>/links/", "clinic_links", post=add_clinic_link),
    route(
        PUBLICATIONS + "links/<int:clinic_link_id>/",
        "clinic_link",
        get=download_calculator,
        delete=revoke_clinic_link,
    ),
]
