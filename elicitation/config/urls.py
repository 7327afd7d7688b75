from django.conf import settings
from django.urls import include, path

from elicitation.serving.health import health

urlpatterns = [
    path("health/", health, name="health"),
    path("", include("elicitation.accounts.urls")),
    path("", include("elicitation.api.urls")),
    path("", include("elicitation.studies.urls")),
    path("", include("elicitation.privacy.urls")),
    path("", include("elicitation.panel.urls")),
    path("", include("elicitation.rounds.urls")),
    path("", include("elicitation.paper.urls")),
    path("", include("elicitation.workshop.urls")),
    path("", include("elicitation.jobs.urls")),
    path("", include("elicitation.transfer.urls")),
    path("", include("elicitation.report.urls")),
    path("", include("elicitation.example.urls")),
    *(path("", include((f"{app}.urls", app))) for app in settings.STAGE_APPS),
]
