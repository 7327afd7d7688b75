"""Studies, their history and their downloads."""

from dataclasses import asdict
from typing import Any

from django.http import FileResponse
from rest_framework import serializers
from rest_framework.request import Request

from elicitation.api.operations import FILE, STUDY, operation, route
from elicitation.downloads import attachment
from elicitation.maths.settings import MethodSettings
from elicitation.models import Override, Study
from elicitation.people.permissions import Can
from elicitation.people.studies import actions

DESCRIPTION = ("title", "population", "improvement")


class StudySerializer(serializers.ModelSerializer):
    settings = serializers.DictField(required=False, help_text="The method's settings, by name.")

    class Meta:
        model = Study
        fields = ["id", *DESCRIPTION, "settings"]


class StudyChangeSerializer(StudySerializer):
    class Meta(StudySerializer.Meta):
        extra_kwargs = {name: {"required": False} for name in DESCRIPTION}


class OverrideSerializer(serializers.ModelSerializer):
    class Meta:
        model = Override
        fields = ["stage", "key", "decision", "reason", "at"]


@operation(None, gives=StudySerializer(many=True))
def list_studies(request: Request) -> Any:
    return Study.objects.filter(memberships__user=request.user).order_by("pk")


@operation(None, takes=StudySerializer, gives=StudySerializer(), status=201)
def create_study(request: Request, **fields: Any) -> Study:
    method = MethodSettings.from_mapping(fields.pop("settings", {}))
    return actions.create_study(**fields, method=method, by=request.user)


@operation(Can.VIEW, gives=StudySerializer())
def read_study(request: Request, study: Study) -> Study:
    return study


@operation(Can.EDIT, takes=StudyChangeSerializer, gives=StudySerializer())
def change_study(request: Request, study: Study, **fields: Any) -> Study:
    """Fields and settings that are left out stay as they are."""
    with study.locked():
        method = MethodSettings.from_mapping(asdict(study.method) | fields.pop("settings", {}))
        described = {name: getattr(study, name) for name in DESCRIPTION} | fields
        actions.change_study(study=study, **described, method=method, by=request.user)
    return study


@operation(Can.VIEW, gives=OverrideSerializer(many=True))
def list_overrides(request: Request, study: Study) -> Any:
    """Oldest first. The last for a key is in force, and a blank decision withdraws it."""
    return study.overrides.order_by("pk")


@operation(Can.EDIT, gives=FILE)
def download_export(request: Request, study: Study) -> FileResponse:
    """The anonymised study folder, as a zip."""
    from elicitation.exchange.transfer.export import export_study

    content = export_study(study=study, by=request.user)
    return attachment(f"study-{study.pk}.zip", content)


@operation(Can.VIEW, gives=FILE)
def download_report(request: Request, study: Study) -> FileResponse:
    """The report, as one HTML file."""
    from elicitation.exchange.report.assemble import report_html

    return attachment(f"report-{study.pk}.html", report_html(study))


urlpatterns = [
    route("studies/", "studies", get=list_studies, post=create_study),
    route(STUDY, "study", get=read_study, patch=change_study),
    route(STUDY + "overrides/", "overrides", get=list_overrides),
    route(STUDY + "export/", "export", get=download_export),
    route(STUDY + "report/", "report", get=download_report),
]
