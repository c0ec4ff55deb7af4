from django.urls import path

from preferences.views import account

urlpatterns = [
    path("account/", account.account, name="account"),
    path("account/new-password/", account.new_password, name="new-password"),
    path("account/tokens/<uuid:token_id>/revoke/", account.revoke_token, name="revoke-token"),
    path("join/<str:secret>/", account.join, name="join"),
    path("sign-in/<str:secret>/", account.sign_in_by_link, name="sign-in-link"),
]
