from django.urls import path
from django.views.generic import TemplateView

from elicitation.people.panel import group_views, views

TEAM = "studies/<int:study_id>/panel/"

goodbye = TemplateView.as_view(template_name="elicitation/panel/goodbye.html")

urlpatterns = [
    path(TEAM, views.panel, name="panel"),
    path(TEAM + "consent/", views.wording, name="consent_wording"),
    path(TEAM + "groups/", group_views.groups, name="groups"),
    path(TEAM + "open-link/", views.open_link, name="open_link"),
    path(TEAM + "<int:panellist_id>/", views.person, name="person"),
    path(TEAM + "<int:panellist_id>/act/", views.act, name="act_on_person"),
    path("join/open/<str:token>/", views.apply, name="apply"),
    path("lost-link/", views.lost_link, name="lost_link"),
    # Pages of their own, so that a reload says the same.
    path("signed-out/", goodbye, name="signed_out"),
    path("erased/", goodbye, {"erased": True}, name="erased"),
]
