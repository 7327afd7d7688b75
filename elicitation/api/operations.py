"""What an API operation declares: who may call it, what it takes and what it gives."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.views.decorators.cache import never_cache
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from elicitation.api.base import Endpoint, ProblemsSerializer, UploadSerializer, validated
from elicitation.people.permissions import ALLOWED, Can

STUDY = "studies/<int:study_id>/"
FILE = OpenApiTypes.BINARY
OBJECT = OpenApiTypes.OBJECT


@dataclass(frozen=True)
class Operation:
    """`work` gets the request, then `study`, the URL's other ids and the fields of `takes`."""

    work: Callable[..., Any]
    need: Can | None  # None only outside any study.
    takes: Any
    gives: Any
    status: int

    def __call__(self, request: Request, study_id: int | None = None, **ids: Any) -> Any:
        if study_id is not None:
            memberships = request.user.memberships.select_related("study")
            membership = get_object_or_404(memberships, study_id=study_id)
            if self.need not in ALLOWED[membership.role]:
                raise PermissionDenied
            ids["study"] = membership.study
        fields = validated(self.takes, request.data) if self.takes else {}
        result = self.work(request, **ids, **fields)
        if isinstance(result, HttpResponseBase):
            return result
        if self.gives not in (None, OBJECT):
            result = self.gives.to_representation(result)
        return Response(result, self.status if self.gives else 204)


def operation(
    need: Can | None, *, takes: Any = None, gives: Any = None, status: int = 200
) -> Callable[[Callable[..., Any]], Operation]:
    """`takes` is a serializer's class. `gives` is a serializer, `OBJECT`, `FILE` or nothing."""
    return lambda work: Operation(work, need, takes, gives, status)


def route(pattern: str, name: str, **methods: Operation) -> URLPattern:
    members: dict[str, Any] = {method: _handler(each) for method, each in methods.items()}
    if any(each.takes is UploadSerializer for each in methods.values()):
        members["parser_classes"] = [MultiPartParser]
    view: Any = type(name, (Endpoint,), members)
    return path(pattern, never_cache(view.as_view()), name=name)


def only_versioned(endpoints: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """The schema leaves out what the site's own pages call."""
    return [endpoint for endpoint in endpoints if endpoint[0].startswith("/api/")]


def _handler(each: Operation) -> Callable[..., Any]:
    status = each.status if each.gives else 204
    success = (status, "application/octet-stream") if each.gives is FILE else status
    right = f"Needs the right to {each.need}." if each.need else ""

    @extend_schema(
        operation_id=each.work.__name__,
        summary=each.work.__name__.replace("_", " ").capitalize(),
        description=f"{each.work.__doc__ or ''} {right}".strip(),
        tags=[each.work.__module__.removesuffix(".api").rpartition(".")[2]],
        request=each.takes,
        responses={success: each.gives, "4XX": ProblemsSerializer},
    )
    def handle(view: Endpoint, request: Request, **ids: Any) -> Any:
        return each(request, **ids)

    return handle
