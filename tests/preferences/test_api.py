import pytest

from preferences.accounts import links
from preferences.models import Actor, Decision, Invitation, LedgerEntry, Role, Venture

DRAWDOWN = "risk.max_drawdown_pct"
BUDGET = "budget.max_monthly_usd"


@pytest.fixture
def ada(api, chairman):
    return api(chairman.user)


def test_setting_resolving_and_deleting(ada, venture):
    scope = f"?venture_id={venture.pk}"
    ada.put(f"/preferences/{DRAWDOWN}", {"value": 30})
    written = ada.put(f"/preferences/{DRAWDOWN}", {"value": 0, "venture_id": venture.pk}).json()

    assert (written["success"], written["record"]["preference_value"]) == (True, 0)
    found = ada.get(f"/preferences/{DRAWDOWN}{scope}").json()
    assert (found["value"], found["value_type"], found["scope"]) == (0, "number", "venture")
    assert ada.get(f"/preferences{scope}&keys={DRAWDOWN},a.b").json() == {DRAWDOWN: found}
    assert ada.delete(f"/preferences/{DRAWDOWN}{scope}").json() == {"success": True}
    assert ada.delete(f"/preferences/{DRAWDOWN}{scope}").status_code == 404
    assert ada.get(f"/preferences/{DRAWDOWN}{scope}").json()["scope"] == "global"
    assert ada.get(f"/preferences/{BUDGET}").status_code == 404

    latest = ada.get(f"/preference-changes?key={DRAWDOWN}&limit=1").json()["items"][0]
    assert (latest["by"], latest["action"], bool(latest["token_id"])) == ("ada", "deleted", True)
    reverted = ada.post(f"/preference-changes/{latest['id']}/revert").json()
    assert reverted["record"]["scope"] == "venture"


@pytest.mark.parametrize("value", [{"items": [1], "keys": None}, "{{ x }}", False, [], 0.1])
def test_any_json_value_comes_back_as_it_went(ada, value):
    assert ada.put("/preferences/my.key", {"value": value}).status_code == 200

    assert ada.get("/preferences").json()["my.key"]["value"] == value


def test_inferred_values(ada):
    for key in (DRAWDOWN, BUDGET):
        ada.put(f"/preferences/{key}", {"value": 5, "source": "inferred"})

    assert ada.post(f"/preferences/{BUDGET}/confirm").json()["success"]
    assert ada.post(f"/preferences/{BUDGET}/dismiss").status_code == 409
    assert ada.post(f"/preferences/{DRAWDOWN}/dismiss").json()["success"]
    assert list(ada.get("/preferences").json()) == [BUDGET]


def test_checking_deciding_and_ending(ada, api, chairman):
    books = {"cash": 40000, "monthly_cost": 1000.5, "monthly_revenue": 0}
    venture_id = ada.post("/ventures", {"name": "Van", "baseline": books}).json()["id"]
    ada.put(f"/preferences/{BUDGET}", {"value": 5000})
    option = {"venture_id": venture_id, "figures": {"monthly_cost": 5000, "one_off_cost": 0}}
    entries = LedgerEntry.objects.count()

    result = api(chairman.user, "read").post("/gate/evaluate", option).json()

    assert LedgerEntry.objects.count() == entries
    assert (result["verdict"], result["findings"][0]["needed"]) == ("fail", -1000.5)
    assert result["figures"]["total_monthly_cost"] == 6000.5
    body = option | {"title": "Hire", "decision": "proceed", "gate_version": result["gate_version"]}
    assert ada.post("/decisions", body).status_code == 422
    made = ada.post("/decisions", body | {"override_reason": "We need her"})
    assert made.status_code == 201
    assert ada.post("/decisions", body | {"override_reason": "Again"}).status_code == 409
    decision = made.json()
    assert decision == ada.get(f"/decisions/{decision['id']}").json()
    assert (decision["decided_by"], decision["position"]["cash"]) == ("ada", 40000)
    assert ada.get("/decisions?verdict=fail").json() == {"items": [decision], "count": 1}
    assert ada.get(f"/ventures/{venture_id}/position").json()["monthly_cost"] == 6000.5
    assert ada.post(f"/decisions/{decision['id']}/end", {}).json()["commitment"] == "ended"
    assert (
        ada.post(f"/ventures/{venture_id}/baseline", {"cash": 5}).json()["monthly_cost"] == 1000.5
    )


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"figures": {"drawdown_pct": 120}}, "drawdown_pct must be between 0 and 100"),
        ({"figures": {"ltv_cac": 3}}, "ltv_cac"),
        ({"figures": {}, "not_applicable": ["ltv"]}, "keys of limits"),
    ],
)
def test_a_bad_figure_is_refused(ada, body, cause):
    reply = ada.post("/gate/evaluate", body)

    assert reply.status_code == 422
    assert cause in reply.json()["error"]


def test_an_offset_too_large_for_the_database_is_refused(ada):
    assert ada.get(f"/decisions?offset={10**30}").status_code == 422


def test_a_bad_baseline_makes_no_venture(ada):
    reply = ada.post("/ventures", {"name": "Van", "baseline": {"cash": 1, "monthly_cost": -1}})

    assert (reply.status_code, Venture.objects.count()) == (422, 0)


def test_settings_starting_limits_and_archiving(ada, venture):
    assert ada.patch("/chairman", {"currency": "eur"}).json()["currency"] == "EUR"
    assert ada.patch("/chairman", {"time_zone": "Mars/Base"}).status_code == 422
    assert len(ada.get("/starting-limits").json()) == 4
    assert ada.post("/starting-limits", {"limits": {BUDGET: 1, DRAWDOWN: 200}}).status_code == 422
    assert ada.get("/preferences").json() == {}
    ada.post("/starting-limits", {"limits": {BUDGET: 1}})
    assert BUDGET not in ada.get("/starting-limits").json()
    changed = ada.patch(f"/ventures/{venture.pk}", {"stage": "build", "archived": True}).json()
    assert (changed["stage"], bool(changed["archived_at"])) == ("build", True)
    assert ada.get("/preference-keys").json()["items"][0]["unit"] == "percent"


def test_inviting_and_removing(ada, venture, teammate):
    assert "/join/" in ada.post("/invitations", {"venture_id": venture.pk}).json()["link"]
    (invitation,) = ada.get("/invitations").json()["items"]
    assert ada.delete(f"/invitations/{invitation['id']}").status_code == 200
    assert ada.delete(f"/ventures/{venture.pk}/teammates/{teammate.pk}").status_code == 200
    assert ada.get(f"/ventures/{venture.pk}/teammates").json()["count"] == 0


def test_a_stranger_finds_nothing(api, chairman, venture, stranger, teammate, limit, decide):
    limit(BUDGET, 5000)
    limit(DRAWDOWN, 15, venture=venture, source="inferred")
    decision, change = decide({"monthly_cost": 1}), chairman.changes.first()
    links.invite(by=Actor(chairman.user), role=Role.TEAMMATE)
    sam, theirs, scope = api(stranger.user), f"/ventures/{venture.pk}", f"?venture_id={venture.pk}"
    own = sam.post("/ventures", {"name": "Own"}).json()["id"]
    option = {"venture_id": venture.pk, "figures": {}}
    deciding = option | {"title": "x", "decision": "pause"}
    entries = LedgerEntry.objects.count()

    replies = [
        *(sam.get(theirs + path) for path in ("", "/position", "/teammates")),
        *(sam.get(path + scope) for path in ("/preferences", "/preference-changes")),
        *(sam.get(f"/preferences/{BUDGET}{query}") for query in ("", scope)),
        *(sam.delete(f"/preferences/{DRAWDOWN}{query}") for query in ("", scope)),
        *(sam.post(f"/preferences/{DRAWDOWN}/{verb}{scope}") for verb in ("confirm", "dismiss")),
        sam.put(f"/preferences/{BUDGET}", {"value": 1, "venture_id": venture.pk}),
        sam.post(f"/preference-changes/{change.pk}/revert"),
        sam.patch(theirs, {"name": "Mine"}),
        sam.post(f"{theirs}/baseline", {"cash": 1}),
        sam.delete(f"{theirs}/teammates/{teammate.pk}"),
        sam.post("/invitations", {"venture_id": venture.pk}),
        sam.delete(f"/invitations/{Invitation.objects.get().pk}"),
        sam.post("/gate/evaluate", option),
        sam.post("/decisions", deciding),
        sam.post("/decisions", deciding | {"venture_id": own, "supersedes": decision.pk}),
        sam.get(f"/decisions/{decision.pk}"),
        sam.post(f"/decisions/{decision.pk}/end", {}),
    ]

    assert {(r.status_code, r.json()["success"]) for r in replies} == {(404, False)}
    for path in (f"/decisions{scope}", "/preference-changes", "/invitations"):
        assert sam.get(path).json()["count"] == 0
    assert LedgerEntry.objects.count() == entries


def test_a_teammate_checks_and_an_auditor_reads(api, venture, teammate, auditor, limit, decide):
    limit(BUDGET, 5000)
    decision = decide({"monthly_cost": 1})
    option = {"venture_id": venture.pk, "figures": {"monthly_cost": 5000}}
    tess, aude = api(teammate), api(auditor)

    assert tess.post("/gate/evaluate", option).json()["verdict"] == "fail"
    assert tess.post("/decisions", option | {"title": "x", "decision": "fix"}).status_code == 403
    assert aude.get(f"/decisions/{decision.pk}").status_code == 200
    assert aude.post(f"/decisions/{decision.pk}/end", {}).status_code == 403
    for client in (tess, aude):
        assert client.put(f"/preferences/{BUDGET}", {"value": 1}).status_code == 403
    assert Decision.objects.count() == 1
