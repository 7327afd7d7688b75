"""Tokens, limits, JSON and refusals: what every endpoint shares."""

from collections.abc import Iterator
from dataclasses import asdict, is_dataclass
from fractions import Fraction
from typing import Any

from django.conf import settings
from django.http import Http404
from knox.auth import TokenAuthentication
from rest_framework import exceptions, serializers
from rest_framework.parsers import JSONParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder
from rest_framework.views import APIView

from elicitation.errors import InputError, NotAgreedError
from elicitation.files.sources import read_limited

MAX_JSON_BYTES = 2_500_000
MAX_PROBLEMS = 100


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
