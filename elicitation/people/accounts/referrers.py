"""Keeping an address that holds a token out of the requests that its page makes."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse

from elicitation.config.logs import TOKEN_PATH

Handler = Callable[[HttpRequest], HttpResponse]


def token_free_referrers(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if TOKEN_PATH.match(request.path):
            # With no-referrer, browsers post forms from a null origin, which fails the CSRF check.
            response["Referrer-Policy"] = "strict-origin"
        return response

    return respond
