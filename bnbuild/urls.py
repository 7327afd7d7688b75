from django.urls import path

from bnbuild.views import amendments, importing, literature, networks, sources
from bnbuild.views import amendments as bias
from bnbuild.views import importing as adopting_views
from bnbuild.views import importing as uploading
from bnbuild.views import networks as review
from bnbuild.views.groups import groups
from bnbuild.views.reasons import reasons
from bnbuild.views.rehearsal import rehearsal

TEAM = "studies/<int:study_id>/bnbuild/"

urlpatterns = [
    path(TEAM + "rehearsal/", rehearsal, name="rehearsal"),
    path(TEAM + "build/", networks.build, name="build"),
    path(TEAM + "sources/", sources.sources, name="sources"),
    path(TEAM + "sources/<int:variable_id>/", sources.source, name="source"),
    path(TEAM + "import/", importing.import_network, name="import_network"),
    path(TEAM + "<int:number>/roles/", importing.roles, name="roles"),
    path(TEAM + "<int:number>/structure/", adopting_views.use_structure, name="use_structure"),
    path(TEAM + "upload/", uploading.upload_table, name="upload_table"),
    path(TEAM + "upload/template/", uploading.table_template, name="table_template"),
    path(TEAM + "<int:number>/", networks.network, name="network"),
    path(TEAM + "published/", literature.published, name="published"),
    path(TEAM + "published/suggested/", literature.suggested, name="suggested_figures"),
    path(TEAM + "published/figure/", literature.figure, name="figure"),
    path(TEAM + "published/upload/", literature.upload, name="upload_figures"),
    path(TEAM + "published/template/", literature.template, name="figures_template"),
    path(TEAM + "correction/", bias.correction, name="correction"),
    path(TEAM + "amendments/", amendments.amendments, name="amendments"),
    path(TEAM + "amendments/undo/", amendments.undo, name="undo_amendment"),
    path(TEAM + "amendments/<int:variable_id>/", amendments.amend, name="amend"),
    path(TEAM + "<int:number>/groups/", groups, name="groups"),
    path(TEAM + "<int:number>/review/", review.review, name="review"),
    path(TEAM + "<int:number>/tables/<int:place>/", networks.table, name="table"),
    path(TEAM + "<int:number>/tables/<int:place>/why/", reasons, name="reasons"),
    path(TEAM + "<int:number>/files/<str:name>", networks.download, name="download"),
]
