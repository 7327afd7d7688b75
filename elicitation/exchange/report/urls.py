from django.urls import path

from elicitation.exchange.report import views

BASE = "studies/<int:study_id>/report/"

urlpatterns = [
    path(BASE, views.page, name="report"),
    path(f"{BASE}read/", views.read, name="read_report"),
    *(path(BASE + f, views.download, {"file": f}, name=f"report_{f}") for f in views.FILES),
]
