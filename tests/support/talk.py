"""Talking to the board on a real server, by its API and its socket."""

import asyncio
import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests
from asgiref.sync import async_to_sync
from django.test import AsyncClient
from websockets.sync.client import connect

from board.llm.current import close_models
from board.llm.interface import Turn
from board.members.cues import read_cues
from board.members.roster import DEFAULT_SEATS, roster
from board.members.seating import Board
from board.prompts import requests as prompt
from tests.support.people import bearer, signed_in

QUESTION = "I run a bakery with $40k in the bank. Should I open a second shop for $9,000 a month?"


def in_background(function, *arguments, **options):
    executor = ThreadPoolExecutor(1)
    try:
        return executor.submit(function, *arguments, **options)
    finally:
        executor.shutdown(wait=False)


def run(coroutine):
    """In a thread, since the browser's driver may already have a loop in this one."""
    return in_background(asyncio.run, coroutine).result(timeout=300)


def default_board():
    members = roster().values()
    seated = tuple(each for each in members if each.key in DEFAULT_SEATS)
    return Board(seated, tuple(each for each in members if each not in seated))


def briefing_for(text=QUESTION, earlier=(), **fields):
    turns = (*earlier, Turn(len(earlier) + 1, text, ""))
    cues = read_cues(text, list(roster().values()))
    return prompt.Briefing(board=default_board(), turns=turns, cues=cues, **fields)


class Meeting:
    """One session, held through the API."""

    def __init__(self, server, user, **options):
        self.server, self.user, self.headers = server, user, bearer(user)
        self.id = self.api("POST", "/sessions", options).json()["id"]

    @property
    def url(self):
        return f"{self.server.url}/sessions/{self.id}/"

    def api(self, method, path, body=None, **options):
        headers = self.headers | options.pop("headers", {})
        url = f"{self.server.url}/api/v1{path}"
        return requests.request(method, url, json=body, headers=headers, timeout=120, **options)

    def call(self, method, path="", body=None, **options):
        return self.api(method, f"/sessions/{self.id}{path}", body, **options)

    def post(self, text, **options):
        return self.call("POST", "/messages", {"text": text}, **options)

    def send(self, text=QUESTION):
        reply = self.post(text)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def begin(self, pause, text=QUESTION):
        """Send, and come back once the model has reached `pause`. The result is the reply."""
        reply = in_background(self.send, text)
        assert pause.reached.wait(20)
        return reply

    def state(self):
        return self.call("GET").json()

    def events(self, text=QUESTION):
        with self.post(text, headers={"Accept": "text/event-stream"}, stream=True) as reply:
            for frame in reply.iter_content(None, decode_unicode=True):
                for name, data in re.findall(r"event: (.*)\ndata: (.*)\n\n", frame):
                    yield name, json.loads(data)

    def socket(self, client=None, query="", **options):
        cookies = (client or signed_in(self.user)).cookies
        header = "; ".join(f"{name}={cookie.value}" for name, cookie in cookies.items())
        return connect(
            f"ws://127.0.0.1:{self.server.port}/ws/sessions/{self.id}/{query}",
            **{"origin": self.server.url, "additional_headers": {"Cookie": header}, **options},
        )


class InProcessMeeting(Meeting):
    """One session through the same API, with the exchange run in this process and no server."""

    def __init__(self, user, **options):
        super().__init__(None, user, **options)

    @async_to_sync
    async def api(self, method, path, body=None):
        content = "" if body is None else json.dumps(body)
        try:
            return await AsyncClient().generic(
                method, f"/api/v1{path}", content, "application/json", headers=self.headers
            )
        finally:
            # Its connections belong to this call's event loop.
            await close_models()


def receive_until(socket, words):
    """All that the socket sends, up to the frame that holds `words`."""
    frames = []
    while not frames or words not in frames[-1]:
        frames.append(socket.recv(20))
    return "".join(frames)


def said(reply):
    return [(message["speaker"], message["text"]) for message in reply["messages"]]


def seats_in(request):
    return request["tools"][0]["input_schema"]["properties"]["speaker_key"]["enum"]


def system_of(request):
    return "\n".join(block["text"] for block in request["system"])


def reminder_in(request):
    texts = [block.get("text", "") for block in request["messages"][-1]["content"]]
    return next((text for text in texts if text.startswith("<reminder>")), "")


@pytest.fixture
def meeting(server, chairman, venture):
    return Meeting(server, chairman.user, venture_id=str(venture.pk))


@pytest.fixture
def meet(transactional_db, claude, settings):
    """`meet(user, **options)` opens a session whose exchanges run in this process."""
    for name, value in claude.env.items():
        setattr(settings, name, value)
    settings.BOARDROOM_EXCHANGES_PER_MINUTE = 0
    return InProcessMeeting
