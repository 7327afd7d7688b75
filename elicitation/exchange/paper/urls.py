from django.urls import path

from elicitation.exchange.paper import consent, views

ROUND = "studies/<int:study_id>/rounds/<int:round_id>/paper/"
PERSON = "studies/<int:study_id>/panel/<int:panellist_id>/"

urlpatterns = [
    path(ROUND, views.overview, name="paper"),
    path(ROUND + "questions/", views.questions, name="paper_questions"),
    path(ROUND + "<int:panellist_id>/", views.entry, name="paper_entry"),
    path(PERSON + "paper-consent/", consent.paper_consent, name="paper_consent"),
]
