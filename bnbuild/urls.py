from django.urls import path

from bnbuild import adopting_views, amendment_views, bias_views, importing, review, uploading, views
from bnbuild.planning.views import rehearsal

TEAM = "studies/<int:study_id>/bnbuild/"

urlpatterns = [
    path(TEAM + "rehearsal/", rehearsal, name="rehearsal"),
    path(TEAM + "build/", views.build, name="build"),
    path(TEAM + "import/", importing.import_network, name="import_network"),
    path(TEAM + "<int:number>/roles/", importing.roles, name="roles"),
    path(TEAM + "<int:number>/structure/", adopting_views.use_structure, name="use_structure"),
    path(TEAM + "upload/", uploading.upload_table, name="upload_table"),
    path(TEAM + "upload/template/", uploading.table_template, name="table_template"),
    path(TEAM + "<int:number>/", views.network, name="network"),
    path(TEAM + "published/", bias_views.published, name="published"),
    path(TEAM + "correction/", bias_views.correction, name="correction"),
    path(TEAM + "amendments/", amendment_views.amendments, name="amendments"),
    path(TEAM + "amendments/undo/", amendment_views.undo, name="undo_amendment"),
    path(TEAM + "amendments/<int:variable_id>/", amendment_views.amend, name="amend"),
    path(TEAM + "<int:number>/review/", review.review, name="review"),
    path(TEAM + "<int:number>/tables/<int:place>/", views.table, name="table"),
    path(TEAM + "<int:number>/files/<str:name>", views.download, name="download"),
]
