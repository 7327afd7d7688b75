from django.urls import path

from probabilities.views import discussion, planning, rounds
from probabilities.views.planning import expertise, minutes, seen
from probabilities.views.rounds import training

TEAM = "studies/<int:study_id>/probabilities/<int:round_id>/"
PANEL = "panel/<int:study_id>/probabilities/<int:round_id>/"

urlpatterns = [
    path(TEAM, rounds.results, name="results"),
    path("studies/<int:study_id>/probabilities/wording/", planning.proofread, name="proofread"),
    path("studies/<int:study_id>/probabilities/minutes/", minutes, name="minutes"),
    path(
        "studies/<int:study_id>/probabilities/discussion/", discussion.discussion, name="discussion"
    ),
    path(PANEL + "expertise/", expertise, name="expertise"),
    path(PANEL + "seen/", seen, name="seen"),
    path(PANEL + "warm-up/", training, name="training"),
    path(PANEL, rounds.answer, name="answer"),
    path(PANEL + "feedback/", rounds.feedback, name="feedback"),
]
