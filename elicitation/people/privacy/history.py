"""Reading the audit trail."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from django.core.paginator import Paginator
from django.http import FileResponse, HttpResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext as _

from elicitation.downloads import spreadsheet
from elicitation.files.output import csv_text
from elicitation.models import AuditEntry, Study
from elicitation.people.permissions import Can, TeamRequest, team_view


@team_view(Can.VIEW)
def history(request: TeamRequest, study: Study) -> HttpResponse:
    entries = study.audit.select_related("user").order_by("-pk")
    page = Paginator(entries, 200).get_page(request.GET.get("page"))
    context = {"page": page, "lines": list(_lines(request, page))}
    return render(request, "elicitation/history.html", context)


@team_view(Can.VIEW)
def download(request: TeamRequest, study: Study) -> FileResponse:
    lines = _lines(request, study.audit.select_related("user").order_by("pk"))
    rows = ((at.isoformat(timespec="seconds"), *rest) for at, *rest in lines)
    return spreadsheet("history.csv", csv_text(["when", "who", "about", "what"], rows))


def _lines(
    request: TeamRequest, entries: Iterable[AuditEntry]
) -> Iterator[tuple[datetime, str, str, str]]:
    people = request.study.panellists.values_list("pk", "name")
    names = dict(people) if Can.RUN in request.can else {}
    for entry in entries:
        about = ""
        if person := entry.panellist_id:
            about = names.get(person) or _("Person %(number)s") % {"number": person}
        who = entry.user.name if entry.user else "Delphinet"
        yield timezone.localtime(entry.at), who, about, entry.text
