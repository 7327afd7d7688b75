from django.urls import path

from elicitation.workshop.papers import views

TEAM = "studies/<int:study_id>/workshops/<int:round_id>/"
PANEL = "panel/<int:study_id>/workshops/<int:round_id>/"

urlpatterns = [
    path(TEAM + "cards/", views.cards, name="workshop_cards"),
    path(TEAM + "minutes/", views.minutes, name="workshop_minutes"),
    path(PANEL + "pack/", views.pack, name="workshop_pack"),
]
