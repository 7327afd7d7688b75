from django.urls import path

from elicitation.exchange.example.voting import simulate_votes
from elicitation.exchange.paper import views as paper
from elicitation.exchange.report import views as report
from elicitation.exchange.transfer import views as transfer

STUDY = "studies/<int:study_id>/"
PAPER = STUDY + "rounds/<int:round_id>/paper/"
REPORT = STUDY + "report/"

urlpatterns = [
    path(PAPER, paper.overview, name="paper"),
    path(PAPER + "questions/", paper.questions, name="paper_questions"),
    path(PAPER + "<int:panellist_id>/", paper.entry, name="paper_entry"),
    path(
        STUDY + "panel/<int:panellist_id>/paper-consent/", paper.paper_consent, name="paper_consent"
    ),
    path("studies/import/", transfer.import_page, name="import_study"),
    path(STUDY + "export/", transfer.export_page, name="export_study"),
    path(STUDY + "export/files/study.zip", transfer.download, name="study_folder"),
    path(REPORT, report.page, name="report"),
    path(REPORT + "read/", report.read, name="read_report"),
    *(path(REPORT + f, report.download, {"file": f}, name=f"report_{f}") for f in report.FILES),
    path(STUDY + "workshops/<int:round_id>/simulate/", simulate_votes, name="workshop_simulate"),
]
