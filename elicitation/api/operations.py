"""What every API operation shares, and how one declares who may call it, its input and output."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, is_dataclass
from fractions import Fraction
from typing import Any

from django.conf import settings
from django.http import Http404
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from django.views.decorators.cache import never_cache
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from knox.auth import TokenAuthentication
from rest_framework import exceptions, serializers
from rest_framework.exceptions import PermissionDenied
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder
from rest_framework.views import APIView

from elicitation.errors import InputError, NotAgreedError
from elicitation.files.sources import read_limited
from elicitation.people.permissions import ALLOWED, Can

MAX_JSON_BYTES = 2_500_000
MAX_PROBLEMS = 100
STUDY = "studies/<int:study_id>/"
FILE = OpenApiTypes.BINARY
OBJECT = OpenApiTypes.OBJECT


class ProblemsSerializer(serializers.Serializer):
    problems = serializers.ListField(child=serializers.CharField())


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField()

    def validate_file(self, file: Any) -> tuple[str, bytes]:
        return file.name, read_limited(file.name, file)


class _Encoder(JSONEncoder):
    def default(self, obj: Any) -> Any:
        if is_dataclass(obj) and not isinstance(obj, type):
            return asdict(obj)
        return float(obj) if isinstance(obj, Fraction) else super().default(obj)


class _Renderer(JSONRenderer):
    encoder_class = _Encoder
    ensure_ascii = True  # A refusal may quote half of a surrogate pair, which UTF-8 cannot hold.


class Endpoint(APIView):
    authentication_classes = [TokenAuthentication]
    renderer_classes = [_Renderer]
    parser_classes = [JSONParser]
    metadata_class = None

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A download is what its address says, whatever the client accepts."""
        return super().perform_content_negotiation(request, force=True)

    def initial(self, request: Request, *args: Any, **ids: Any) -> None:
        super().initial(request, *args, **ids)
        if request.user.is_demo and not settings.DEMO:
            raise exceptions.AuthenticationFailed("An example account works only in the demo.")
        is_upload = request.content_type.startswith("multipart/")
        if not is_upload and int(request.META.get("CONTENT_LENGTH") or 0) > MAX_JSON_BYTES:
            raise InputError(f"A request holds at most {MAX_JSON_BYTES:,} bytes of JSON.")

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, InputError):
            exc = exceptions.ValidationError(list(exc.problems))
        elif isinstance(exc, NotAgreedError):
            advice = ["Nothing has changed. To go ahead, send it again with “set_aside”: true."]
            if exc.renames:
                advice.append("If it is only a rewording, send “reworded”: true.")
            exc = exceptions.ValidationError([*exc.args, *advice])
        elif isinstance(exc, RecursionError):
            exc = exceptions.ParseError("The JSON is nested too deeply.")
        elif isinstance(exc, Http404):
            exc = exceptions.NotFound()
        response = super().handle_exception(exc)
        response.data = {"problems": list(_problems(response.data))[:MAX_PROBLEMS]}
        return response


def validated(takes: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    """A misspelt field is refused, or its default would be used without a word."""
    reader = takes(data=data)
    reader.is_valid(raise_exception=True)
    if unknown := [name for name in data if name not in reader.fields]:
        raise InputError(*(f"There is no field called “{name}”." for name in unknown))
    return reader.validated_data


def _problems(detail: Any, place: str = "") -> Iterator[str]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            is_general = key in ("detail", "non_field_errors")
            yield from _problems(inner, place if is_general else f"{place}.{key}".lstrip("."))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _problems(inner, place if isinstance(inner, str) else f"{place}.{index}")
    else:
        yield f"{place}: {detail}" if place else str(detail)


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
