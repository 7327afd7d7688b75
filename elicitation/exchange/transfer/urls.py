from django.urls import path

from elicitation.exchange.transfer import views

urlpatterns = [
    path("studies/import/", views.import_page, name="import_study"),
    path("studies/<int:study_id>/export/", views.export_page, name="export_study"),
    path("studies/<int:study_id>/export/files/study.zip", views.download, name="study_folder"),
]
