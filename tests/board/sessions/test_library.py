import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from playwright.sync_api import expect

from board.models import Message
from board.sessions import services as sessions
from preferences.models import Actor
from tests.support.people import signed_in


def long_session(user, exchanges, text="Words"):
    session = sessions.open_session(by=Actor(user))
    sessions.rename_session(session_id=session.pk, title="A title", by=Actor(user))
    for number in range(1, exchanges + 1):
        exchange = session.exchanges.create(
            number=number, status="complete", lease_until=timezone.now()
        )
        common = {"session": session, "exchange": exchange, "search_text": text.casefold()}
        omar = {"speaker": "omar", "name": "Omar", "role": "Operator Lens", "colour": "umber"}
        position = {"stance": f"Stance {number}", "disposition": "cautious"}
        Message.objects.bulk_create(
            [
                Message(number=2 * number - 1, speaker="user", name="ada", text="Hi", **common),
                Message(number=2 * number, text=f"{text} {number}", **omar, **position, **common),
            ]
        )
    return session


@pytest.mark.parametrize(
    ("search", "count"), [("ÉCLAIRS title", 1), ("%", 0), ("éclairs pie", 0), ("\0", 2)]
)
def test_search_ignores_case_beyond_ascii_and_takes_text_as_text(
    api, chairman, stranger, search, count
):
    long_session(chairman.user, 1, "Sell Éclairs")
    long_session(chairman.user, 1)
    long_session(stranger.user, 1, "Sell Éclairs")

    assert api(chairman.user).get("/sessions", {"q": search}).json()["count"] == count


def test_a_session_is_renamed_archived_and_deleted_from_its_page(chairman):
    session, client = long_session(chairman.user, 1), signed_in(chairman.user)
    url = session.get_absolute_url()

    client.post(f"{url}rename/", {"title": "<b>Second</b> shop"})
    assert "&lt;b&gt;Second&lt;/b&gt; shop" in client.get("/sessions/").text
    client.post(f"{url}archive/", {"archived": "yes"}, follow=True)
    assert url not in client.get("/sessions/").text
    assert url in client.get("/sessions/?archived").text
    client.post(f"{url}delete/")
    assert client.get(url).status_code == 404


def test_exports_name_every_speaker_hold_the_insights_and_keep_text_as_text(api, chairman):
    session = long_session(chairman.user, 2, "<img src=x> ![a](http://b)\n### Mary")
    program = api(chairman.user)
    program.put(f"/sessions/{session.pk}/insights/4")

    exported = program.get(f"/sessions/{session.pk}/export").json()
    markdown = program.get(f"/sessions/{session.pk}/export", {"format": "md"}).text

    assert (exported["version"], exported["insights"]) == (1, [4])
    assert [message["name"] for message in exported["messages"]] == ["ada", "Omar"] * 2
    headings = [line for line in markdown.splitlines() if line.startswith("##")]
    assert headings == [
        "## Key insights",
        "## Transcript",
        *["### ada", "### Omar, Operator Lens"] * 2,
    ]
    assert "> \\<img src=x> !\\[a]" in markdown


def test_nobody_else_reaches_any_of_a_sessions_pages(chairman, stranger, teammate, auditor):
    url = long_session(chairman.user, 1).get_absolute_url()
    gets = ["", "before/2/", "board/", "positions/omar/", "export.md", "export.json"]
    posts = ["taylor/", "mode/", "pin/2/", "board/", "rename/", "archive/", "delete/"]

    for client in map(signed_in, (stranger.user, teammate, auditor)):
        assert {client.get(url + path).status_code for path in gets} == {404}
        assert {client.post(url + path).status_code for path in posts} == {404}


def test_an_auditor_holds_no_session(api, auditor):
    assert api(auditor).post("/sessions", {}).status_code == 403
    assert signed_in(auditor).post("/sessions/new/").status_code == 403


def test_a_long_session_opens_with_as_many_queries_as_a_short_one(chairman):
    client, counts = signed_in(chairman.user), []
    for exchanges in (2, 2, 100):  # The first fills the caches.
        url = long_session(chairman.user, exchanges).get_absolute_url()
        with CaptureQueriesContext(connection) as queries:
            client.get(url)
        counts.append(len(queries))

    assert counts[1] == counts[2]


def test_a_long_session_opens_at_its_end_and_loads_earlier_messages(server, browse, chairman):
    page = browse(server.url + long_session(chairman.user, 40).get_absolute_url(), chairman.user)
    expect(page.locator("#message-80")).to_be_in_viewport()
    expect(page.locator(".message")).to_have_count(30)

    page.get_by_role("button", name="Show earlier messages").click()

    expect(page.locator(".message")).to_have_count(60)
    expect(page.locator("#message-51")).to_be_in_viewport()
    page.get_by_role("button", name="Show earlier messages").click()
    expect(page.locator(".message").first).to_have_id("message-1")


def test_search_says_when_archived_sessions_match(server, browse, chairman):
    session = long_session(chairman.user, 1, "Sell éclairs")
    sessions.set_archived(session_id=session.pk, archived=True, by=Actor(chairman.user))
    page = browse(f"{server.url}/sessions/?q=éclairs", chairman.user)

    page.get_by_role("link", name="1 archived session mentions “éclairs”").click()

    expect(page.get_by_role("link", name="A title")).to_be_visible()
