"""Networks in the REST API."""

from typing import Any

from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from bnbuild import figures_api
from bnbuild.actions.versions import request_build, store_network
from bnbuild.exchange import downloads
from bnbuild.files.formats import read_network
from bnbuild.handover import NETWORK
from bnbuild.models import NetworkVersion
from bnbuild.queries.inputs import why_version_stale
from bnbuild.queries.sources import sources_of
from elicitation.api.jobs import JobSerializer
from elicitation.api.operations import FILE, STUDY, UploadSerializer, operation, route
from elicitation.models import Job, Study
from elicitation.people.permissions import Can


class VersionSerializer(serializers.ModelSerializer):
    class Meta:
        model = NetworkVersion
        fields = ["number", "origin", "created_at"]


class NodeSerializer(serializers.Serializer):
    name = serializers.CharField()
    category = serializers.CharField()
    states = serializers.ListField(child=serializers.CharField())
    normal = serializers.IntegerField(help_text="The index of its normal state.")
    serious = serializers.BooleanField()
    parents = serializers.ListField(child=serializers.CharField())


class NetworkSerializer(VersionSerializer):
    variables = NodeSerializer(source="network.nodes", many=True)
    sources = serializers.SerializerMethodField(help_text="Each table's, by variable.")
    files = serializers.SerializerMethodField()
    out_of_date = serializers.SerializerMethodField(help_text="Why, or empty if it is current.")

    class Meta(VersionSerializer.Meta):
        fields = [*VersionSerializer.Meta.fields, "variables", "sources", "files", "out_of_date"]

    def get_sources(self, version: NetworkVersion) -> dict[str, str]:
        return sources_of(version)

    def get_files(self, version: NetworkVersion) -> list[str]:
        return list(downloads.FILES)

    def get_out_of_date(self, version: NetworkVersion) -> str:
        return why_version_stale(version)


@operation(Can.RUN, gives=JobSerializer(), status=202)
def build_network(request: Request, study: Study) -> Job:
    """Once the job is done, the last of the study's networks is the result."""
    return request_build(study=study, by=request.user)


@operation(Can.VIEW, gives=VersionSerializer(many=True))
def list_networks(request: Request, study: Study) -> Any:
    return study.networks.only("study", *VersionSerializer.Meta.fields)


@operation(Can.EDIT, takes=UploadSerializer, gives=NetworkSerializer(), status=201)
def upload_network(request: Request, study: Study, file: tuple[str, bytes]) -> NetworkVersion:
    """A network file, read by its extension. It becomes the study's current network."""
    network, origin = read_network(file), NetworkVersion.Origin.IMPORTED
    return store_network(
        study=study, network=network, origin=origin, by=request.user, source=file[0]
    )


@operation(Can.VIEW, gives=NetworkSerializer())
def read_version(request: Request, study: Study, number: int) -> NetworkVersion:
    return get_object_or_404(study.networks, number=number)


@operation(Can.VIEW, gives=FILE)
def download_network(request: Request, study: Study, number: int, name: str) -> FileResponse:
    """The name is one of the version's `files`."""
    return downloads.download(study, number, name)


urlpatterns = [
    *figures_api.urlpatterns,
    route(STUDY + "builds/", "builds", post=build_network),
    route(STUDY + "networks/", "networks", get=list_networks, post=upload_network),
    route(NETWORK, "network", get=read_version),
    route(NETWORK + "files/<str:name>", "download", get=download_network),
]
