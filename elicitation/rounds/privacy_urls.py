from django.urls import path

from elicitation.people.privacy import history
from elicitation.rounds.views import privacy

STUDY = "studies/<int:study_id>/"
urlpatterns = [
    path(STUDY + "privacy/", privacy.privacy, name="privacy"),
    path(STUDY + "consent-register.csv", privacy.consent_register, name="consent_register"),
    path(STUDY + "history/", history.history, name="history"),
    path(STUDY + "history.csv", history.download, name="download_history"),
]
