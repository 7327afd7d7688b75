from django.contrib.auth.views import LogoutView
from django.urls import path

from elicitation.people.accounts import team_views, views

urlpatterns = [
    path("sign-in/", views.sign_in, name="sign_in"),
    path("sign-out/", LogoutView.as_view(), name="sign_out"),
    path("enter/first/<str:token>/", views.first_account, name="first_account"),
    path("enter/demo/<str:token>/", views.demo_sign_in, name="demo_sign_in"),
    path("enter/team/<str:token>/", team_views.follow_invitation, name="team_invitation"),
    path(
        "enter/reset/<str:uidb64>/<str:token>/",
        views.ChoosePasswordView.as_view(),
        name="choose_password",
    ),
    path("account/join/", team_views.join_team, name="join_team"),
    path("account/password/", views.ChangePasswordView.as_view(), name="change_password"),
    path("account/password/reset/", views.ResetPasswordView.as_view(), name="reset_password"),
    path("studies/<int:study_id>/team/", team_views.team_page, name="team"),
    path("studies/<int:study_id>/team/change/", team_views.change_team, name="change_team"),
]
