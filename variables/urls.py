from django.urls import path

from variables.views import panel, team

app_name = "variables"
TEAM = "studies/<int:study_id>/variables/"
PANEL = "panel/<int:study_id>/variables/<int:round_id>/"

urlpatterns = [
    path(TEAM, team.variable_list, name="list"),
    path(TEAM + "<int:variable_id>/", team.change, name="change"),
    path(TEAM + "<int:variable_id>/remove/", team.remove, name="remove"),
    path(TEAM + "<int:variable_id>/overrule/", team.overrule, name="overrule"),
    path(TEAM + "rounds/<int:round_id>/", team.results, name="results"),
    path(TEAM + "categories/", team.categories, name="categories"),
    path(TEAM + "decide/", team.decide, name="decide"),
    path(TEAM + "tidy/", team.tidy, name="tidy"),
    path(PANEL, panel.answer, name="answer"),
    path(PANEL + "feedback/", panel.feedback, name="feedback"),
]
