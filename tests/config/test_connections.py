"""Connections that stall before their request is whole."""

import socket
from contextlib import ExitStack

import pytest
import requests
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.web.http import Request

from config.web.connections import TimedChannel, WaitingConnections, raise_file_limit
from tests.support.server import wait_for


class Unanswered(Request):
    def process(self):
        pass


def connected(clock, waiting):
    channel = TimedChannel(waiting)
    channel.callLater = clock.callLater
    channel.timeOut = 60
    channel.requestFactory = Unanswered
    channel.makeConnection(StringTransport())
    return channel


@pytest.mark.parametrize(
    ("start", "is_closed"),
    [
        (b"GET / HTTP/1.1\r\nX-Slow: ", True),
        (b"POST / HTTP/1.1\r\nContent-Length: 99\r\n\r\n", False),
    ],
)
def test_trickled_headers_time_out_and_a_slow_upload_does_not(start, is_closed):
    clock = Clock()
    channel = connected(clock, WaitingConnections(files=1024))
    channel.dataReceived(start)

    for _ in range(7):
        channel.dataReceived(b"a")
        clock.advance(10)

    assert channel.transport.disconnecting == is_closed


def test_the_longest_stalled_makes_room_and_one_being_answered_stays(caplog):
    clock = Clock()
    waiting = WaitingConnections(files=8)
    answered = connected(clock, waiting)
    answered.dataReceived(b"GET / HTTP/1.1\r\n\r\n")

    stalled = [connected(clock, waiting) for _ in range(4)]

    closed = [channel.transport.disconnecting for channel in (answered, *stalled)]
    assert closed == [False, True, True, False, False]
    assert caplog.text.count("Over 2 connections are idle or stalled") == 1


@pytest.mark.slow
def test_the_server_answers_past_a_thousand_stalled_connections(server):
    raise_file_limit()
    with ExitStack() as stack:
        for _ in range(1100):
            stalled = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            stalled.sendall(b"GET / HTTP/1.1\r\n")

        assert requests.get(f"{server.url}/healthz", timeout=30).ok
        wait_for(lambda: "idle or stalled" in server.output)
