from django.conf import settings
from django.urls import include, path

from elicitation.hosting.health import health
from elicitation.manual import manual

urlpatterns = [
    path("manual/", manual, name="manual"),
    path("manual/<slug:name>/", manual, name="manual_page"),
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
