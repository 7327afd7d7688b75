"""A panellist's pages about themselves."""

from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render

from elicitation.downloads import spreadsheet
from elicitation.errors import InputError
from elicitation.panel import leaving, links
from elicitation.panel.access import PanelRequest, Visitor, links_used, panel_view, sign_out
from elicitation.panel.download import answers_csv
from elicitation.panel.so_far import so_far


@panel_view()
def summary(request: PanelRequest, visitor: Visitor) -> HttpResponse:
    context = {"chapters": so_far(visitor.panellist)}
    return render(request, "elicitation/panel/so_far.html", context)


@panel_view(before_consent=True)
def choices(request: PanelRequest, visitor: Visitor) -> HttpResponse:
    person = visitor.panellist
    match action := request.POST.get("action"):
        case "stop":
            leaving.stop(panellist=person, by=None)
            return redirect("choices", person.study_id)
        case "rejoin":
            leaving.rejoin(panellist=person)
            return redirect("tasks", person.study_id)
        case "erase" | "sign_out":
            if action == "erase":
                leaving.erase(panellist=person, by=None)
            sign_out(request, person.study_id)
            return redirect("erased" if action == "erase" else "signed_out")
    consent = person.consents.select_related("text").order_by("text__version").last()
    return render(request, "elicitation/panel/choices.html", {"person": person, "consent": consent})


@panel_view(before_consent=True)
def download(request: PanelRequest, visitor: Visitor) -> FileResponse:
    return spreadsheet("my-answers.csv", answers_csv(visitor))


@panel_view(before_consent=True)
def another_device(request: PanelRequest, visitor: Visitor) -> HttpResponse:
    context = {}
    if request.method == "POST":
        try:
            path = links.device_link(visitor=visitor, used=links_used(request, request.study.pk))
        except InputError:  # They were signed out meanwhile, which that page explains.
            return redirect("tasks", request.study.pk)
        url = links.site_address(request) + path
        context = {"url": url, "code": links.qr_code(url)}
    return render(request, "elicitation/panel/another_device.html", context)
