import json
import re
from datetime import UTC, date, datetime
from decimal import Decimal
from io import BytesIO

import pytest
from django.utils import timezone
from django.utils.html import strip_tags
from markdown_it import MarkdownIt
from pypdf import PdfReader

from board.proposals.deciding import DecisionChoice, decide_proposal
from board.proposals.writing import OptionText, ProposalText, create_proposal
from preferences.accounts.chairmen import update_chairman
from preferences.audit import findings
from preferences.ledger import signing
from preferences.models import Actor
from preferences.outcomes import services as outcomes
from preferences.ventures.baselines import set_baseline
from preferences.ventures.services import create_venture
from tests.support.browser import assert_accessible
from tests.support.people import signed_in
from tests.support.server import run

Q1 = "since=2027-01-01&until=2027-03-31"


@pytest.fixture
def read(api, chairman, venture):
    """`read(query, format)` is the JSON, or the words of the Markdown, the PDF or the page."""
    client = api(chairman.user)

    def read(query=Q1, format="json"):
        if format == "page":
            page = signed_in(chairman.user).get(f"/ventures/{venture.pk}/update/?{query}").text
            paper = page[page.index("<article") : page.index("</article>")]
            return " ".join(strip_tags(paper.replace("<", " <")).split())
        reply = client.get(f"/ventures/{venture.pk}/update?{query}&format={format}")
        assert reply.status_code == 200, reply.text
        if format == "json":
            return json.loads(reply.text, parse_float=Decimal)
        if format == "md":
            return reply.text
        pages = PdfReader(BytesIO(reply.content)).pages
        return " ".join(" ".join(page.extract_text() for page in pages).split())

    return read


def entries(chairman, kind):
    return [entry.document for entry in chairman.entries.filter(kind=kind).order_by("number")]


def amounts(close, prefix=""):
    revenue, cost, cash = (Decimal(close[prefix + name]) for name in ("revenue", "cost", "cash"))
    return {"revenue": revenue, "cost": cost, "net": revenue - cost, "cash": cash}


def total(months):
    sums = {name: sum(month[name] for month in months) for name in ("revenue", "cost", "net")}
    return sums | {"cash": months[-1]["cash"]}


def test_the_months_are_the_ledgers_latest_closes(quarter, chairman, read):
    january, mistaken, february, march = entries(chairman, "close")
    closes = [entry["content"] for entry in (january, february, march)]

    update = read()

    assert update["months"] == [
        {
            "month": entry["content"]["month"],
            "actual": amounts(entry["content"]),
            "forecast": amounts(entry["content"], "expected_"),
            "one_off_cost": Decimal(entry["content"]["one_off_cost"]),
            "first_reported": amounts(mistaken["content"]) if entry is february else None,
            "crossed": [],
            "entry_number": entry["number"],
        }
        for entry in (january, february, march)
    ]
    expected = total([amounts(close, "expected_") for close in closes])
    opening = Decimal(entries(chairman, "baseline")[0]["content"]["cash"])
    assert update["totals"] == {
        "actual": total([amounts(close) for close in closes]),
        "forecast": expected | {"cash": opening + expected["net"]},
        "before": None,
    }
    assert read("since=2027-03&until=2027-03")["totals"]["before"] == amounts(closes[1])
    last = chairman.entries.latest("number")
    receipt = {"entry_number": last.number, "hash": last.hash, "key": signing.fingerprint()}
    assert update["receipt"] == receipt


def cash_by_month(chairman):
    """Worked out from the last baseline's entry and the last decision's, without the forecast."""
    books = entries(chairman, "baseline")[-1]["content"]
    [line] = entries(chairman, "decision")[-1]["content"]["commitment"]["lines"]
    cash = Decimal(books["cash"])
    for later in range(3, 16):
        month = date(2027 + later // 12, later % 12 + 1, 1).isoformat()
        cost = Decimal(books["monthly_cost"])
        cost += Decimal(line["monthly_cost"]) if month >= line["starts_on"] else 0
        revenue = Decimal(books["monthly_revenue"])
        cash += revenue - cost
        yield {"month": month, "revenue": revenue, "cost": cost, "cash_in": 0, "cash": cash}


def test_the_outlook_follows_from_the_ledger_without_the_superseded_hire(quarter, chairman, read):
    ahead = list(cash_by_month(chairman))

    outlook = read()["outlook"]

    assert outlook["months"] == ahead[1:4]
    assert [(point["cash"], point["closed"]) for point in outlook["chart"]] == [
        *((cash, True) for cash in (551_200, 492_300, 437_400)),
        *((month["cash"], False) for month in ahead),
    ]
    assert outlook["cash_today"] == 437_400 - (90_000 - 35_100) * 6 / 30
    # The rest of April, and May, leave 327,600. That lasts 5.127 months at 63,900 a month.
    assert outlook["runway"]["runs_out_on"] == "2027-11-04"
    assert float(outlook["runway"]["months"]) == pytest.approx(0.8 + 1 + 327_600 / 63_900)


def test_decisions_outcomes_and_exceptions_are_the_ledgers(quarter, chairman, read):
    stand, first, cheaper = entries(chairman, "decision")

    update = read()

    assert [
        (each["id"], each["entry_number"], each["decided_on"], each["title"], each["reason"])
        for each in update["decisions"]
    ] == [
        (
            *(entry["subject"], entry["number"], entry["at"][:10]),
            *(entry["content"]["decision"][name] for name in ("title", "override_reason")),
        )
        for entry in (stand, first, cheaper)
    ]
    assert [(each["status"], each["money"]) for each in update["decisions"]] == [
        ("stands", ["Costs $12,000 once, starting at once"]),
        ("superseded", ["Salary: costs $14,000 a month, from 1 June 2027"]),
        ("stands", ["Salary: costs $9,000 a month, from 1 June 2027"]),
    ]
    [outcome] = update["outcomes"]
    assert outcome["entry_number"] == entries(chairman, "outcome")[-1]["number"]
    assert outcome["figures"] == [{"figure": "one_off_cost", "actual": 11_750, "planned": 12_000}]
    [exception] = update["exceptions"]
    assert [ground["sentence"] for ground in exception["grounds"]] == [
        "One-off cost is $12,000, but must be at most $10,000."
    ]
    assert [(event["day"], event["kind"], event["decision_id"]) for event in update["coming"]] == [
        ("2027-06-01", "starts", cheaper["subject"]),
        ("2027-09-01", "review", cheaper["subject"]),
    ]
    january = read("until=2027-01")
    assert [each["title"] for each in january["decided_since"]] == ["A junior engineer"]
    assert (len(january["decisions"]), january["outcomes"]) == (1, [])


def numbers_in(value):
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return {number for item in value for number in numbers_in(item)}
    if isinstance(value, str):
        return money_in(value)
    return set() if value is None else {abs(round(value))}


def money_in(text):
    return {int(found.replace(",", "")) for found in re.findall(r"\$(\d[\d,]*\d)\b", text)}


@pytest.mark.parametrize("format", ["md", "pdf", "page"])
def test_each_format_prints_those_figures_and_no_others(quarter, read, format):
    update = read()
    actual, forecast = update["totals"]["actual"], update["totals"]["forecast"]
    gaps = {abs(actual[name] - forecast[name]) for name in actual}

    text = read(format=format)

    # The page's table for screen readers runs on past the year that the others give.
    shown = re.sub(r"May 2028 .*?(?=Rolled forward)", "", text)
    assert money_in(shown) <= numbers_in(update) | gaps
    assert money_in(shown) >= numbers_in([actual, forecast, update["outlook"]["months"]]) - {0}
    plain = " ".join(re.sub(r"[|*]", " ", text).split())
    for words in (
        "Revenue $96,900 $91,800 +$5,100",
        "Cash at the end $437,400 $434,300 +$3,100",
        "February’s close first gave revenue as $32,900 and cash as $495,000.",
        "lasts 6.92 months, until 4 November 2027",
        "Our buyers are all there.",
        update["receipt"]["hash"],
    ):
        assert words in plain
    assert "approved, then superseded" in plain.lower()


def test_nothing_of_another_venture_shows_or_changes_it(quarter, by, limit, decide, read):
    limit("portfolio.max_monthly", 500_000)
    other = create_venture(name="Zanzibar Kites", by=by)
    set_baseline(venture=other, cash=987_654, monthly_cost=765_432, by=by)
    over = decide({"monthly_cost": 1_000, "one_off_cost": 0}, override_reason="Worth it.")
    outcomes.record_outcome(decision=over, result="met", actuals={"monthly_cost": 2_000}, by=by)
    [total_cost] = [f["actual"] for f in over.findings if f["key"] == "portfolio.max_monthly"]

    def everything():
        return [str(read("since=2027-04", format)) for format in ("json", "md", "pdf", "page")]

    before = everything()
    decide({"monthly_cost": 4_321}, venture=other, title="Kite string", override_reason="Why not")

    assert everything() == before
    for text in before:
        assert "ventures together" in text
        for secret in ("Zanzibar", "987654", "765432", str(total_cost), str(total_cost + 1_000)):
            assert secret not in text.replace(",", "")


def test_it_prints_a_sign_off_and_gives_its_signer_the_same_text(quarter, auditor, api, read):
    signer = Actor(auditor)
    assert "(not reviewed)" in read(format="md")
    stand = quarter.decisions.get(title="A stand at the fair")
    findings.accept_exception(decision=stand, note="Fair enough.", by=signer)
    days = {"since": date(2027, 1, 1), "until": date(2027, 3, 31)}
    signed = findings.sign_off(venture=quarter, **days, note="All in order.", by=signer)

    for format in ("md", "pdf", "page"):
        text = read(format=format)
        assert "aude, auditor, signed off January to March 2027 on 6 April 2027" in text
        assert "Accepted by aude." in text
    assert read()["receipt"]["entry_number"] == signed.entry_number
    assert read("since=2027-04")["sign_offs"] == []
    theirs = api(auditor).get(f"/ventures/{quarter.pk}/update?{Q1}&format=md")
    assert theirs.text == read(format="md")


def test_a_month_that_is_not_closed_is_named_and_not_counted(studio, clock, close, read):
    clock(date(2027, 3, 20))
    close("2027-01", cash=560_000, revenue=31_000)

    text = read(format="md")

    assert "# Bakery: Q1 2027 so far" in text
    assert "for what is closed so far: January 2027" in text
    assert "**Not closed, and so not counted:** February 2027." in text
    assert read("")["since"] == "2027-01-01"


def test_old_books_and_a_killed_venture_are_not_passed_off_as_well(quarter, clock, decide, read):
    clock(date(2027, 12, 1))
    decide({}, decision="kill")

    text = read(format="md")

    assert "decided to end this venture" in text
    assert "**Runway today:** Used up (From old figures)" in text
    assert "over 90 days old" in text


def test_the_ventures_page_leads_those_who_may_read_it_there(venture, chairman, director, teammate):
    pages = (
        signed_in(user).get(f"/ventures/{venture.pk}/").text
        for user in (chairman.user, director, teammate)
    )

    assert [f"/ventures/{venture.pk}/update/" in page for page in pages] == [True, True, False]


def test_a_venture_with_nothing_on_record_says_so(read):
    for format in ("md", "pdf", "page"):
        assert "cash is not on record" in read("", format)
    assert read("")["receipt"] is None


def test_a_decision_falls_in_the_chairmans_own_month(venture, by, decide, read, monkeypatch):
    update_chairman(time_zone="Pacific/Auckland", by=by)
    monkeypatch.setattr(timezone, "now", lambda: datetime(2027, 1, 31, 20, tzinfo=UTC))
    decide({"monthly_cost": 10})

    january, february = (read(f"until=2027-0{month}") for month in (1, 2))

    assert (january["decisions"], january["exceptions"]) == ([], [])
    assert (len(february["decisions"]), len(february["exceptions"])) == (1, 1)


@pytest.mark.parametrize(
    ("query", "cause"),
    [
        ("since=March", "since is a day such as"),
        ("until=2027-13", "until is a day such as"),
        ("since=2026-03&until=2026-02", "before it starts"),
        ("since=2028-01&until=2028-02", "in the future"),
        ("since=2026-01&until=9999-12", "at most 24 months"),
        ("since=0001-01-01", "1990 or later"),
    ],
)
def test_a_bad_period_is_refused_with_its_cause(studio, api, chairman, query, cause):
    reply = api(chairman.user).get(f"/ventures/{studio.pk}/update?{query}")

    assert (reply.status_code, cause in reply.text) == (422, True)


def test_the_note_is_kept_for_its_period_and_stays_text(quarter, api, chairman, read):
    def write(text):
        body = {"since": "2027-01", "until": "2027-03", "text": text}
        return api(chairman.user).put(f"/ventures/{quarter.pk}/update/note", body).status_code

    nasty = '<img src="x.png"/> [a](b) | c'
    assert [write("A draft"), write(nasty), write(nasty), write("x" * 5001)] == [200] * 3 + [422]

    assert (read()["note"], read("until=2027-03")["note"]) == (nasty, "")
    assert len(entries(chairman, "update_note")) == 2
    assert nasty in read(format="pdf")
    assert "<img" not in MarkdownIt().render(read(format="md"))
    assert "&lt;img" in read(format="page")
    assert "ntact" in run("audit", "verify")
    write("")
    assert "From the chairman" not in read(format="md")


@pytest.mark.parametrize(
    ("option", "title"),
    [("Hire Sam", "Hire Sam"), ("$900 a month more", "A designer? — $900 a month more")],
)
def test_a_decision_is_never_called_by_its_money_alone(venture, by, read, option, title):
    text = ProposalText("A designer?", [OptionText(option, figures={"monthly_cost": 900})])
    proposal = create_proposal(venture=venture, text=text, by=by)
    choice = DecisionChoice(proposal.options.get().pk, "proceed")
    decide_proposal(proposal_id=proposal.pk, choice=choice, by=by)

    assert [decision["title"] for decision in read("")["decisions"]] == [title]


def test_the_update_states_the_growth_that_its_runway_assumes(studio, by, read):
    assert "assumes" not in read("", "md")

    set_baseline(venture=studio, cash=620_000, revenue_growth_pct=2, cost_growth_pct=-1, by=by)

    assert "assumes that revenue grows by 2% a month and cost falls by 1% a month" in read(
        "", "pdf"
    )


def test_the_longest_reason_runs_over_pages_and_a_missing_script_is_owned_up_to(decide, read):
    decide({}, title="東京", decision="pause", override_reason="line\n" * 990 + "THE END")

    text = read("", "pdf")

    assert "THE END" in text
    assert 0 < text.index("its font lacks") < text.index("■■")


def test_from_the_sample_to_a_pdf_with_a_note(server, browse, chairman, venture):
    page = browse(f"{server.url}/ventures/{venture.pk}/update/", chairman.user)
    assert_accessible(page)
    page.goto(server.url)
    page.get_by_role("button", name="Explore the sample company").click()
    page.get_by_role("link", name="update for its investors").click()
    page.get_by_text("Change your note").click()
    assert_accessible(page)
    page.get_by_role("link", name="Quarter", exact=True).click()
    page.get_by_role("link", name="Earlier").click()
    page.get_by_text("Add a note").click()
    page.get_by_label("Your note").fill("A steady quarter.")
    page.get_by_role("button", name="Save the note").dblclick()
    page.get_by_text("The note is saved.").wait_for()

    with page.expect_download() as download:
        page.get_by_role("link", name="Download PDF").click()

    assert re.fullmatch(r"larkspur-.*-update-q\d-\d{4}\.pdf", download.value.suggested_filename)
    assert "A steady quarter." in PdfReader(download.value.path()).pages[0].extract_text()
