"""The report page, and its downloads."""

from collections.abc import Callable

from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.utils.text import slugify

from elicitation.documents import writers
from elicitation.documents.blocks import Document
from elicitation.documents.writers import POLICY, to_html
from elicitation.downloads import attachment
from elicitation.exchange.report.assemble import protocol_of, report_html, report_of, stale_parts
from elicitation.jobs import enqueue
from elicitation.models import Study
from elicitation.people.permissions import Can, TeamRequest, team_view


def _word(document: Document) -> bytes:
    from elicitation.documents.word import to_word  # Other pages need not wait for python-docx.

    return to_word(document)


FILES: dict[str, tuple[Callable[[Study], Document], Callable[[Document], bytes]]] = {
    "protocol.docx": (protocol_of, _word),
    "report.html": (report_of, lambda document: to_html(document).encode()),
    "report.docx": (report_of, _word),
    "tables.xlsx": (report_of, writers.workbook),
    "tables.zip": (report_of, writers.tables_zip),
    "figures.zip": (report_of, writers.figures_zip),
}


@team_view(Can.VIEW, to_post=Can.RUN)
def page(request: TeamRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        return redirect(enqueue(study, "prepare_report", study_id=study.pk))
    return render(request, "elicitation/report.html", {"stale": stale_parts(study)})


@team_view(Can.VIEW)
def read(request: TeamRequest, study: Study) -> HttpResponse:
    """The file carries its own styles, so it needs a policy of its own."""
    return HttpResponse(report_html(study), headers={"Content-Security-Policy": POLICY})


@team_view(Can.VIEW)
def download(request: TeamRequest, study: Study, file: str) -> FileResponse:
    assemble, write = FILES[file]
    name = f"{slugify(study.title)[:60] or 'study'}-{file}"
    return attachment(name, write(assemble(study)))
