from django.urls import include, path

from validation.decisions.views import decision_rule
from validation.scenarios.views import panel, results, team

TEAM = "studies/<int:study_id>/validation/"
PANEL = "panel/<int:study_id>/validation/"

urlpatterns = [
    path("", include("validation.explorer.urls")),
    path("", include("validation.patients.urls")),
    path("", include("validation.letters.urls")),
    path(TEAM + "decision/", decision_rule, name="decision_rule"),
    path(TEAM + "scenarios/", team.scenarios, name="scenarios"),
    path(TEAM + "scenarios/new/", team.write, name="add_scenario"),
    path(TEAM + "scenarios/<int:scenario_id>/", team.write, name="change_scenario"),
    path(TEAM + "scenarios/<int:scenario_id>/remove/", team.remove, name="remove_scenario"),
    path(TEAM + "scenarios/draw/", team.draw, name="draw_scenarios"),
    path(TEAM + "prepare/", team.prepare, name="prepare"),
    path(TEAM + "send-back/", results.send_back, name="send_back"),
    path(TEAM + "compare/", results.compare, name="compare"),
    path(TEAM + "<int:round_id>/results/", results.results, name="results"),
    path(PANEL + "<int:round_id>/", panel.answer, name="answer"),
    path(PANEL + "<int:round_id>/feedback/", panel.feedback, name="feedback"),
]
