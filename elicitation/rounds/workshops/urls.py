from django.urls import path

from elicitation.rounds.workshops.views import panel, printing, shared_device, team

TEAM = "studies/<int:study_id>/workshops/"
ROOM = TEAM + "<int:round_id>/"
PANEL = "panel/<int:study_id>/workshops/<int:round_id>/"

urlpatterns = [
    path(TEAM + "new/<slug:stage>/", team.new_workshop, name="new_workshop"),
    path(ROOM, team.control, name="workshop_control"),
    path(ROOM + "agenda/", team.change_agenda, name="workshop_agenda"),
    path(ROOM + "projector/", team.projector, name="workshop_projector"),
    path(ROOM + "pulse/", team.team_pulse, name="workshop_pulse"),
    path(ROOM + "notes/", team.notes, name="workshop_notes"),
    path(ROOM + "attendance/", team.attendance, name="workshop_attendance"),
    path(PANEL, panel.follow, name="workshop"),
    path(PANEL + "pulse/", panel.phone_pulse, name="workshop_phone_pulse"),
    path("vote/<str:token>/", shared_device.shared, name="workshop_shared"),
    path(ROOM + "cards/", printing.cards, name="workshop_cards"),
    path(ROOM + "minutes/", printing.minutes, name="workshop_minutes"),
    path(PANEL + "pack/", printing.pack, name="workshop_pack"),
]
