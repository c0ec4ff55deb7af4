import csv
import io
import json
from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.client import MULTIPART_CONTENT
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from openpyxl import load_workbook

from preferences import store
from preferences.audit import views as audit
from preferences.audit.loosening import is_looser
from preferences.models import Actor, LedgerEntry
from preferences.outcomes import services as outcomes
from preferences.ventures import services as ventures
from tests.support.people import signed_in

BUDGET, MARGIN = "budget.max_monthly_usd", "finance.min_gross_margin_pct"
PAGES = [
    "/audit/",
    "/audit/entries/",
    "/audit/exceptions/",
    "/audit/trend/",
    "/audit/past/",
    "/audit/verify/",
]


@pytest.fixture
def grounds(api, auditor):
    def read(query=""):
        items = api(auditor).get(f"/audit/exceptions?{query}").json()["items"]
        return {item["title"]: [reason["ground"] for reason in item["reasons"]] for item in items}

    return read


def body(response):
    return b"".join(response.streaming_content)


def test_raising_a_limit_deciding_and_lowering_it_again_is_an_exception(
    limit, decide, api, auditor
):
    limit(BUDGET, 5000)
    decide({"monthly_cost": 100}, title="Before")
    limit(BUDGET, 9000)
    decide({"monthly_cost": 8000}, title="Slipped through")
    limit(BUDGET, 5000)
    decide({"monthly_cost": -4000}, title="After")

    (found,) = api(auditor).get("/audit/exceptions").json()["items"]

    assert (found["title"], found["verdict"]) == ("Slipped through", "pass")
    assert found["reasons"][0]["sentence"] == (
        "Monthly budget went from $5,000 to $9,000, under a minute before, by ada. "
        "It would have breached the earlier limit."
    )
    assert "from $5,000 to $9,000" in signed_in(auditor).get("/audit/exceptions/").text


def test_an_override_or_a_deletion_loosens_too(chairman, venture, limit, decide, grounds):
    other = ventures.create_venture(by=Actor(chairman.user), name="Mill")
    limit(BUDGET, 5000)
    limit(BUDGET, 9000, venture=venture)
    decide({"monthly_cost": 1}, title="Own value")
    decide({"monthly_cost": 1}, title="Elsewhere", venture=other)
    limit(MARGIN, 40)
    store.delete_preference(chairman=chairman, key=MARGIN)
    decide({"monthly_cost": 1}, title="Deleted", venture=other)
    assert grounds() == {"Own value": ["loosened"], "Deleted": ["loosened"]}


@pytest.mark.parametrize(("days", "listed"), [(29, True), (31, False)])
def test_loosening_counts_for_thirty_days(limit, decide, grounds, monkeypatch, days, listed):
    then = timezone.now() - timedelta(days)
    with monkeypatch.context() as patch:
        patch.setattr(timezone, "now", lambda: then)
        limit(BUDGET, 5000)
        limit(BUDGET, 9000)
    decide({"monthly_cost": 1})
    assert bool(grounds()) == listed


RULE = {"figure": "staff", "op": "<=", "limit": 5}


@pytest.mark.parametrize(
    ("key", "strict", "loose"),
    [
        (MARGIN, 40, 30),
        ("vendor.approved", ["AWS"], ["aws", "Stripe"]),
        ("tech.stack_directive", "Python; no PHP", "Python"),
        ("rules.team", RULE, RULE | {"limit": 6}),
        ("rules.team", RULE, RULE | {"enabled": False}),
        ("rules.team", RULE | {"on_breach": "kill"}, RULE),
    ],
)
def test_which_way_is_looser(key, strict, loose):
    assert is_looser(key, strict, loose)
    assert not is_looser(key, loose, strict)


def test_every_ground_is_reported(chairman, limit, decide, grounds):
    decide({}, title="No limits", override_reason="Early days")
    limit(BUDGET, 5000)
    limit(MARGIN, 40)
    limit("gate.auto_proceed", True)
    fine = {"monthly_cost": 1, "gross_margin_pct": 50}
    decide(fine, title="Clean")
    decide({"monthly_cost": 9000}, title="Paused", decision="pause")
    decide(fine, title="Automatic", by=None)
    decide({"monthly_cost": 1}, title="A hire", not_applicable=[MARGIN])
    late = decide(fine, title="Overran")
    outcomes.record_outcome(
        decision=late, result="not_met", actuals={"monthly_cost": 7000}, by=Actor(chairman.user)
    )
    decide({"monthly_cost": 9000}, title="Forced", override_reason="Worth it")

    assert grounds() == {
        "No limits": ["unchecked"],
        "Automatic": ["system"],
        "A hire": ["not_applicable"],
        "Overran": ["breached_later"],
        "Forced": ["overridden", "unchecked"],
    }
    assert list(grounds(f"key={MARGIN}&ground=unchecked")) == ["Forced"]


def test_each_filter_narrows_the_list(record, api, auditor, chairman, stranger, venture):
    client, page, today = api(auditor, "read"), signed_in(auditor), chairman.today()
    for query, titles in {
        "verdict=pass": ["A second shop", "Café oven"],
        "overridden=true": ["A van"],
        "overridden=false&text=CAFÉ": ["Café oven"],
        f"key={BUDGET}&verdict=fail": ["A van"],
        "key=budget.max_one_off": ["A van"],
        f"since={today}&until={today}&venture_id={venture.pk}": [d.title for d in record[::-1]],
        f"until={today - timedelta(1)}": [],
        f"chairman_id={stranger.pk}": [],
    }.items():
        found = client.get(f"/audit/decisions?{query}").json()["items"]
        assert [each["title"] for each in found] == titles, query
        assert [each.title for each in page.get(f"/audit/?{query}").context["rows"]] == titles


def test_the_list_pages_without_counting(record, auditor, monkeypatch):
    monkeypatch.setattr(audit, "PAGE", 2)
    with CaptureQueriesContext(connection) as queries:
        first = signed_in(auditor).get("/audit/").context
    assert not any("COUNT(" in query["sql"] for query in queries)
    second = signed_in(auditor).get(f"/audit/?after={first['last'].pk}").context
    assert ([*first["rows"], *second["rows"]], second["last"]) == (list(record[::-1]), None)


def test_a_decision_shows_its_limits_then_and_now(record, limit, api, auditor):
    limit(BUDGET, 2000)
    found = api(auditor).get(f"/audit/decisions/{record[0].pk}").json()
    budget, one_off = found["limits"]
    assert (budget["then"]["value"], budget["now"]["value"], one_off["then"]) == (5000, 2000, None)
    assert found["entry_verifies"]
    page = signed_in(auditor).get(record[0].get_absolute_url()).text
    assert all(words in page for words in ("$5,000", "$2,000", "entry 3 verifies"))


def test_preferences_at_a_past_moment(chairman, venture, limit, api, auditor):
    moments = [timezone.now()]
    for change in (
        lambda: limit(BUDGET, 5000),
        lambda: limit(BUDGET, 0, venture=venture),
        lambda: store.delete_preference(chairman=chairman, venture=venture, key=BUDGET),
    ):
        change()
        moments.append(timezone.now())
    replies = (
        api(auditor).get("/audit/preferences", {"at": at, "venture_id": venture.pk}).json()
        for at in moments
    )
    assert [reply.get(BUDGET, {}).get("value") for reply in replies] == [None, 5000, 0, 5000]


def test_the_trend_counts_verdicts_and_overrides(record, api, auditor):
    (period,) = api(auditor).get("/audit/trend").json()["periods"]
    assert period["verdicts"] == {"pass": 2, "incomplete": 0, "fail": 1, "kill": 0}
    assert period["overridden"] == 1


def test_exports_keep_text_as_text_and_numbers_as_numbers(limit, decide, api, auditor):
    decision = decide({"monthly_cost": -300}, override_reason="=HYPERLINK(1)")
    files = {
        kind: body(api(auditor).get(f"/audit/decisions/export?format={kind}"))
        for kind in ("csv", "xlsx", "json")
    }
    (row,) = csv.DictReader(io.StringIO(files["csv"].decode("utf-8-sig")))
    assert (row["override_reason"], row["monthly_cost"]) == ("'=HYPERLINK(1)", "-300")
    cells = {
        h.value: c for h, c in zip(*load_workbook(io.BytesIO(files["xlsx"])).active, strict=True)
    }
    assert (cells["override_reason"].data_type, cells["monthly_cost"].value) == ("s", -300)
    (item,) = json.loads(files["json"])["decisions"]
    assert (item["figures"]["monthly_cost"], item["entry_hash"]) == (-300, decision.entry.hash)


def test_an_export_is_verified_through_the_api(record, api, auditor):
    client = api(auditor, "read")
    data = body(client.get("/audit/export"))
    for field, content, intact in (
        ("file", data, True),
        ("since", data, True),
        ("file", data[:-400], False),
    ):
        form = {field: SimpleUploadedFile("ledger.jsonl", content), "receipt": record[0].entry.hash}
        assert client.post("/audit/verify", form, MULTIPART_CONTENT).json()["intact"] == intact
    assert not client.get(f"/audit/verify?receipt={'0' * 64}").json()["intact"]
    assert client.get("/audit/verify?key=zz").status_code == 422


def test_another_chairman_sees_nothing_of_the_record(record, stranger, teammate, api, venture):
    paths = [*PAGES, "/audit/ledger/", "/audit/?format=csv", "/audit/exceptions/?format=json"]
    for path in paths:
        response = signed_in(stranger.user).get(path)
        assert response.status_code == 200
        assert b"Bakery" not in (body(response) if response.streaming else response.content)
        assert signed_in(teammate).get(path).status_code == 403
    client = api(stranger.user)
    assert client.get("/audit/verify").json()["entries"] == 0
    assert client.get(f"/audit/decisions/{record[0].pk}").status_code == 404
    assert (
        client.get(f"/audit/preferences?at=2030-01-01&venture_id={venture.pk}").status_code == 404
    )
    assert client.post("/gate/replay", {"changes": {}, "venture_id": venture.pk}).status_code == 404


def test_a_sample_company_is_left_out(record, chairman, stranger, auditor, api):
    chairman.user.sample_of = stranger.user
    chairman.user.save()
    for path in (*PAGES, "/admin/preferences/decision/", "/admin/preferences/waiver/"):
        assert "Bakery" not in signed_in(auditor).get(path).text
    assert b"Bakery" not in body(api(auditor).get("/audit/export"))
    assert "Bakery" in signed_in(chairman.user).get("/audit/").text


def test_an_auditor_can_write_by_no_route(record, api, auditor, venture):
    waiver, decision = venture.waivers.get(), record[1]
    grant = {"venture_id": venture.pk, "key": BUDGET, "reason": "x", "ends_on": "2999-01-01"}
    file = {"file": SimpleUploadedFile("p.csv", b"key,value\na.b,1")}
    page, client = signed_in(auditor), api(auditor)
    replies = [
        *(page.post(path) for path in PAGES[:-1]),
        page.post(f"/decisions/{decision.pk}/keep/", {"reason": "x"}),
        page.post("/admin/preferences/preference/import/", {"apply": "x"}),
        page.post("/admin/preferences/waiver/add/", grant),
        *(
            page.post(f"/admin/preferences/waiver/{waiver.pk}/{verb}/")
            for verb in ("end", "change", "delete")
        ),
        client.post("/waivers", grant),
        client.post(f"/waivers/{waiver.pk}/end"),
        client.post(f"/decisions/{decision.pk}/keep", {"reason": "x"}),
        client.post("/preference-import", file, MULTIPART_CONTENT),
    ]
    assert {reply.status_code for reply in replies} == {403, 405}
    assert LedgerEntry.objects.count() == 8


def test_an_auditor_is_told_their_role_and_a_stranger_nothing(api, auditor, stranger, venture):
    body = {"venture_id": venture.pk, "title": "A van", "figures": {}, "decision": "pause"}

    replies = [api(user).post("/decisions", body) for user in (auditor, stranger.user)]

    assert [reply.status_code for reply in replies] == [403, 404]


def test_every_entry_of_the_ledger_can_be_read(record, api, auditor, chairman, stranger):
    query = f"?chairman_id={chairman.pk}"
    page = signed_in(auditor).get(f"/audit/entries/{query}&before=6")
    reply = api(auditor).get(f"/audit/entries{query}&limit=1").json()

    assert [(each.number, each.about) for each in page.context["rows"]] == [
        (5, "A second shop"),
        (4, "Monthly budget"),
        (3, "Café oven"),
        (2, "$40,000 in cash"),
        (1, "Monthly budget: $5,000"),
    ]
    assert record[0].entry.hash in page.text
    assert (reply["count"], reply["items"][0]["entry"]) == (8, record[2].entry.document)
    assert api(stranger.user).get(f"/audit/entries{query}").status_code == 404
    assert "Café oven" not in signed_in(stranger.user).get(f"/audit/entries/{query}").text


@pytest.mark.parametrize(
    "query",
    [
        "since=0001-01-01",
        "until=9999-12-31",
        "key=%00",
        "text=%00",
        "after=x",
        "at=0001-01-01",
        "format=pdf",
    ],
)
def test_odd_queries_get_an_answer(record, auditor, api, query):
    for path in PAGES:
        assert signed_in(auditor).get(f"{path}?{query}").status_code < 500
    for path in ("decisions", "exceptions", "trend", "preferences"):
        assert api(auditor).get(f"/audit/{path}?{query}").status_code < 500
