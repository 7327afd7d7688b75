"""Pages for someone with no personal link. Neither reveals who is on a panel."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache

from elicitation.forms import posted, problems_shown_on
from elicitation.models import Study
from elicitation.people.mail.availability import obstacle
from elicitation.people.panel import applications
from elicitation.people.panel.addresses import request_link
from elicitation.people.panel.forms import AddressForm, ApplyForm


@never_cache
def apply(request: HttpRequest, token: str) -> HttpResponse:
    study = Study.objects.filter(open_token=token).first()
    if study is None:
        return render(request, "elicitation/panel/link_refused.html", status=404)
    form = ApplyForm(posted(request))
    if form.is_valid():
        with problems_shown_on(form):
            applications.apply(study=study, **form.cleaned_data)
    context = {"study": study, "form": form, "text": study.consent_texts.latest()}
    return render(request, "elicitation/panel/apply.html", context)


@never_cache
def lost_link(request: HttpRequest) -> HttpResponse:
    form, can_mail = AddressForm(posted(request)), not obstacle()
    if can_mail and form.is_valid():
        request_link(form.cleaned_data["email"])
    return render(request, "elicitation/panel/lost_link.html", {"form": form, "can_mail": can_mail})
