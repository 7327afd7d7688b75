from django.urls import include, path

from validation.letters.views import batches, lexicon

TEAM = "studies/<int:study_id>/validation/letters/"
BATCH = TEAM + "<int:letter_batch_id>/"

urlpatterns = [
    path(TEAM, batches.letters, name="letters"),
    path(TEAM + "upload/", batches.upload, name="upload_letters"),
    path(TEAM + "lexicon/", lexicon.lexicon, name="lexicon"),
    path(TEAM + "lexicon/upload/", lexicon.upload, name="upload_lexicon"),
    path(TEAM + "lexicon/download/", lexicon.download, name="download_lexicon"),
    path(TEAM + "lexicon/try/", lexicon.try_letter, name="try_lexicon"),
    path(TEAM + "findings/<int:number>/", lexicon.findings, name="letter_findings"),
    path(BATCH, batches.batch, name="letter_batch"),
    path(BATCH + "download/", batches.download, name="download_letter_batch"),
    path(BATCH + "unclear/", batches.settle, name="settle_letter_batch"),
    path(BATCH + "delete/", batches.delete, name="delete_letter_batch"),
    path("", include("validation.triage.urls")),
]
