from django.urls import path

from elicitation.statements import import_views, panel_views, team_views

app_name = "statements"
TEAM = "studies/<int:study_id>/statements/"
PANEL = "panel/<int:study_id>/statements/<int:round_id>/"

urlpatterns = [
    path(TEAM, team_views.lists, name="lists"),
    path(TEAM + "new/", team_views.write, name="add_list"),
    path(TEAM + "lists/<int:statement_list_id>/", team_views.write, name="change_list"),
    path(TEAM + "import/", import_views.import_ratings, name="import"),
    path(TEAM + "rounds/<int:round_id>/", team_views.results, name="results"),
    path(TEAM + "rounds/<int:round_id>/results.csv", team_views.download, name="download"),
    path(TEAM + "rounds/<int:round_id>/undo/", import_views.undo, name="undo_import"),
    path(PANEL, panel_views.answer, name="answer"),
    path(PANEL + "feedback/", panel_views.feedback, name="feedback"),
]
