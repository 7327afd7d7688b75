from django.urls import path

from variables.views import definitions, panel, results

app_name = "variables"
TEAM = "studies/<int:study_id>/variables/"
PANEL = "panel/<int:study_id>/variables/<int:round_id>/"

urlpatterns = [
    path(TEAM, definitions.variable_list, name="list"),
    path(TEAM + "<int:variable_id>/", definitions.change, name="change"),
    path(TEAM + "<int:variable_id>/remove/", definitions.remove, name="remove"),
    path(TEAM + "<int:variable_id>/overrule/", results.overrule, name="overrule"),
    path(TEAM + "rounds/<int:round_id>/", results.results, name="results"),
    path(TEAM + "decide/", results.decide, name="decide"),
    path(TEAM + "tidy/", results.tidy, name="tidy"),
    path(PANEL, panel.answer, name="answer"),
    path(PANEL + "feedback/", panel.feedback, name="feedback"),
]
