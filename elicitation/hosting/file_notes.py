"""Shows on the site what the readers of an upload had to say."""

from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse

from elicitation.files.notes import notes_to

Handler = Callable[[HttpRequest], HttpResponse]


def file_notes(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with notes_to(lambda sentence: messages.warning(request, sentence)):
            return get_response(request)

    return middleware
