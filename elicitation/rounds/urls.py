from django.urls import path
from django.views.generic import TemplateView

from elicitation.people.privacy import history
from elicitation.rounds import api
from elicitation.rounds.mail import views as mail_views
from elicitation.rounds.views import (
    comments,
    groups,
    joining,
    overview,
    own_data,
    panel,
    privacy,
    team,
)

STUDY = "studies/<int:study_id>/"
TEAM = STUDY + "rounds/"
MAIL = STUDY + "panel/mail/"
PANEL = "panel/<int:study_id>/"

# A service worker serves only the addresses below its own, so it cannot be a static file.
offline_worker = TemplateView.as_view(
    template_name="elicitation/panel/offline.js", content_type="text/javascript"
)

urlpatterns = [
    path(STUDY, overview.overview, name="study"),
    path(STUDY + "progress/<slug:stage>/", overview.progress, name="progress"),
    path(TEAM + "new/<slug:stage>/", team.new_round, name="new_round"),
    path(TEAM + "<int:round_id>/", team.round_page, name="round"),
    path(TEAM + "<int:round_id>/move/", team.move_round, name="move_round"),
    path(TEAM + "<int:round_id>/preview/", team.preview, name="preview"),
    path(TEAM + "<int:round_id>/comments/", comments.comments, name="comments"),
    path(TEAM + "<int:round_id>/groups/", groups.results_by_group, name="round_groups"),
    path(
        PANEL + "rounds/<int:round_id>/comments/",
        comments.released_comments,
        name="released_comments",
    ),
    path("offline.js", offline_worker, name="offline_worker"),
    path(PANEL, panel.tasks, name="tasks"),
    path(PANEL + "rounds/<int:round_id>/check/", panel.check, name="check"),
    path(PANEL + "rounds/<int:round_id>/answers/", api.answers, name="save_answers"),
    path(MAIL, mail_views.mail, name="mail"),
    path(MAIL + "test/", mail_views.try_mail, name="try_mail"),
    path(MAIL + "retry/", mail_views.retry, name="retry_mail"),
    path(MAIL + "remind/<int:round_id>/", mail_views.remind, name="remind"),
    path("join/<str:token>/", joining.join, name="join"),
    path(PANEL + "consent/", joining.consent, name="consent"),
    path(PANEL + "so-far/", own_data.summary, name="so_far"),
    path(PANEL + "you/", own_data.choices, name="choices"),
    path(PANEL + "you/another-device/", own_data.another_device, name="another_device"),
    path(PANEL + "you/answers.csv", own_data.download, name="download_answers"),
    path(STUDY + "privacy/", privacy.privacy, name="privacy"),
    path(STUDY + "consent-register.csv", privacy.consent_register, name="consent_register"),
    path(STUDY + "history/", history.history, name="history"),
    path(STUDY + "history.csv", history.download, name="download_history"),
]
