from django.urls import path

from elicitation.rounds.workshops.views import printing

TEAM = "studies/<int:study_id>/workshops/<int:round_id>/"
PANEL = "panel/<int:study_id>/workshops/<int:round_id>/"

urlpatterns = [
    path(TEAM + "cards/", printing.cards, name="workshop_cards"),
    path(TEAM + "minutes/", printing.minutes, name="workshop_minutes"),
    path(PANEL + "pack/", printing.pack, name="workshop_pack"),
]
