from django.urls import path

from validation.publishing import public, views

TEAM = "studies/<int:study_id>/publications/"
LINK = TEAM + "links/<int:clinic_link_id>/"
PUBLIC = "calculate/<str:token>/"

urlpatterns = [
    path(TEAM, views.publications, name="publications"),
    path(TEAM + "new/", views.publish, name="publish"),
    path(TEAM + "<int:publication_id>/", views.publication, name="publication"),
    path(LINK + "download/", views.download, name="download_calculator"),
    path(LINK + "revoke/", views.revoke, name="revoke_link"),
    path(PUBLIC, public.calculator, name="calculator"),
    path(PUBLIC + "changes/", public.what_changed, name="calculator_changes"),
    path(PUBLIC + "download/", public.download, name="calculator_file"),
]
