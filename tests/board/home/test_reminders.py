import socket
import socketserver
import threading
from datetime import date, timedelta
from urllib.request import urlopen

import pytest

from board.home import reminders
from preferences.closes.services import close_month
from preferences.models import Actor, Chairman
from preferences.outcomes import services as outcomes
from preferences.ventures.baselines import set_baseline
from tests.support.server import Server, boardroom, new_data_folder, shared_database, wait_for


@pytest.fixture
def due(chairman, decide):
    reminders.set_address(by=Actor(chairman.user), email="ada@example.com")

    def due(days=0, title="Ovens & <fans>"):
        day = chairman.today() + timedelta(days=days)
        decision = decide({}, decision="pause", title=title)
        return outcomes.plan_review(decision=decision, review_date=day, by=Actor(chairman.user))

    return due


def test_a_due_review_is_mailed_once_for_each_date(due, chairman, mailoutbox, monkeypatch):
    review = due()
    due(1, "Tomorrow's")
    assert (reminders.send_reminders(), reminders.send_reminders()) == (1, 0)
    [mail] = mailoutbox
    assert (mail.to, mail.subject) == (["ada@example.com"], "Time to review: Ovens & <fans>")
    assert f"/decisions/{review.pk}/review/" in mail.body
    assert "Ovens & <fans>" in mail.body

    tomorrow = chairman.today() + timedelta(days=1)
    outcomes.plan_review(decision=review.decision, review_date=tomorrow, by=Actor(chairman.user))
    monkeypatch.setattr(Chairman, "today", lambda self: tomorrow)
    assert reminders.send_reminders() == 1
    assert mailoutbox[1].subject == "Time to review 2 decisions"


def test_a_review_that_another_process_has_claimed_is_left_to_it(due, chairman):
    review = due()
    assert reminders.send_reminders() == 1
    assert not reminders._remind(chairman, [review], [])


def test_an_open_month_is_mailed_once_a_month(due, chairman, venture, mailoutbox, monkeypatch):
    by = Actor(chairman.user)
    set_baseline(venture=venture, cash=9000, as_of=date(2025, 1, 10), by=by)

    def mails_on(day):
        monkeypatch.setattr(Chairman, "today", lambda self: day)
        return reminders.send_reminders()

    days = date(2025, 1, 31), date(2025, 2, 1), date(2025, 2, 20), date(2025, 3, 1)
    assert [mails_on(day) for day in days] == [0, 1, 0, 1]
    assert mailoutbox[0].subject == "Time to close January 2025 for Bakery"
    assert f"/ventures/{venture.pk}/close/" in mailoutbox[0].body
    monkeypatch.setattr(Chairman, "today", lambda self: date(2025, 4, 1))
    close_month(venture=venture, month=date(2025, 3, 1), cash=1, cost=1, revenue=1, by=by)
    assert reminders.send_reminders() == 0


def test_a_mail_that_fails_is_tried_again(due, settings):
    due()
    working, settings.EMAIL_BACKEND = (
        settings.EMAIL_BACKEND,
        "django.core.mail.backends.smtp.EmailBackend",
    )
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.EMAIL_HOST, settings.EMAIL_PORT = deaf.getsockname()
        assert reminders.send_reminders() == 0
    settings.EMAIL_BACKEND = working
    assert reminders.send_reminders() == 1


def test_an_address_is_checked_and_an_empty_one_stops_the_mail(due, chairman, api):
    due()
    assert api(chairman.user).put("/reminders", {"email": "a@b.c\nBcc: d"}).status_code == 422
    assert api(chairman.user).put("/reminders", {"email": ""}).json()["email"] == ""
    assert reminders.send_reminders() == 0


class Postbox(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 Hello\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 Go on\r\n")
                self.server.mails.append(b"".join(iter(self.rfile.readline, b".\r\n")).decode())
            self.wfile.write(b"221 Bye\r\n" if line.upper().startswith(b"QUIT") else b"250 OK\r\n")


@pytest.mark.slow
def test_two_running_servers_send_one_mail(transactional_db, due, claude):
    due()
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Postbox) as postbox:
        postbox.mails = []
        threading.Thread(target=postbox.serve_forever, daemon=True).start()
        address = f"smtp://127.0.0.1:{postbox.server_address[1]}"
        env = {"EMAIL_URL": address, "BOARDROOM_FROM_EMAIL": "board@example.com"}
        env |= shared_database() | claude.env
        with Server(env), Server(env) as second:
            wait_for(lambda: postbox.mails)
            assert urlopen(f"{second.url}/healthz").status == 200
        postbox.shutdown()
    [mail] = postbox.mails
    assert "From: board@example.com" in mail


def test_mail_with_no_sender_stops_start_up(tmp_path):
    ran = boardroom("demo", env=new_data_folder(tmp_path) | {"EMAIL_URL": "smtp://127.0.0.1"})
    assert ran.returncode
    assert "BOARDROOM_FROM_EMAIL" in ran.stderr
