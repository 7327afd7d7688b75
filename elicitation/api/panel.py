"""Who is invited. Nothing here touches a pseudonym or an answer."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request

from elicitation.api.operations import STUDY, operation, route
from elicitation.models import Mail, Panellist, Study
from elicitation.models.panellist import by_name, named_people
from elicitation.people.mail import outbox
from elicitation.people.mail.outbox import require_mail
from elicitation.people.panel import invitations
from elicitation.people.panel.links import issue_link, site_address
from elicitation.people.permissions import Can


class PanellistSerializer(serializers.ModelSerializer):
    has_joined = serializers.SerializerMethodField()

    class Meta:
        model = Panellist
        fields = ["id", "name", "email", "role", "standing", "has_joined"]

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
    by_email = serializers.BooleanField(default=False)


class InvitationSerializer(serializers.Serializer):
    id = serializers.IntegerField()
    name = serializers.CharField()
    sign_in_url = serializers.CharField(allow_null=True, help_text="Null if it was emailed.")


@operation(Can.RUN, gives=PanellistSerializer(many=True))
def list_panel(request: Request, study: Study) -> list[Panellist]:
    return by_name(named_people(study))


@operation(Can.EDIT, takes=InviteSerializer, gives=InvitationSerializer(many=True), status=201)
@transaction.atomic
def invite(request: Request, study: Study, people: list[str], role: str, by_email: bool) -> Any:
    """Each link is shown once, and binds the first device that uses it."""
    if by_email:
        require_mail()
    invitees = invitations.read_invitees("\n".join(people))
    invited = invitations.invite(study=study, invitees=invitees, role=role, by=request.user)
    if by_email:
        outbox.queue(study, invited, Mail.Kind.INVITATION)
    site = site_address(request)

    def link(person: Panellist) -> str | None:
        is_mailed = by_email and person.email
        return None if is_mailed else site + issue_link(panellist=person, by=request.user)

    return [{"id": each.pk, "name": each.name, "sign_in_url": link(each)} for each in invited]


@operation(Can.EDIT)
def take_back_invitation(request: Request, study: Study, panellist_id: int) -> None:
    person = get_object_or_404(study.panellists, pk=panellist_id)
    invitations.uninvite(panellist=person, by=request.user)


urlpatterns = [
    route(STUDY + "panel/", "panel", get=list_panel, post=invite),
    route(STUDY + "panel/<int:panellist_id>/", "panellist", delete=take_back_invitation),
]
