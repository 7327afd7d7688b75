from django.urls import path

from elicitation.people.studies import job_views

urlpatterns = [
    path("studies/<int:study_id>/jobs/<int:job_id>/", job_views.job, name="job"),
    path("studies/<int:study_id>/jobs/<int:job_id>/retry/", job_views.retry, name="retry_job"),
]
