from django.urls import path

from elicitation.people.studies import views

urlpatterns = [
    path("", views.home, name="home"),
    path("studies/new/", views.new_study, name="new_study"),
    path("studies/<int:study_id>/settings/", views.change_study, name="change_study"),
    path("studies/<int:study_id>/remove/", views.remove_study, name="remove_study"),
    path("studies/<int:study_id>/jobs/<int:job_id>/", views.job, name="job"),
    path("studies/<int:study_id>/jobs/<int:job_id>/retry/", views.retry, name="retry_job"),
]
