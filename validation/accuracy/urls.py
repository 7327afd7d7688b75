from django.urls import path

from validation.accuracy import views
from validation.accuracy import views as calculator

TEAM = "studies/<int:study_id>/validation/"

urlpatterns = [
    path(TEAM + "patients/<int:dataset_id>/accuracy/", views.start, name="start_accuracy"),
    path(TEAM + "patients/analyses/<int:analysis_id>/accuracy/", views.result, name="accuracy"),
    path(TEAM + "base-rates/", calculator.calculator, name="base_rates"),
]
