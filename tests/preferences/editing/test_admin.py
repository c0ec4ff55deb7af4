import re
from uuid import uuid4

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from django.utils.html import escape

from preferences import keys
from preferences.accounts import links
from preferences.models import (
    Actor,
    Decision,
    Invitation,
    LedgerEntry,
    Preference,
    PreferenceChange,
    Role,
    User,
    Venture,
)
from preferences.store import get_preference, same, set_preference
from preferences.ventures import positions
from preferences.ventures import services as ventures
from tests.support.people import signed_in

DRAWDOWN = "risk.max_drawdown_pct"
BUDGET = "budget.max_monthly_usd"
ROOT = "/admin/preferences"
ADD = f"{ROOT}/preference/add/?key="
LISTS = ("venture", "preference", "preferencechange", "decision", "invitation")


@pytest.fixture
def ada(chairman):
    return signed_in(chairman.user)


@pytest.fixture(autouse=True)
def _keys_of_another_app(monkeypatch):
    monkeypatch.setattr(keys.registry, "_known", dict(keys.registry._known))
    keys.register(
        keys.KnownKey("tea.kind", "Kind of tea", keys.Choice(("green", "earl_grey"))),
        keys.KnownKey("tea.extras", "Extras", keys.MultipleChoice(("milk", "honey"))),
        keys.KnownKey("tea.blend", "Blend", keys.Weights(("assam", "ceylon"))),
        keys.KnownKey(
            "tea.tastes",
            "Tastes",
            keys.Weights(),
            validator=lambda value: "must name two" if len(value) < 2 else None,
        ),
    )


def rule(figure, op, limit):
    return {"figure": figure, "op": op, "limit": limit, "on_breach": "fail", "enabled": True}


def stored(chairman, key, venture=None):
    return get_preference(chairman=chairman, key=key, venture=venture).value


@pytest.mark.parametrize(
    ("key", "typed", "value"),
    [
        (BUDGET, {"value": "$5,000"}, 5000),
        (BUDGET, {"value": "0"}, 0),
        ("gate.auto_proceed", {}, False),
        ("vendor.approved", {"value": ""}, []),
        ("vendor.approved", {"value": "Acme, Inc.\r\nAWS"}, ["Acme, Inc.", "AWS"]),
        ("tech.stack_directive", {"value": "Go\r\nno PHP"}, "Go\nno PHP"),
        ("tea.kind", {"value": "earl_grey"}, "earl_grey"),
        ("tea.extras", {}, []),
        ("tea.blend", {"weight_0": "70", "weight_1": "30%"}, {"assam": 0.7, "ceylon": 0.3}),
        (
            "tea.tastes",
            {"name_0": "Very sweet", "weight_0": "60", "name_2": "sour", "weight_2": "40"},
            {"very_sweet": 0.6, "sour": 0.4},
        ),
        ("my.key", {"value_type": "object", "value": "{}"}, {}),
        ("my.key", {"value_type": "string", "value": "5"}, "5"),
        ("rules.a", rule("Runway", ">", "6 months"), rule("runway_months", ">", 6)),
        ("rules.a", rule("Head count", "<=", "12"), rule("head_count", "<=", 12)),
        ("rules.a", rule("Vendors", "not_in", "X; Y"), rule("vendors", "not_in", ["X", "Y"])),
        ("rules.a", rule("legal", "==", "yes"), rule("legal", "==", True)),
    ],
)
def test_each_control_stores_its_value(ada, chairman, key, typed, value):
    assert ada.post(ADD + key, typed | {"venture": ""}).status_code == 302

    assert same(stored(chairman, key), value)
    page = ada.get(f"{ROOT}/preference/{Preference.objects.get().pk}/change/")
    assert page.context["form"].start == value


def test_a_new_rule_is_named_and_never_replaces_another(ada, chairman):
    typed = {"name": "Small team"} | rule("staff", "<", "9")
    ada.post(ADD + "rules.", typed)

    again = ada.post(ADD + "rules.", typed | {"limit": "99"})

    assert "already exists" in again.text
    assert stored(chairman, "rules.small_team")["limit"] == 9


def test_a_refusal_is_the_same_sentence_at_every_door(ada, api, chairman, limit):
    limit(DRAWDOWN, 30)
    sentence = f"Maximum drawdown ({DRAWDOWN}) must be between 0 and 100."

    assert set_preference(chairman=chairman, key=DRAWDOWN, value=120).error == sentence
    assert escape(sentence) in ada.post(ADD + DRAWDOWN, {"value": "120%"}).text
    reply = api(chairman.user).put(f"/preferences/{DRAWDOWN}", {"value": 120})
    assert (reply.status_code, reply.json()["error"]) == (422, sentence)
    with pytest.raises(CommandError, match=re.escape(sentence)):
        call_command("preferences", "set", DRAWDOWN, "120")

    assert stored(chairman, DRAWDOWN) == 30
    assert (PreferenceChange.objects.count(), LedgerEntry.objects.count()) == (1, 1)


def test_another_apps_validator_applies(ada):
    reply = ada.post(ADD + "tea.tastes", {"name_0": "sweet", "weight_0": "100"})

    assert "Tastes (tea.tastes) must name two." in reply.text


def test_saving_unchanged_forms_changes_nothing(ada, chairman, venture, limit):
    row = limit("vendor.approved", ["Acme, Inc."])

    ada.post(f"{ROOT}/preference/{row.pk}/change/", {"value": "Acme, Inc."})
    saved = ada.post(f"{ROOT}/venture/{venture.pk}/change/", {"name": "Bakery", "stage": "idea"})

    assert saved.status_code == 302
    assert get_preference(chairman=chairman, venture=venture, key=row.preference_key).id == row.pk
    assert chairman.changes.count() == 1


def test_bulk_delete_reset_and_revert_are_all_on_record(ada, chairman, venture, limit):
    rows = [limit(BUDGET, 1), limit(DRAWDOWN, 2)]
    ada.post(f"{ROOT}/preference/{limit(BUDGET, 3, venture=venture).pk}/reset/")
    chosen = {"action": "delete_selected", "_selected_action": [row.pk for row in rows]}
    assert "Delete 2 preferences?" in ada.post(f"{ROOT}/preference/", chosen).text

    ada.post(f"{ROOT}/preference/", chosen | {"post": "yes"})

    assert not Preference.objects.exists()
    assert chairman.changes.filter(action="deleted", by=chairman.user).count() == 3
    assert chairman.entries.count() == 6
    ada.post(f"{ROOT}/preferencechange/{chairman.changes.get(version=4).pk}/revert/")
    assert stored(chairman, BUDGET, venture) == 3


def test_a_suggestion_is_confirmed_or_dismissed(ada, limit):
    kept, dropped = (limit(key, 5, source="inferred") for key in (BUDGET, DRAWDOWN))
    for page in ("/admin/", f"{ROOT}/preference/"):
        assert "Confirm Monthly budget" in ada.get(page).text
    assert ada.get(f"{ROOT}/preference/{kept.pk}/confirm/").status_code == 405

    ada.post(f"{ROOT}/preference/{kept.pk}/confirm/")
    ada.post(f"{ROOT}/preference/{dropped.pk}/dismiss/")

    assert list(Preference.objects.values_list("pk", "source")) == [(kept.pk, "chairman_directive")]


def test_a_baseline_shows_what_it_absorbs(ada, venture, decide):
    ada.post(f"{ROOT}/chairman/", {"currency": "eur", "number_format": "comma", "time_zone": "UTC"})
    unpaid = decide({"one_off_cost": 1500})
    page = f"{ROOT}/venture/{venture.pk}/baseline/"
    assert "A new oven: 0 € a month, 1.500 € once" in ada.get(page).text
    books = {"monthly_cost": "5k", "monthly_revenue": "0", "as_of": venture.chairman.today()}

    assert "not in EUR" in ada.post(page, books | {"cash": "$5"}).text
    ada.post(page, books | {"cash": "60.000 €", "carry_over": unpaid.pk})

    assert positions.position_of(venture).cash == 58500


def test_a_baseline_takes_growth_or_a_season(ada, venture):
    page = f"{ROOT}/venture/{venture.pk}/baseline/"
    books = {"cash": "60k", "as_of": venture.chairman.today()}
    ada.post(page, books | {"monthly_cost": "5k", "revenue_growth_pct": "7%"})
    assert 'value="7"' in ada.get(page).text
    seasonal = books | {"revenue_by_month": "\t".join(["1,500"] * 11 + ["9k"])}

    assert "Empty this" in ada.post(page, seasonal | {"monthly_revenue": "1"}).text
    assert "not 2" in ada.post(page, books | {"revenue_by_month": "1; 2"}).text
    ada.post(page, seasonal)

    last = venture.baselines.first()
    assert (last.monthly_cost, last.revenue_growth_pct, last.season[-2:]) == (5000, 0, (1500, 9000))


def test_only_the_superuser_invites_an_auditor_and_manages_accounts(ada, venture, stranger):
    page, sam = f"{ROOT}/invitation/add/", signed_in(stranger.user)

    assert "/join/" in ada.post(page, {"role": "teammate", "venture": venture.pk}).text
    assert "/join/" in ada.post(page, {"role": "auditor"}).text
    assert "/join/" not in sam.post(page, {"role": "auditor"}).text
    assert sam.get(f"{ROOT}/user/").status_code == 403
    assert "sam" in ada.get(f"{ROOT}/user/").text
    ada.post(f"{ROOT}/user/{stranger.user.pk}/deactivate/")
    assert not User.objects.get(username="sam").is_active


def fill(chairman, decision, count):
    """`count` more rows in every list, each with a venture of its own."""
    made = Venture.objects.bulk_create(
        Venture(chairman=chairman, name=uuid4().hex) for _ in range(count)
    )
    owned = {"chairman": chairman, "preference_key": BUDGET}
    start = 10 + Venture.objects.count() * 10
    Preference.objects.bulk_create(
        Preference(venture=v, preference_value=1, value_type="number", source="inferred", **owned)
        for v in made
    )
    PreferenceChange.objects.bulk_create(
        PreferenceChange(venture=v, version=start + n, action="set", by=chairman.user, **owned)
        for n, v in enumerate(made)
    )
    columns = Decision.objects.values().get(pk=decision.pk)
    Decision.objects.bulk_create(
        Decision(**columns | {"id": uuid4(), "venture_id": v.pk, "entry_number": start + n})
        for n, v in enumerate(made)
    )
    sent = {"role": "teammate", "invited_by": chairman.user, "expires_at": timezone.now()}
    Invitation.objects.bulk_create(Invitation(venture=v, digest=v.name, **sent) for v in made)
    User.objects.bulk_create(User(username=v.name) for v in made)


@pytest.mark.slow
def test_lists_take_as_many_queries_for_a_thousand_rows_as_for_ten(ada, chairman, decide):
    def queries(page):
        with CaptureQueriesContext(connection) as captured:
            assert ada.get(page).status_code == 200
        return len(captured)

    pages = ["/admin/", *(f"{ROOT}/{name}/" for name in (*LISTS, "user"))]
    decision = decide({})
    fill(chairman, decision, 10)
    few = {page: queries(page) for page in pages}
    fill(chairman, decision, 990)

    assert {page: queries(page) for page in pages} == few


@pytest.mark.slow
@pytest.mark.parametrize("superuser", [False, True])
def test_another_chairman_reaches_nothing(chairman, venture, stranger, limit, decide, superuser):
    User.objects.filter(pk=stranger.user_id).update(is_superuser=superuser)
    row = limit("secret.key", "secret", venture=venture, source="inferred")
    decision = decide({"monthly_cost": 1}, title="A secret")
    links.invite(by=Actor(chairman.user), role=Role.TEAMMATE, venture=venture)
    own = ventures.create_venture(by=Actor(stranger.user), name="Own")
    sam, entries = signed_in(stranger.user), LedgerEntry.objects.count()
    theirs = {
        f"preference/{row.pk}": ("confirm", "dismiss", "reset"),
        f"venture/{venture.pk}": ("baseline", "archive", "remove_teammate"),
        f"preferencechange/{chairman.changes.get().pk}": ("revert",),
        f"invitation/{Invitation.objects.get().pk}": ("withdraw",),
        f"decision/{decision.pk}": (),
        f"chairman/{chairman.pk}": (),
    }
    missing = [
        *(
            f"{ROOT}/{at}/{v}/"
            for at in theirs
            for v in ("change", "history", "delete", *theirs[at])
        ),
        f"{ADD}{BUDGET}&venture={venture.pk}",
        f"/check/{venture.pk}/",
        f"/check/{own.pk}/?supersedes={decision.pk}",
        f"/decisions/{decision.pk}/end/",
    ]
    pages = [
        *(f"{ROOT}/{name}/" for name in LISTS),
        *(f"{ROOT}/{name}/?scope={venture.pk}" for name in ("preference", "preferencechange")),
        *(f"{ROOT}/{name}/?venture__id__exact={venture.pk}" for name in LISTS[1:]),
        *(f"{ROOT}/decision/?{query}" for query in (f"venture={venture.pk}", "decision=proceed")),
        *("/admin/", "/check/", ADD + BUDGET, f"{ROOT}/invitation/add/?venture={venture.pk}"),
        "/admin/autocomplete/?app_label=preferences&model_name=decision&field_name=supersedes",
        "/admin/autocomplete/?app_label=preferences&model_name=preference&field_name=venture",
    ]

    assert {page: sam.post(page, {"post": "yes"}).status_code for page in missing} == dict.fromkeys(
        missing, 404
    )
    assert sam.get(decision.get_absolute_url()).status_code == 404
    for page in pages:
        assert not re.search("secret|Bakery", sam.get(page, follow=True).text), page
    assert "valid choice" in sam.post(ADD + BUDGET, {"value": "1", "venture": venture.pk}).text
    sam.post(
        f"{ROOT}/preference/",
        {"action": "delete_selected", "_selected_action": row.pk, "post": "yes"},
    )
    assert (Preference.objects.get(), LedgerEntry.objects.count()) == (row, entries)


def test_decisions_are_read_only_and_an_auditor_sees_only_them(ada, auditor, teammate, decide):
    decision = decide({"monthly_cost": 1}, title="<b>Ölofen</b>")
    page, aude = f"{ROOT}/decision/{decision.pk}", signed_in(auditor)

    for client in (ada, aude):
        assert "&lt;b&gt;Ölofen" in client.get(f"{page}/change/").text
        assert "&lt;b&gt;Ölofen" in client.get(f"{ROOT}/decision/?q=ÖLOFEN").text
        for path in (f"{page}/change/", f"{page}/delete/", f"{ROOT}/decision/add/"):
            assert client.post(path, {"post": "yes"}).status_code == 403
    assert "End the commitment" not in aude.get(f"{page}/change/").text
    assert [tab["name"] for tab in aude.get("/admin/").context["tabs"]][:1] == ["Decisions"]
    for name in ("venture", "preference", "preferencechange", "invitation", "chairman", "user"):
        assert aude.get(f"{ROOT}/{name}/").status_code == 403
        assert aude.get(f"{ROOT}/{name}/add/").status_code == 403
    assert signed_in(teammate).get("/admin/", follow=True).status_code == 403


def test_with_no_limit_the_waiver_page_says_what_to_do(ada, venture, limit):
    assert "you need both first" in ada.get(f"{ROOT}/waiver/add/").text
    limit(BUDGET, 1)
    assert "Waive it" in ada.get(f"{ROOT}/waiver/add/").text


def test_a_venture_is_flagged_for_kill_review_until_that_is_dealt_with(ada, venture, limit, decide):
    def flagged():
        pages = ("/admin/", f"{ROOT}/venture/{venture.pk}/change/")
        return ["Flagged for kill review" in ada.get(page).text for page in pages]

    limit(DRAWDOWN, 15)
    breach = decide({"drawdown_pct": 40}, decision="pause")
    assert flagged() == [True, True]
    decide({"drawdown_pct": 10})
    assert flagged() == [True, True]
    decide({"drawdown_pct": 10}, supersedes=breach)
    assert flagged() == [False, False]


def test_an_auditor_is_invited_to_no_venture_whatever_the_menu_shows(ada, venture):
    reply = ada.post(f"{ROOT}/invitation/add/", {"role": "auditor", "venture": venture.pk})

    assert "Send this link" in reply.text
    assert not venture.invitation_set.exists()
