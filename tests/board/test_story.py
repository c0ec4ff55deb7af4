"""A whole session in Chromium, and every page of the board under axe."""

from playwright.sync_api import expect

from tests.board.session_page.test_page import expect_idle, opened, send, words
from tests.support.browser import PHONE, assert_accessible
from tests.support.stand_in import speech, tool
from tests.support.talk import Meeting, reminder_in


def test_a_full_session(meeting, browse, claude):
    page = opened(browse, meeting)
    expect(page.locator("#welcome")).to_contain_text("Investor Lens")
    expect(page.locator("#card-taylor")).to_contain_text("Opt-in")

    claude.say(
        speech("mary", "Let us look at the upside.", floor="board"),
        speech("victoria", "Go.", reason="the market", stance="Open it", disposition="supportive"),
    )
    send(page)
    expect(page.locator(".handoff")).to_have_text("Mary brought in Victoria: the market")
    expect(page.locator("#card-victoria .stance")).to_have_text("Open it")
    expect_idle(page)

    claude.say(
        speech("casey", "Do we want those mornings?", floor="board"),
        speech(
            "victoria",
            "Then wait.",
            stance="Wait",
            disposition="cautious",
            changed_because="No staff",
        ),
    )
    send(page, "I would run both shops myself.")
    expect(words(page, "casey")).to_have_text("Do we want those mornings?")
    expect(page.locator("#card-victoria .who")).to_contain_text("Cautious")
    page.locator("#card-victoria summary").click()
    expect(page.locator("#card-victoria")).to_contain_text("Changed because: No staff")
    expect(page.locator("#card-victoria .positions")).to_contain_text("Open it")
    expect_idle(page)

    claude.say(speech("omar", "Hire a manager first."))
    send(page, "ask the builder")
    expect(words(page, "omar")).to_have_text("Hire a manager first.")
    assert "asks Omar directly" in reminder_in(claude.requests[-1])
    expect_idle(page)
    page.get_by_role("button", name="Pin this speech by Omar").click()
    expect(page.locator("#insights")).to_contain_text("Hire a manager first.")

    claude.say(speech("mary", "That sounds heavy."), tool("offer_taylor"))
    send(page, "Honestly, I am exhausted.")
    expect_idle(page)
    expect(page.locator("#taylor-offer")).to_be_visible()
    expect(page.locator("#to-options")).to_be_hidden()
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("#card-taylor")).not_to_contain_text("Opt-in")
    claude.say(speech("taylor", "Whose dream is it?"))
    page.get_by_role("button", name="Ask Taylor").click()
    page.keyboard.type("what now?")
    page.keyboard.press("Enter")
    expect(words(page, "taylor")).to_have_text("Whose dream is it?")
    expect_idle(page)

    page.get_by_label("More for this session").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Export as Markdown").click()
    exported = download.value.path().read_text()
    assert "## Key insights\n\n**Omar, Operator Lens**" in exported
    assert all(
        f"### {name}," in exported for name in ("Mary", "Victoria", "Casey", "Omar", "Taylor")
    )


def test_a_member_is_written_and_seated_through_the_pages(meeting, server, browse):
    page = browse(f"{server.url}/members/new/", meeting.user)
    for label in ("Name", "Role", "Worldview", "Leans toward", "Voice"):
        page.get_by_label(label, exact=True).fill("Zed")
    page.get_by_role("button", name="Save").click()
    page.goto(f"{meeting.url}board/")
    page.get_by_role("checkbox", name="Zed").check()
    page.get_by_role("checkbox", name="Start every new session").check()
    page.get_by_role("button", name="Seat this board").click()
    expect(page.locator("#card-zed")).to_be_visible()

    page.goto(f"{server.url}/sessions/")
    page.get_by_role("button", name="Talk to Mary alone").click()
    page.wait_for_selector("body[data-connected]")
    page.get_by_role("button", name="Realistic").click()
    expect(page.get_by_role("button", name="Realistic")).to_have_attribute("aria-pressed", "true")
    page.get_by_role("button", name="Call in the board").click()
    expect(page.locator("#card-zed")).to_be_visible()


def test_every_page_of_the_board_is_accessible(meeting, server, browse, claude):
    meeting.call("PATCH", body={"seats": ["victoria", "casey", "elaine", "omar", "priya"]})
    rich = (
        "A [link](https://example.com), `code`, " + "x" * 200 + "\n\n1. one\n\n|a|b|\n|-|-|\n|1|2|"
    )
    seated = ("mary", "victoria", "casey", "elaine", "omar", "priya")
    claude.say(*(speech(key, rich, concern="Cash", disposition="cautious") for key in seated))
    claude.say(speech("omar", "Hm.", stance="Changed"), tool("offer_taylor"))
    claude.say()
    claude.say()
    for text in ("One", "Two", "I want to die"):
        meeting.send(text)
    meeting.call("PUT", "/insights/3")
    page = opened(browse, meeting)
    page.locator("#card-omar summary").click()
    page.get_by_label("More for this session").click()
    assert_accessible(page)
    page.set_viewport_size(PHONE)
    page.get_by_role("button", name="Board", exact=True).click()
    assert_accessible(page)

    alone = Meeting(server, meeting.user, mary_alone=True)
    paths = (
        "sessions",
        "members",
        "members/new",
        "members/memory",
        "model",
        "admin/board/modelrequest",
    )
    others = (f"{meeting.url}board/", f"{meeting.url}positions/omar/", alone.url)
    for url in (*others, *(f"{server.url}/{path}/" for path in (*paths, "nowhere"))):
        page.goto(url)
        assert_accessible(page)
