from django.conf import settings
from django.urls import include, path

from elicitation.hosting.health import health

urlpatterns = [
    path("health/", health, name="health"),
    path("", include("elicitation.people.accounts.urls")),
    path("", include("elicitation.api.urls")),
    path("", include("elicitation.people.studies.urls")),
    path("", include("elicitation.people.panel.urls")),
    path("", include("elicitation.rounds.urls")),
    path("", include("elicitation.exchange.urls")),
    path("", include("elicitation.rounds.workshops.urls")),
    *(path("", include((f"{app}.urls", app))) for app in settings.STAGE_APPS),
]
