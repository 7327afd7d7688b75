from django.urls import include, path

from validation.patients.views import datasets, uploading

TEAM = "studies/<int:study_id>/validation/patients/"

urlpatterns = [
    path(TEAM, datasets.datasets, name="datasets"),
    path(TEAM + "upload/", uploading.upload, name="upload_patients"),
    path(TEAM + "map/", uploading.map_patients, name="map_patients"),
    path(TEAM + "mappings/<int:saved_mapping_id>/", uploading.download_mapping, name="mapping"),
    path(TEAM + "<int:dataset_id>/", datasets.dataset, name="dataset"),
    path(TEAM + "<int:dataset_id>/delete/", datasets.delete, name="delete_dataset"),
    path(TEAM + "analyses/<int:analysis_id>/", datasets.analysis, name="analysis"),
    path("", include("validation.accuracy.urls")),
    path("", include("validation.evidence.urls")),
]
