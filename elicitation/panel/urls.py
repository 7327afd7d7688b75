from django.urls import path
from django.views.generic import TemplateView

from elicitation.panel import person_views, public_views, team_views

TEAM = "studies/<int:study_id>/panel/"

goodbye = TemplateView.as_view(template_name="elicitation/panel/goodbye.html")

urlpatterns = [
    path(TEAM, team_views.panel, name="panel"),
    path(TEAM + "consent/", team_views.wording, name="consent_wording"),
    path(TEAM + "open-link/", team_views.open_link, name="open_link"),
    path(TEAM + "<int:panellist_id>/", person_views.person, name="person"),
    path(TEAM + "<int:panellist_id>/act/", person_views.act, name="act_on_person"),
    path("join/open/<str:token>/", public_views.apply, name="apply"),
    path("lost-link/", public_views.lost_link, name="lost_link"),
    # Pages of their own, so that a reload says the same.
    path("signed-out/", goodbye, name="signed_out"),
    path("erased/", goodbye, {"erased": True}, name="erased"),
]
