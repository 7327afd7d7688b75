from django.urls import path

from structure.editor.views import editor
from structure.views import asking, panel, reasons, team, workshop

app_name = "structure"
TEAM = "studies/<int:study_id>/structure/"
PANEL = "panel/<int:study_id>/structure/<int:round_id>/"

urlpatterns = [
    path(TEAM, team.links, name="links"),
    path(TEAM + "add/", team.add_link, name="add_link"),
    path(TEAM + "links/<int:cause_id>/<int:effect_id>/", team.decide, name="decide"),
    path(TEAM + "links/<int:cause_id>/<int:effect_id>/why/", reasons.reasons, name="reasons"),
    path(TEAM + "edit/", editor, name="editor"),
    path(TEAM + "asking/", asking.asking, name="asking"),
    path(TEAM + "confirm/", team.confirm, name="confirm"),
    path(TEAM + "rounds/<int:round_id>/", team.results, name="results"),
    path(TEAM + "try/", workshop.try_links, name="try_links"),
    path(TEAM + "rounds/<int:round_id>/picture/", workshop.picture, name="picture"),
    path(PANEL, panel.answer, name="answer"),
    path(PANEL + "feedback/", panel.feedback, name="feedback"),
]
