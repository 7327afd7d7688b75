from django.urls import path
from django.views.generic import TemplateView

from elicitation.people.panel.views import public, team

TEAM = "studies/<int:study_id>/panel/"

goodbye = TemplateView.as_view(template_name="elicitation/panel/goodbye.html")

urlpatterns = [
    path(TEAM, team.panel, name="panel"),
    path(TEAM + "consent/", team.wording, name="consent_wording"),
    path(TEAM + "open-link/", team.open_link, name="open_link"),
    path(TEAM + "<int:panellist_id>/", team.person, name="person"),
    path(TEAM + "<int:panellist_id>/act/", team.act, name="act_on_person"),
    path("join/open/<str:token>/", public.apply, name="apply"),
    path("lost-link/", public.lost_link, name="lost_link"),
    # Pages of their own, so that a reload says the same.
    path("signed-out/", goodbye, name="signed_out"),
    path("erased/", goodbye, {"erased": True}, name="erased"),
]
