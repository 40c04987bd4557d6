from django.contrib.auth.views import LoginView, LogoutView
from django.urls import path

from metacrowd.accounts import api as calls
from metacrowd.accounts import views

SWITCHES = {"enable": True, "disable": False}

pages = [
    path("sign-in/", LoginView.as_view(template_name="accounts/sign_in.html"), name="sign-in"),
    path("sign-in/forgot/", views.forgot, name="forgot"),
    path("sign-out/", LogoutView.as_view(), name="sign-out"),
    path("welcome/<slug:secret>/", views.welcome, name="welcome"),
    path("resume/<id:worker_id>/<slug:signature>/", views.resume, name="resume"),
    path("account/", views.account, name="account"),
    path("account/password/", views.ChangePassword.as_view(), name="password"),
    path("account/email/", views.email, name="email"),
    path("account/tokens/<id:token_id>/revoke/", views.revoke, name="revoke-token"),
    path("team/", views.team, name="team"),
    path("users/<id:user_id>/reset-password/", views.reset_password, name="reset-password"),
    *(
        path(f"users/<id:user_id>/{name}/", views.set_active, {"active": to}, name=f"{name}-user")
        for name, to in SWITCHES.items()
    ),
]
api = [
    path("users/", calls.Users.as_view()),
    path("users/<id:user_id>/reset-password/", calls.ResetPassword.as_view()),
    *(
        path(f"users/<id:user_id>/{name}/", calls.SetActive.as_view(), {"active": to})
        for name, to in SWITCHES.items()
    ),
    path("team/invitations/", calls.TeamInvitations.as_view()),
    path("tokens/", calls.Tokens.as_view()),
    path("tokens/<id:token_id>/", calls.OneToken.as_view()),
]
