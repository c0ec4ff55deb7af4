from django.urls import path

from preferences.views import account, decisions, outcomes, starting_limits

urlpatterns = [
    path("check/", decisions.pick_venture, name="check"),
    path("check/<uuid:venture_id>/", decisions.check, name="check-venture"),
    path("decisions/<uuid:decision_id>/", decisions.decision, name="decision"),
    path("decisions/<uuid:decision_id>/end/", decisions.end_commitment, name="end-commitment"),
    path("decisions/<uuid:decision_id>/review/", outcomes.review, name="review"),
    path("decisions/<uuid:decision_id>/review.ics", outcomes.calendar, name="review-calendar"),
    path("decisions/<uuid:decision_id>/uphold/", outcomes.uphold, name="uphold"),
    path("starting-limits/", starting_limits.offer, name="starting-limits"),
    path("account/", account.account, name="account"),
    path("account/new-password/", account.new_password, name="new-password"),
    path("account/tokens/<uuid:token_id>/revoke/", account.revoke_token, name="revoke-token"),
    path("join/<str:secret>/", account.join, name="join"),
    path("sign-in/<str:secret>/", account.sign_in_by_link, name="sign-in-link"),
]
