from django.urls import path

from validation.evidence import views

DATASET = "studies/<int:study_id>/validation/patients/<int:dataset_id>/"
ANALYSIS = "studies/<int:study_id>/validation/patients/analyses/<int:analysis_id>/"

urlpatterns = [
    *(
        path(f"{DATASET}{kind}/", views.start, {"kind": kind}, name=f"start_{kind}")
        for kind in ("links", "strength", "update")
    ),
    path(ANALYSIS + "links/", views.links, name="link_tests"),
    path(ANALYSIS + "strength/", views.strength, name="strength"),
    path(ANALYSIS + "update/", views.update, name="update"),
]
