"""Studies, their panels, history and downloads. Nothing here links a person to an answer."""

from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from elicitation.api.operations import FILE, STUDY, operation, route
from elicitation.downloads import attachment
from elicitation.maths.settings import OWN_WORDS, MethodSettings
from elicitation.models import Mail, Override, Panellist, Study
from elicitation.models.panellist import by_name, named_people
from elicitation.people.mail import outbox
from elicitation.people.mail.outbox import require_mail
from elicitation.people.panel import invitations
from elicitation.people.panel.groups import known_group, move_to_group, name_groups
from elicitation.people.panel.links import issue_link, site_address
from elicitation.people.permissions import Can
from elicitation.people.studies import actions

DESCRIPTION = ("title", "population", "improvement", "language", *OWN_WORDS)


class PanellistSerializer(serializers.ModelSerializer):
    has_joined = serializers.SerializerMethodField()

    class Meta:
        model = Panellist
        fields = ["id", "name", "email", "role", "group", "standing", "has_joined"]

    def get_has_joined(self, person: Panellist) -> bool:
        return person.joined_at is not None


class InviteSerializer(serializers.Serializer):
    people = serializers.ListField(
        child=serializers.CharField(max_length=500),
        min_length=1,
        max_length=invitations.MAX_PANEL,
        help_text="Each is a name, an email address, or both.",
    )
    role = serializers.ChoiceField(Panellist.Role.choices, default=Panellist.Role.PANELLIST.value)
    group = serializers.CharField(
        default="", allow_blank=True, help_text="For anyone whose line does not end with a group."
    )
    by_email = serializers.BooleanField(default=False)


class GroupSerializer(serializers.Serializer):
    group = serializers.CharField(allow_blank=True)


class InvitationSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    sign_in_url = serializers.CharField(allow_null=True, help_text="Null if it was emailed.")


@operation(Can.RUN, gives=PanellistSerializer(many=True))
def list_panel(request: Request, study: Study) -> list[Panellist]:
    return by_name(named_people(study))


@operation(Can.EDIT, takes=InviteSerializer, gives=InvitationSerializer(many=True), status=201)
@transaction.atomic
def invite(
    request: Request, study: Study, people: list[str], role: str, group: str, by_email: bool
) -> Any:
    """Each link is shown once, and binds the first device that uses it."""
    if by_email:
        require_mail()
    invitees = invitations.read_invitees("\n".join(people), study, known_group(study, group))
    invited = invitations.invite(study=study, invitees=invitees, role=role, by=request.user)
    if by_email:
        outbox.queue(study, invited, Mail.Kind.INVITATION)
    site = site_address(request)

    def link(person: Panellist) -> str | None:
        is_mailed = by_email and person.email
        return None if is_mailed else site + issue_link(panellist=person, by=request.user)

    return [{"id": each.pk, "name": each.name, "sign_in_url": link(each)} for each in invited]


@operation(Can.EDIT, takes=GroupSerializer, gives=PanellistSerializer())
def change_group(request: Request, study: Study, panellist_id: int, group: str) -> Panellist:
    """Rounds that are already final do not change."""
    person = get_object_or_404(named_people(study), pk=panellist_id)
    move_to_group(panellist=person, group=group, by=request.user)
    return person


@operation(Can.EDIT)
def take_back_invitation(request: Request, study: Study, panellist_id: int) -> None:
    person = get_object_or_404(study.panellists, pk=panellist_id)
    invitations.uninvite(panellist=person, by=request.user)


class StudySerializer(serializers.ModelSerializer):
    settings = serializers.DictField(required=False, help_text="The method's settings, by name.")
    groups = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="Fixed once anyone consents."
    )

    class Meta:
        model = Study
        fields = ["id", *DESCRIPTION, "settings", "groups"]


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
@transaction.atomic
def create_study(request: Request, **fields: Any) -> Study:
    method = MethodSettings.from_mapping(fields.pop("settings", {}))
    groups = fields.pop("groups", [])
    study = actions.create_study(**fields, method=method, by=request.user)
    name_groups(study=study, names=groups, by=request.user)
    return study


@operation(Can.VIEW, gives=StudySerializer())
def read_study(request: Request, study: Study) -> Study:
    return study


@operation(Can.EDIT, takes=StudyChangeSerializer, gives=StudySerializer())
def change_study(request: Request, study: Study, **fields: Any) -> Study:
    """Fields and settings that are left out stay as they are."""
    with study.locked():
        if "groups" in fields:
            name_groups(study=study, names=fields.pop("groups"), by=request.user)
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
    route(STUDY + "panel/", "panel", get=list_panel, post=invite),
    route(
        STUDY + "panel/<int:panellist_id>/",
        "panellist",
        patch=change_group,
        delete=take_back_invitation,
    ),
    route("studies/", "studies", get=list_studies, post=create_study),
    route(STUDY, "study", get=read_study, patch=change_study),
    route(STUDY + "overrides/", "overrides", get=list_overrides),
    route(STUDY + "export/", "export", get=download_export),
    route(STUDY + "report/", "report", get=download_report),
]
