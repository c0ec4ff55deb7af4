from django.urls import path

from preferences.accounts import views as account
from preferences.audit import findings_views as findings
from preferences.audit import views as audit
from preferences.closes import views as closes
from preferences.decisions import views as decisions
from preferences.editing import views as starting_limits
from preferences.outcomes import views as outcomes

urlpatterns = [
    path("check/", decisions.pick_venture, name="check"),
    path("check/<uuid:venture_id>/", decisions.check, name="check-venture"),
    path("decisions/<uuid:decision_id>/", decisions.decision, name="decision"),
    path("decisions/<uuid:decision_id>/end/", decisions.end_commitment, name="end-commitment"),
    path("decisions/<uuid:decision_id>/review/", outcomes.review, name="review"),
    path("decisions/<uuid:decision_id>/review.ics", outcomes.calendar, name="review-calendar"),
    path("decisions/<uuid:decision_id>/uphold/", outcomes.uphold, name="uphold"),
    path("decisions/<uuid:decision_id>/clear-flag/", outcomes.clear_flag, name="clear-flag"),
    path("decisions/<uuid:decision_id>/keep/", decisions.keep, name="keep-decision"),
    path("check/<uuid:venture_id>/file/", decisions.check_file, name="check-file"),
    path("ventures/<uuid:venture_id>/close/", closes.close, name="close"),
    path("ventures/<uuid:venture_id>/close/import/", closes.import_sheet, name="import-closes"),
    path("ventures/<uuid:venture_id>/close/trend/", closes.accept_trend, name="accept-trend"),
    path("audit/", audit.decisions, name="audit"),
    path("audit/exceptions/", audit.exceptions, name="audit-exceptions"),
    path("audit/exceptions/<uuid:decision_id>/", findings.exception, name="audit-exception"),
    path("audit/sign-offs/", findings.sign_offs, name="audit-sign-offs"),
    path("audit/trend/", audit.trend, name="audit-trend"),
    path("audit/past/", audit.past, name="audit-past"),
    path("audit/entries/", audit.entries, name="audit-entries"),
    path("audit/verify/", audit.verify, name="audit-verify"),
    path("audit/ledger/", audit.ledger, name="audit-ledger"),
    path("starting-limits/", starting_limits.offer, name="starting-limits"),
    path("account/", account.account, name="account"),
    path("account/new-password/", account.new_password, name="new-password"),
    path("account/tokens/<uuid:token_id>/revoke/", account.revoke_token, name="revoke-token"),
    path("join/<str:secret>/", account.join, name="join"),
    path("sign-in/<str:secret>/", account.sign_in_by_link, name="sign-in-link"),
]
