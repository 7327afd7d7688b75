from django.urls import path

from validation.triage import views

TEAM = "studies/<int:study_id>/validation/baselines/"

urlpatterns = [
    path(TEAM, views.results, name="baselines"),
    path(TEAM + "new/", views.start, name="start_baselines"),
    path(TEAM + "delete/", views.delete, name="delete_baselines"),
]
