from django.urls import path

from validation.saved_cases import views

CASE = "studies/<int:study_id>/validation/saved-case/"

urlpatterns = [
    path(CASE, views.upload, name="open_case"),
    path(CASE + "trace/", views.trace, name="trace_case"),
    path(CASE + "send-back/", views.send_back, name="send_case_back"),
    path(CASE + "scenario/", views.as_scenario, name="case_as_scenario"),
    path(CASE + "expectation/", views.as_expectation, name="case_as_expectation"),
]
