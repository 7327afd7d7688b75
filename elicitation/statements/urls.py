from django.urls import path

from elicitation.statements.views import importing, panel, team

app_name = "statements"
TEAM = "studies/<int:study_id>/statements/"
PANEL = "panel/<int:study_id>/statements/<int:round_id>/"

urlpatterns = [
    path(TEAM, team.lists, name="lists"),
    path(TEAM + "new/", team.write, name="add_list"),
    path(TEAM + "lists/<int:statement_list_id>/", team.write, name="change_list"),
    path(TEAM + "import/", importing.import_ratings, name="import"),
    path(TEAM + "rounds/<int:round_id>/", team.results, name="results"),
    path(TEAM + "rounds/<int:round_id>/results.csv", team.download, name="download"),
    path(TEAM + "rounds/<int:round_id>/undo/", importing.undo, name="undo_import"),
    path(PANEL, panel.answer, name="answer"),
    path(PANEL + "feedback/", panel.feedback, name="feedback"),
]
