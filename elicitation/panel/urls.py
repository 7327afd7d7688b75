from django.urls import path
from django.views.generic import TemplateView

from elicitation.mail import views as mail_views
from elicitation.panel import joining_views, own_views, person_views, public_views, team_views

TEAM = "studies/<int:study_id>/panel/"
PANEL = "panel/<int:study_id>/"

goodbye = TemplateView.as_view(template_name="elicitation/panel/goodbye.html")

urlpatterns = [
    path(TEAM, team_views.panel, name="panel"),
    path(TEAM + "consent/", team_views.wording, name="consent_wording"),
    path(TEAM + "open-link/", team_views.open_link, name="open_link"),
    path(TEAM + "mail/", mail_views.mail, name="mail"),
    path(TEAM + "mail/test/", mail_views.try_mail, name="try_mail"),
    path(TEAM + "mail/retry/", mail_views.retry, name="retry_mail"),
    path(TEAM + "mail/remind/<int:round_id>/", mail_views.remind, name="remind"),
    path(TEAM + "<int:panellist_id>/", person_views.person, name="person"),
    path(TEAM + "<int:panellist_id>/act/", person_views.act, name="act_on_person"),
    path("join/open/<str:token>/", public_views.apply, name="apply"),
    path("join/<str:token>/", joining_views.join, name="join"),
    path("lost-link/", public_views.lost_link, name="lost_link"),
    # Pages of their own, so that a reload says the same.
    path("signed-out/", goodbye, name="signed_out"),
    path("erased/", goodbye, {"erased": True}, name="erased"),
    path(PANEL + "consent/", joining_views.consent, name="consent"),
    path(PANEL + "so-far/", own_views.summary, name="so_far"),
    path(PANEL + "you/", own_views.choices, name="choices"),
    path(PANEL + "you/another-device/", own_views.another_device, name="another_device"),
    path(PANEL + "you/answers.csv", own_views.download, name="download_answers"),
]
