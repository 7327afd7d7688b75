from django.urls import include, path

from validation.triage import batch_views, lexicon_views

TEAM = "studies/<int:study_id>/validation/letters/"
BATCH = TEAM + "<int:letter_batch_id>/"

urlpatterns = [
    path(TEAM, batch_views.letters, name="letters"),
    path(TEAM + "upload/", batch_views.upload, name="upload_letters"),
    path(TEAM + "lexicon/", lexicon_views.lexicon, name="lexicon"),
    path(TEAM + "lexicon/upload/", lexicon_views.upload, name="upload_lexicon"),
    path(TEAM + "lexicon/download/", lexicon_views.download, name="download_lexicon"),
    path(TEAM + "lexicon/try/", lexicon_views.try_letter, name="try_lexicon"),
    path(TEAM + "findings/<int:number>/", lexicon_views.findings, name="letter_findings"),
    path(BATCH, batch_views.batch, name="letter_batch"),
    path(BATCH + "download/", batch_views.download, name="download_letter_batch"),
    path(BATCH + "unclear/", batch_views.settle, name="settle_letter_batch"),
    path(BATCH + "delete/", batch_views.delete, name="delete_letter_batch"),
    path("", include("validation.triage.baselines.urls")),
]
