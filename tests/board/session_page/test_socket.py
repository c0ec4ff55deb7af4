import re
import socket

import pytest
from django.test import Client
from hypothesis import given
from hypothesis import strategies as st
from websockets import ConnectionClosed, InvalidStatus

from board.exchange.follow import Cursor
from board.models import Session
from board.streaming.events import MessageStored, TextAppended, TranscriptLine
from board.streaming.hub import MOST_WAITING, Listener
from preferences.accounts.services import remove_role
from preferences.models import Actor, Role
from tests.support.people import signed_in
from tests.support.server import boardroom, shared_database
from tests.support.stand_in import speech
from tests.support.talk import Meeting, receive_until

IDLE = 'data-status="idle"'


def test_only_the_owner_gets_a_socket_and_only_from_our_own_origin(meeting, stranger, auditor):
    attempts = [
        *(
            {"client": client}
            for client in (Client(), signed_in(stranger.user), signed_in(auditor))
        ),
        *({"origin": origin} for origin in (None, "http://example.com", "http://127.0.0.1:1")),
    ]

    for attempt in attempts:
        with pytest.raises(InvalidStatus, match="403"), meeting.socket(**attempt):
            pass
    with meeting.socket() as own:
        assert IDLE in own.recv(10)


@pytest.mark.parametrize(
    "loss", ["signs out", "leaves the venture", "loses the role", "is deactivated"]
)
def test_the_socket_closes_when_access_ends(server, venture, teammate, loss):
    client = signed_in(teammate)
    with Meeting(server, teammate, venture_id=str(venture.pk)).socket(client) as open_socket:
        open_socket.recv(10)

        if loss == "signs out":
            client.post("/accounts/logout/")
        elif loss == "leaves the venture":
            venture.teammates.clear()
        elif loss == "loses the role":
            remove_role(user=teammate, role=Role.TEAMMATE, by=Actor(venture.chairman.user))
        else:
            teammate.is_active = False
            teammate.save()

        with pytest.raises(ConnectionClosed):
            open_socket.recv(10)


def test_two_users_streaming_at_once_get_nothing_of_each_others(meeting, server, claude, stranger):
    other, pauses = Meeting(server, stranger.user), [claude.pause(), claude.pause()]
    claude.say(speech("omar", "apples", pauses[0], " apples-end"))
    claude.say(speech("omar", "pears", pauses[1], " pears-end"))
    with meeting.socket() as first, other.socket() as second:
        replies = [meeting.begin(pauses[0], "apples?"), other.begin(pauses[1], "pears?")]
        for pause in pauses:
            pause.release()

        assert "pears" not in receive_until(first, "apples apples-end</p>")
        assert "apples" not in receive_until(second, "pears pears-end</p>")
        assert all(reply.result()["status"] == "complete" for reply in replies)


@pytest.mark.slow
def test_a_client_that_stops_reading_catches_up_with_each_speech_once(meeting, claude):
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
    narrow.connect(("127.0.0.1", meeting.server.port))
    words = "x" * 33_000 + "&" * 6_000  # As HTML, 63,000 characters.
    with meeting.socket(sock=narrow, max_queue=1) as slow:
        slow.recv(10)
        for first in range(0, 130, 3):  # More would pass the budget of one exchange.
            numbers = range(first, min(first + 3, 130))
            claude.say(*(speech("omar", f"speech-{number} ", words) for number in numbers))
            meeting.send("Go on")
            # Keeps the history short, so that the model is asked for no summary.
            Session.objects.update(summary="So far.", summary_through=first // 3 + 1)

        received = receive_until(slow, "<p>speech-129 ")

    assert re.findall(r"<p>speech-(\d+) ", received) == [str(number) for number in range(130)]


@pytest.mark.slow
def test_an_exchange_in_another_process_reaches_the_page_through_the_database(meeting, claude):
    with meeting.socket() as watching:
        watching.recv(10)

        asked = boardroom(
            "ask", "Hello", "--session", meeting.id, env=shared_database() | claude.env
        )

        assert asked.returncode == 0, asked.stderr
        assert "Hello" in receive_until(watching, "<p>Go on.</p>")


def test_a_listener_that_falls_behind_is_bounded_and_told_to_read_again():
    listener = Listener()

    for offset in range(10 * MOST_WAITING + 5):
        listener.notify(TextAppended(1, offset, "x"))

    assert len(listener.hints) <= MOST_WAITING
    assert type(listener.hints[0]).__name__ == "SessionChanged"


TEXT = "abcdefghijklmnopqrstuvwxyz"
spans = st.tuples(st.booleans(), st.integers(0, 26), st.integers(0, 26))


@given(st.lists(spans))
def test_any_mix_of_stored_and_live_words_is_shown_in_order_and_once(steps):
    def stored(text, state="speaking"):
        return MessageStored(TranscriptLine(1, "omar", "Omar", "", "", text, state))

    hints = [stored(TEXT[:b]) if whole else TextAppended(1, a, TEXT[a:b]) for whole, a, b in steps]
    cursor, shown = Cursor(0), ""

    for hint in [*hints, stored(TEXT, "complete"), *hints]:
        for update in () if cursor.is_ahead(hint) else cursor.take(hint):
            shown += (
                update.text if isinstance(update, TextAppended) else update.line.text[update.seen :]
            )

    assert shown == TEXT
