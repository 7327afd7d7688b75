"""What a link opens, with no account. Nothing here reads a request's body or sets a cookie."""

from collections.abc import Callable
from functools import wraps

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.http.response import HttpResponseBase
from django.template.loader import render_to_string
from django.utils.text import slugify
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from elicitation.downloads import attachment
from elicitation.languages import in_language
from validation.calculator.page import Page
from validation.models import ClinicLink
from validation.publishing.changes import changes_between
from validation.publishing.queries import newest_after, page_of, previous, same_clinic
from validation.publishing.stored import Contents

READING = ("GET", "HEAD")


def by_link(view: Callable[[ClinicLink], HttpResponseBase]) -> Callable[..., HttpResponseBase]:
    @csrf_exempt
    @never_cache
    @wraps(view)
    def opened(request: HttpRequest, token: str) -> HttpResponseBase:
        link = ClinicLink.objects.filter(token=token).first() if token.isprintable() else None
        language = token.partition("-")[0]
        with in_language(language if language in dict(settings.LANGUAGES) else "en"):
            response: HttpResponseBase
            if link is None:
                page = render_to_string("validation/publishing/withdrawn.html")
                response = HttpResponse(page, status=404)
            elif request.method in READING:
                response = view(link)
            else:
                response = HttpResponseNotAllowed(READING)
        response["X-Robots-Tag"] = "noindex, nofollow, noarchive"
        return response

    return opened


def shown(page: Page) -> HttpResponse:
    return HttpResponse(page.html, headers={"Content-Security-Policy": page.policy})


def as_file(link: ClinicLink) -> HttpResponseBase:
    name = slugify(f"calculator {link.name} v{link.publication.version.number}")
    return attachment(f"{name}.html", page_of(link, online=False).html)


@by_link
def calculator(link: ClinicLink) -> HttpResponse:
    return shown(page_of(link, online=True))


@by_link
def what_changed(link: ClinicLink) -> HttpResponse:
    """From a superseded link to the newest publication, or else from the one before to its own."""
    own = link.publication
    if newest := newest_after(own):
        context = changes_between(own, newest) | {"newer": same_clinic(link, newest)}
    else:
        context = changes_between(previous(own) or own, own)
    context |= {"link": link, "card": Contents.of(own).card}
    return HttpResponse(render_to_string("validation/publishing/what_changed.html", context))


download = by_link(as_file)
