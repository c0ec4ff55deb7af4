"""Who may reach each route. A route that is not here fails `test_routes.py`.

Parameters are filled with the owner's things. The teammate has joined her venture, the stranger
chairs ventures of his own, and the manager is the superuser. A list lets in whoever can have
one, and the walk checks that it shows them nothing of hers. Her director reaches what anyone who
is signed in does, and `FOR_DIRECTORS`.
"""

MANAGER = {"manager"}
OWNER = {"owner"}
TEAM = OWNER | {"teammate"}
RECORD = OWNER | {"auditor"}
CHAIRMEN = OWNER | {"stranger"}
TALKERS = CHAIRMEN | {"teammate"}
STAFF = CHAIRMEN | {"auditor"}
SIGNED_IN = TALKERS | STAFF | {"director"}
ANYONE = SIGNED_IN | {"nobody"}
#: It takes a secret that none of them has, or it is closed, or it only leads to sign-in.
NO_ONE = set()


def _table(*groups):
    return {
        route.strip(): who for who, text in groups for route in text.split(",") if route.strip()
    }


def _admin(who, model, actions):
    return who, ",".join(f"admin:preferences_{model}_{action}" for action in actions.split())


#: By a route's name, or by its pattern if it has none.
PAGES = _table(
    (
        ANYONE,
        """healthz, account_login, account_logout, account_inactive, admin:logout,
        account_signup, account_reset_password, account_reset_password_done,
        account_reset_password_from_key, account_reset_password_from_key_done,
        api:openapi-json""",
    ),
    (
        NO_ONE,
        """join, sign-in-link, first-run, confirm-email, metrics, mcp, mcp/, api:api-root, ^api/,
        company-link, company-sign-in, company-callback, company-join,
        admin:login, admin:autocomplete, admin:view_on_site, admin/(?P<url>.*)$""",
    ),
    (
        SIGNED_IN,
        """home, account, new-password, account_email, account_reauthenticate, mfa_authenticate,
        account_change_password, account_set_password, mfa_index, mfa_reauthenticate,
        mfa_activate_totp, mfa_deactivate_totp, mfa_view_recovery_codes,
        mfa_generate_recovery_codes, mfa_download_recovery_codes, conversations,
        conversations-export, sample-leave, model-status, check""",
    ),
    (SIGNED_IN, "ventures"),
    (TEAM, "venture"),
    (TALKERS, "ask"),
    (MANAGER, "model, model-trial, admin:board_modelrequest_changelist"),
    (TALKERS, "proposals, sessions, session-start, members, member-new, notes"),
    (
        CHAIRMEN,
        """coordinator, coordinator-evidence, coordinator-pairs, coordinator-score,
        sample-remove, coordinator-review, starting-limits, scorecard, reminders,
        sample-enter""",
    ),
    (
        STAFF,
        """audit, audit-exceptions, audit-trend, audit-past, audit-verify, audit-ledger,
        audit-entries, admin:index, admin:password_change, admin:password_change_done,
        admin:jsi18n, admin:app_list""",
    ),
    (TEAM, "board-pack, document, document-file, check-venture, check-file, proposal-new"),
    (RECORD, "decision, review, review-calendar, minutes, minutes-pdf, minutes-markdown"),
    (RECORD, "update, update-pdf, update-markdown"),
    (OWNER, "update-note, first-figures"),
    (
        OWNER,
        """session, session-earlier, session-send, session-retry, session-stop, session-taylor,
        session-check, session-check-form, session-check-baseline, session-check-option,
        session-mode, session-pin, session-positions, session-seats, session-rename,
        session-archive, session-delete, session-markdown, session-json, session-proposal,
        session-draft, session-private, session-usage,
        member, member-remove, note, document-remove,
        document-read, revoke-token, proposal,
        proposal-edit, proposal-delete, proposal-figure, proposal-remedy, proposal-confirm,
        proposal-vote, proposal-stop-vote, proposal-remove-excerpt,
        proposal-submit, proposal-withdraw, proposal-return, end-commitment, uphold,
        clear-flag,
        keep-decision, coordinator-strike, coordinator-restore, coordinator-confirm,
        close, import-closes, accept-trend,
        coordinator-dismiss""",
    ),
    (STAFF, "audit-sign-offs"),
    (RECORD, "audit-exception"),
    (OWNER, "proposal-comment"),
    _admin(STAFF, "decision", "changelist"),
    _admin(RECORD, "decision", "change history"),
    _admin(NO_ONE, "decision", "add delete"),
    _admin(CHAIRMEN, "preference", "changelist add import export"),
    _admin(OWNER, "preference", "change history delete confirm dismiss reset"),
    _admin(CHAIRMEN, "preferencechange", "changelist"),
    _admin(OWNER, "preferencechange", "change history revert"),
    _admin(NO_ONE, "preferencechange", "add delete"),
    _admin(CHAIRMEN, "invitation", "changelist add"),
    _admin(OWNER, "invitation", "change history withdraw"),
    _admin(NO_ONE, "invitation", "delete"),
    _admin(CHAIRMEN, "chairman", "changelist"),
    _admin(OWNER, "chairman", "change history"),
    _admin(NO_ONE, "chairman", "add delete"),
    _admin(CHAIRMEN, "venture", "changelist add"),
    _admin(OWNER, "venture", "change history baseline archive remove_teammate remove_director"),
    _admin(NO_ONE, "venture", "delete"),
    _admin(STAFF, "waiver", "changelist"),
    _admin(CHAIRMEN, "waiver", "add"),
    _admin(RECORD, "waiver", "change history"),
    _admin(OWNER, "waiver", "end"),
    _admin(NO_ONE, "waiver", "delete"),
    _admin(MANAGER, "user", "changelist change history activate deactivate remove_role"),
    _admin(NO_ONE, "user", "add delete"),
)

#: `{}` stands for a parameter. Where a route takes `venture_id`, the owner's venture is sent.
API = _table(
    (MANAGER, "DELETE /accounts/{}/roles/{}"),
    (STAFF, "GET /audit/sign-offs"),
    (RECORD, "GET /audit/exceptions/{}, GET /audit/period"),
    (
        {"auditor"},
        "POST /audit/exceptions/{}/accept, POST /audit/exceptions/{}/query, POST /audit/sign-offs",
    ),
    (
        OWNER,
        """POST /audit/exceptions/{}/answer, POST /proposals/{}/comments,
        GET /ventures/{}/directors, DELETE /ventures/{}/directors/{}""",
    ),
    (TEAM, "GET /ventures/{}/overview"),
    (
        MANAGER,
        "GET /accounts, PATCH /accounts/{}, PUT /model, GET /model/usage, POST /model/trial",
    ),
    (
        SIGNED_IN,
        """GET /home, GET /ventures, GET /decisions, GET /reviews, GET /audit/key, GET /model,
        GET /proposals, GET /preference-keys, GET /invitations, GET /conversations,
        DELETE /conversations, GET /tokens, POST /tokens""",
    ),
    (
        TALKERS,
        """GET /members, POST /members, GET /sessions, GET /memory, PUT /memory, GET /notes,
        DELETE /notes""",
    ),
    (
        CHAIRMEN,
        """GET /chairman, PATCH /chairman, GET /starting-limits, POST /starting-limits,
        POST /ventures, GET /waiver-reviews, GET /scorecard, GET /reminders, PUT /reminders,
        POST /sample, DELETE /sample""",
    ),
    (
        STAFF,
        """GET /waivers, GET /audit/decisions, GET /audit/decisions/export,
        GET /audit/exceptions, GET /audit/exceptions/export, GET /audit/trend,
        GET /audit/chairmen, GET /audit/export, GET /audit/verify, POST /audit/verify,
        GET /audit/entries""",
    ),
    (
        TEAM,
        """GET /ventures/{}, GET /ventures/{}/board, POST /gate/evaluate,
        POST /gate/evaluate-file, POST /sessions, POST /ventures/{}/documents,
        GET /ventures/{}/documents, GET /ventures/{}/passages, GET /documents/{},
        GET /documents/{}/passages, GET /documents/{}/file, POST /proposals""",
    ),
    (
        RECORD,
        """GET /decisions/{}, GET /decisions/{}/review, GET /decisions/{}/calendar,
        GET /decisions/{}/minutes, GET /audit/decisions/{}, POST /gate/replay,
        GET /audit/preferences""",
    ),
    (RECORD, "GET /ventures/{}/update"),
    (OWNER, "PUT /ventures/{}/update/note"),
    (
        OWNER,
        """DELETE /tokens/{},
        GET /ventures/{}/position, GET /ventures/{}/forecast,
        POST /invitations, DELETE /invitations/{},
        GET /ventures/{}/closes, POST /ventures/{}/closes, POST /ventures/{}/closes/import,
        GET /ventures/{}/trend, POST /ventures/{}/trend,
        PATCH /ventures/{}, POST /ventures/{}/baseline, GET /ventures/{}/teammates,
        DELETE /ventures/{}/teammates/{}, PUT /ventures/{}/board, GET /preferences,
        GET /preferences/{}, PUT /preferences/{}, DELETE /preferences/{},
        POST /preferences/{}/confirm, POST /preferences/{}/dismiss, GET /preference-changes,
        POST /preference-changes/{}/revert, POST /preference-import, GET /preference-export,
        POST /decisions, POST /decisions/{}/end, PUT /decisions/{}/review,
        POST /decisions/{}/outcomes, POST /decisions/{}/uphold, POST /decisions/{}/keep,
        POST /decisions/{}/clear-flag,
        POST /waivers, POST /waivers/{}/end, GET /coordinator/profile,
        POST /coordinator/score, POST /coordinator/fit, POST /coordinator/review,
        POST /coordinator/monitor, POST /coordinator/advise, POST /coordinator/predict,
        GET /coordinator/evidence, POST /coordinator/rebuild, GET /coordinator/pair,
        POST /coordinator/evidence, POST /coordinator/evidence/{}/strike,
        POST /coordinator/evidence/{}/restore, GET /coordinator/suggestions,
        POST /coordinator/suggestions/{}/confirm, POST /coordinator/suggestions/{}/dismiss,
        GET /sessions/{}, PATCH /sessions/{}, DELETE /sessions/{}, GET /sessions/{}/export,
        POST /sessions/{}/taylor, GET /sessions/{}/positions/{}, GET /sessions/{}/insights,
        PUT /sessions/{}/insights/{}, DELETE /sessions/{}/insights/{},
        POST /sessions/{}/messages, POST /sessions/{}/retry, POST /sessions/{}/stop,
        POST /sessions/{}/draft, PUT /members/{}, DELETE /members/{}, PUT /notes/{},
        DELETE /notes/{}, DELETE /documents/{},
        POST /documents/{}/reading, GET /proposals/{}, PUT /proposals/{},
        DELETE /proposals/{}, PATCH /proposals/{}/options/{},
        POST /proposals/{}/options/{}/confirm, POST /proposals/{}/submit,
        POST /proposals/{}/remove-excerpt,
        POST /proposals/{}/withdraw, POST /proposals/{}/return, POST /proposals/{}/decide,
        POST /proposals/{}/votes, POST /proposals/{}/votes/stop""",
    ),
)

#: A director is kept out of whatever is not here. The owner's proposal is a draft, so hers alone.
FOR_DIRECTORS = set(
    _table(
        (
            None,
            """board-pack, document, document-file, decision, review, review-calendar, minutes,
            update, update-pdf, update-markdown,
            minutes-pdf, minutes-markdown, audit, audit-exceptions, audit-exception,
            audit-sign-offs, audit-trend, venture, GET /ventures/{}/overview,
            GET /ventures/{}, GET /ventures/{}/position, GET /ventures/{}/forecast,
            GET /ventures/{}/closes, GET /ventures/{}/directors, GET /preferences, GET /waivers,
            GET /ventures/{}/documents, GET /ventures/{}/passages, GET /documents/{},
            GET /documents/{}/passages, GET /documents/{}/file,
            GET /decisions/{}, GET /decisions/{}/review, GET /decisions/{}/calendar,
            GET /ventures/{}/update,
            GET /decisions/{}/minutes, GET /audit/decisions, GET /audit/decisions/{},
            GET /audit/decisions/export, GET /audit/trend, GET /audit/exceptions,
            GET /audit/exceptions/export, GET /audit/exceptions/{}, GET /audit/period,
            GET /audit/sign-offs, POST /audit/sign-offs, POST /audit/exceptions/{}/accept,
            POST /audit/exceptions/{}/query""",
        )
    )
)

#: Beside every GET, a `read` token reaches these, which write nothing.
READS_ONLY = {
    *("POST /gate/evaluate", "POST /gate/evaluate-file", "POST /gate/replay", "POST /audit/verify"),
    *(f"POST /coordinator/{name}" for name in ("score", "fit", "review", "monitor", "advise")),
    "POST /coordinator/predict",
}

#: All that a `coordinator` token reaches.
FOR_THE_COORDINATOR = {
    *(route for route in READS_ONLY if "/coordinator/" in route),
    *("GET /coordinator/profile", "GET /coordinator/pair", "POST /coordinator/evidence"),
    "GET /coordinator/evidence",
}

#: An `agent` token reaches these for what it made itself, and never for what its owner made.
AN_AGENTS_OWN = {
    *("GET /sessions/{}", "POST /sessions/{}/messages", "POST /sessions/{}/retry"),
    *("POST /sessions/{}/stop", "GET /proposals/{}", "PUT /proposals/{}"),
    *("POST /proposals/{}/submit", "POST /proposals/{}/withdraw"),
}

#: All else that it reaches.
FOR_AGENTS = {
    *FOR_THE_COORDINATOR,
    *("GET /ventures", "GET /ventures/{}", "GET /ventures/{}/position"),
    *("GET /ventures/{}/forecast", "GET /preferences", "GET /preferences/{}"),
    *("GET /preference-keys", "GET /decisions", "GET /decisions/{}", "POST /gate/evaluate"),
    *("GET /sessions", "POST /sessions", "GET /proposals", "POST /proposals"),
}
