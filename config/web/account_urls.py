"""The routes under /accounts/. Of allauth's, only those that Boardroom uses are served."""

from allauth.account.urls import urlpatterns as offered
from allauth.account.views import LoginView
from django.contrib.auth.decorators import login_required
from django.urls import include, path

from board.sessions import views as session_views
from preferences.accounts import links, views
from preferences.accounts.company import views as company

_USED = {
    *("account_logout", "account_inactive", "account_signup"),
    *("account_reauthenticate", "account_change_password", "account_set_password"),
    *("account_reset_password_done", "account_reset_password_from_key"),
    "account_reset_password_from_key_done",
}

_sign_in = LoginView.as_view(extra_context={"is_first_run": links.is_first_run})

urlpatterns = [
    path("login/", _sign_in, name="account_login"),
    *(route for route in offered if route.name in _USED),
    path("password/reset/", views.forgotten_password, name="account_reset_password"),
    path("email/", views.email, name="account_email"),
    path("email/confirm/<str:secret>/", views.confirm_email, name="confirm-email"),
    path("2fa/", include("allauth.mfa.urls")),
    path("company/", company.manage, name="company-link"),
    path("company/sign-in/", company.sign_in, name="company-sign-in"),
    path("company/callback/", company.callback, name="company-callback"),
    path("company/join/<str:secret>/", company.join, name="company-join"),
    path("conversations/", login_required(session_views.conversations), name="conversations"),
    path(
        "conversations/export.json",
        login_required(session_views.export_conversations),
        name="conversations-export",
    ),
]
