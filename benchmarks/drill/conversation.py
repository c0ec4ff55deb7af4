"""One session: a message with a plan in it, a page that watches, and Retry if it fails."""

import asyncio
import uuid
from contextlib import suppress
from http import HTTPStatus
from typing import Any

import aiohttp

from benchmarks.drill.installation import FAILED_REQUEST, RECOVERY_SECONDS, Installation
from benchmarks.drill.tally import Tally
from benchmarks.drill.writes import Answer, Write, attempt
from benchmarks.rig.founder import Founder
from benchmarks.rig.paced_model import TOKEN
from benchmarks.rig.processes import Process


class Conversation:
    """`manner` is a word that steers the model, which answers a Retry at once and in full."""

    def __init__(
        self,
        installation: Installation,
        founder: Founder,
        tally: Tally,
        *,
        name: str,
        server: Process,
        monthly_cost: int,
        tokens: int,
        manner: str = "",
    ) -> None:
        self._installation = installation
        self._founder = founder
        self._tally = tally
        self._name = name
        self._monthly_cost = monthly_cost
        self.server = server
        self.tokens = tokens
        tag = "".join(filter(str.isalpha, uuid.uuid4().hex + uuid.uuid4().hex))
        self._text = (
            f"Should we hire a designer for ${monthly_cost:,} a month?"
            f" tokens={tokens} tag={tag} {manner}"
        ).strip()
        self._sent: dict[str, Write] = {}
        self._shown: set[int] = set()
        self._more_shown = asyncio.Event()
        self._ended: Any = None
        self._settled: list[Any] | None = None

    @property
    def heard(self) -> int:
        return max(self._shown, default=-1) + 1

    async def open(self) -> None:
        self._id = await self._founder.new_session(self.server)

    async def send(self) -> Write:
        write = await attempt(self._founder.send(self.server, self._id, self._text))
        self._sent[self._text] = write
        return write

    async def watch(self, server: Process) -> None:
        """As the page does, this connects again whenever its socket closes."""
        while True:
            with suppress(*FAILED_REQUEST):
                async with await self._founder.socket(server, self._id) as socket:
                    async for frame in socket:
                        if frame.type == aiohttp.WSMsgType.TEXT:
                            self._shown.update(map(int, TOKEN.findall(frame.data)))
                            self._more_shown.set()
            await asyncio.sleep(0.5)

    async def has_shown(self, tokens: int) -> None:
        """Wait until the page has been shown each of the first so many words."""
        try:
            async with asyncio.timeout(RECOVERY_SECONDS):
                while not self._shown.issuperset(range(tokens)):
                    self._more_shown.clear()
                    await self._more_shown.wait()
        except TimeoutError:
            self.problem(f"the page was shown {len(self._shown)} words of {tokens}")

    async def ended(self) -> tuple[str, int]:
        """How the exchange ended and how many words it kept, once the page has them all."""
        state = self._ended = await self._once_idle()
        kept = len(_words(state["messages"]))
        await self.has_shown(kept)
        return _ending(state), kept

    async def carry_on(self) -> None:
        """Press Retry if the exchange failed, and then see that the session takes a message."""
        state = self._ended or await self._once_idle()
        words = _words(state["messages"])
        if words != list(range(len(words))):
            self.problem("words are missing or doubled")
        if state["error"]:
            state = await self._retry(state["messages"])
        if state["messages"] and _words(state["messages"]) != list(range(self.tokens)):
            self.problem("the reply that stands is not whole")

        path = f"/sessions/{self._id}/messages"
        text = "Thank you. tokens=3 rush"
        write = await attempt(self._founder.api(self.server, "POST", path, {"text": text}))
        self._sent[text] = write
        if write.answer != Answer.ACKNOWLEDGED or write.reply["status"] != "complete":
            self.problem(f"the next message was not answered: {write.reply}")
        else:
            self._settled = _said(state["messages"] + write.reply["messages"])

    async def _retry(self, before: list[Any]) -> Any:
        self._tally.retries += 1
        statuses = await asyncio.gather(*map(self._press_retry, self._installation.servers))
        if sorted(statuses) != [HTTPStatus.NO_CONTENT, HTTPStatus.CONFLICT]:
            self.problem(f"two presses of Retry were answered {statuses}")
        state = await self._once_idle()
        if state["error"]:
            self.problem(f"the retry ended as {_ending(state)}")
        else:
            self._tally.retries_completed += 1
        replaced = [message for message in state["messages"] if message["replaced"]]
        if _said(replaced) == _said(before):
            self._tally.replaced_speeches += len(replaced)
        else:
            self.problem("the speeches that Retry replaced are not kept as they were")
        return state

    async def _press_retry(self, server: Process) -> int:
        try:
            return await self._founder.press(server, self._id, "retry")
        except aiohttp.ClientResponseError as error:
            return error.status

    async def check_kept(self) -> None:
        """At the drill's end, so that what a later fault undid is found too."""
        state = await self._read()
        asked = [message["text"] for message in state["messages"] if message["speaker"] == "user"]
        for text, write in self._sent.items():
            self._tally.count_write("Messages", f"{self._name}: {text!r}", write, asked.count(text))
        if self._settled is not None and _said(state["messages"]) != self._settled:
            self.problem("its speeches have changed since")
        checked = [check["figures"]["monthly_cost"] for check in state["checks"]]
        if checked == [self._monthly_cost] * asked.count(self._text):
            self._tally.checks += len(checked)
        else:
            self.problem(f"a plan of {self._monthly_cost} a month has the checks {checked}")

    async def _once_idle(self) -> Any:
        try:
            async with asyncio.timeout(RECOVERY_SECONDS):
                while (state := await self._read())["status"] != "idle":
                    await asyncio.sleep(0.5)
        except TimeoutError:
            self.problem("the session stayed stuck")
            return await self._read()
        return state

    async def _read(self) -> Any:
        return await self._founder.api(self.server, "GET", f"/sessions/{self._id}")

    def problem(self, sentence: str) -> None:
        self._tally.problem(f"{self._name}: {sentence}")


def _ending(state: Any) -> str:
    return state["error"]["kind"] if state["error"] else "complete"


def _speeches(messages: list[Any]) -> list[Any]:
    return [message for message in messages if message["speaker"] != "user"]


def _said(messages: list[Any]) -> list[Any]:
    return [(speech["number"], speech["speaker"], speech["text"]) for speech in _speeches(messages)]


def _words(messages: list[Any]) -> list[int]:
    standing = (speech for speech in _speeches(messages) if not speech["replaced"])
    return [int(word) for speech in standing for word in TOKEN.findall(speech["text"])]
