from playwright.sync_api import expect

from board.jobs.allowance import count_start
from board.models import Session
from board.sessions.services import open_session
from preferences.models import Actor
from preferences.ventures import services as ventures
from tests.support.people import signed_in

QUESTION = "Should we hire a baker for $3,000 a month?"


def test_the_box_is_on_the_venture_last_used_that_goes_on(chairman, venture, api):
    by = Actor(chairman.user)
    van = ventures.create_venture(name="Van", by=by)

    def chosen(path="/"):
        return str(signed_in(by.user).get(path).context["form"]["venture"].value())

    assert chosen() == str(venture.pk)
    open_session(venture_id=van.pk, by=by)
    open_session(by=by)
    assert chosen() == api(by.user).get("/home").json()["last_venture_id"] == str(van.pk)
    assert chosen(f"/?venture={venture.pk}") == str(venture.pk)
    ventures.set_archived(venture=van, archived=True, by=by)
    assert chosen() == str(venture.pk)


def test_a_question_that_is_refused_stays_in_the_box_and_leaves_no_session(chairman, venture):
    client = signed_in(chairman.user)
    long = "<b>" * 7000

    page = client.post("/ask/", {"text": long, "venture": venture.pk}).text

    assert "at most 20,000 characters; this has 21,000" in page
    assert "&lt;b&gt;" * 7000 in page
    ventures.set_archived(venture=venture, archived=True, by=Actor(chairman.user))
    page = client.post("/ask/", {"text": QUESTION, "venture": venture.pk}).text
    assert "takes no new sessions" in page
    assert QUESTION in page
    assert not Session.objects.exists()


def test_an_auditor_cannot_ask(auditor):
    assert signed_in(auditor).post("/ask/", {"text": QUESTION}).status_code == 403


def test_a_question_sent_twice_is_asked_once(server, browse, claude, chairman, venture):
    page = browse(server.url, chairman.user)
    box = page.get_by_label("Your question for the board")
    box.fill(QUESTION)
    box.press("Enter")
    expect(page.locator("#transcript")).to_contain_text(QUESTION)
    address = page.url

    page.go_back()
    expect(box).to_have_value(QUESTION)
    page.get_by_role("button", name="Convene the board").dblclick()

    expect(page).to_have_url(address)
    session = Session.objects.get()
    assert session.venture == venture
    assert [message.text for message in session.messages.filter(speaker="user")] == [QUESTION]

    page.go_back()
    box.fill(QUESTION)
    page.get_by_role("button", name="Talk to Mary alone").click()
    expect(page.locator("#transcript")).to_contain_text(QUESTION)
    assert Session.objects.count() == 2


def test_a_question_over_the_minutes_limit_is_kept_and_leaves_no_session(
    transactional_db, chairman, settings
):
    settings.BOARDROOM_EXCHANGES_PER_MINUTE = 1
    count_start(by=Actor(chairman.user))

    page = signed_in(chairman.user).post("/ask/", {"text": QUESTION}).text

    assert "Wait a little, then send again." in page
    assert QUESTION in page
    assert not Session.objects.exists()
