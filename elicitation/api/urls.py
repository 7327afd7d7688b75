from django.urls import include, path
from drf_spectacular.views import SpectacularJSONAPIView

from elicitation.api import jobs, pages, rounds, studies
from elicitation.registry import plugins

_routes = [route for each in (studies, rounds, jobs) for route in each.urlpatterns]
_routes += [route for each in plugins() for route in each.api]

urlpatterns = [
    path("api/v1/", include((_routes, "api"))),
    path("api/v1/schema/", SpectacularJSONAPIView.as_view(), name="api_schema"),
    path("api/v1/docs/", pages.reference, name="api_reference"),
    path("account/tokens/", pages.tokens, name="tokens"),
]
