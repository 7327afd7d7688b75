from django.urls import path

from elicitation.exchange.example.voting import simulate_votes

WORKSHOP = "studies/<int:study_id>/workshops/<int:round_id>/"

urlpatterns = [path(WORKSHOP + "simulate/", simulate_votes, name="workshop_simulate")]
