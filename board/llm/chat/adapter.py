import json
import re
from functools import cached_property, partial
from urllib.parse import urlencode, urlsplit

import aiohttp
import httpx2
import openai

from board.llm import failures
from board.llm.chat.dialect import Dialect
from board.llm.chat.request import request_body
from board.llm.chat.response import ChunkReader
from board.llm.errors import ErrorKind, ModelError
from board.llm.events import read_in_frames
from board.llm.hosted import IDLE_SECONDS, NO_SUCH_ROUTE, UNKNOWN_WINDOW, HostedModel
from board.llm.interface import Json
from board.llm.providers import GEMINI, OLLAMA, OPENAI, PROVIDERS
from board.llm.reply import StreamedReply
from board.llm.request import ChatRequest
from board.llm.tokens import estimate_tokens

_SERVICE_WINDOW = 128_000
# The fixed prompt and the tools alone nearly fill half of it.
_SMALLEST_WINDOW = 8192
_BROKEN_LINK = (openai.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError, TimeoutError)
_NOT_THIS_API = (ValueError, KeyError, TypeError, AttributeError)
_LIMIT_TOO_HIGH = re.compile(r"(?i)too large|maximum context")


class ChatModel(HostedModel):
    def __init__(
        self, *, provider: str, name: str, key: str, base_url: str, context_tokens: int
    ) -> None:
        if not name:
            raise ModelError(ErrorKind.MODEL, "It has no name: set BOARDROOM_MODEL.")
        super().__init__(name=name, context_tokens=context_tokens)
        self._key = key
        self._address = (base_url or PROVIDERS[provider].address).rstrip("/")
        if not urlsplit(self._address).path:
            self._address += "/v1"
        self._is_service = PROVIDERS[provider].is_service and not base_url
        self._is_ollama = provider == OLLAMA
        self._dialect = Dialect(calls_need_signatures=provider == GEMINI)
        if provider == OPENAI and not base_url:
            self._dialect.limit_field = "max_completion_tokens"
        self._window: int | None = None
        self._looked_up = False

    @cached_property
    def _client(self) -> openai.AsyncOpenAI:
        # Whatever it is not given, the SDK takes from the environment, for whichever server.
        key = self._key or "none"
        client = openai.AsyncOpenAI(
            api_key=key,
            admin_api_key="",
            base_url=self._address,
            default_headers={"Authorization": f"Bearer {key}"},
            http_client=openai.DefaultAioHttpClient(
                limits=httpx2.Limits(max_connections=1000, keepalive_expiry=IDLE_SECONDS)
            ),
            max_retries=0,
            # Comment lines would keep a read timeout from firing, so callers watch for progress.
            timeout=httpx2.Timeout(None, connect=10),
        )
        client.organization = client.project = None
        return client

    async def disconnect(self) -> None:
        if client := self.__dict__.pop("_client", None):
            await client.close()

    def assumed_window(self) -> int:
        return _SERVICE_WINDOW if self._is_service else UNKNOWN_WINDOW

    async def reported_window(self) -> int | None:
        if not self._looked_up and (listed := await self._entry("/models", "data")) is not None:
            self._looked_up = True
            self._is_ollama |= listed.get("owned_by") == "library"
            self._window = listed.get("max_model_len") or listed.get("context_length")
        if self._is_ollama:
            # Only a loaded model has a window, and a restart can change it, so ask each time.
            loaded = await self._entry(f"{self._address.removesuffix('/v1')}/api/ps", "models")
            self._window = (loaded or {}).get("context_length")
        return self._window

    async def fetch_props(self) -> object:
        if self._is_service or self._is_ollama:
            return {}
        if not self._looked_up:
            return None
        query = urlencode({"model": self.name})
        return await self._get(f"{self._address.removesuffix('/v1')}/props?{query}")

    async def _get(self, path: str) -> object:
        """Empty if the server has no such route. None if it may answer another time."""
        try:
            return await self._client.with_options(timeout=10).get(path, cast_to=object)
        except openai.APIStatusError as error:
            return {} if error.status_code in NO_SUCH_ROUTE else None
        except _BROKEN_LINK:
            return None
        except _NOT_THIS_API:
            return {}

    async def _entry(self, path: str, field: str) -> Json | None:
        """This model's entry in one of the server's lists. None if it may answer another time."""
        names = (self.name, f"{self.name}:latest")
        if (listing := await self._get(path)) is None:
            return None
        try:
            entries = (listing.get(field) or []) if isinstance(listing, dict) else []
            return next((one for one in entries if one.get("id", one.get("name")) in names), {})
        except _NOT_THIS_API:
            return {}

    def encode(self, request: ChatRequest) -> Json:
        return request_body(request)

    async def stream(self, body: Json, max_tokens: int, reply: StreamedReply) -> None:
        if self._is_ollama and self._window and self._window < _SMALLEST_WINDOW:
            raise failures.window_too_small(self._window)
        explain = partial(failures.explain, model=self.name, key=self._key)
        try:
            await self._send_until_taken(body, max_tokens, reply, ChunkReader(reply, explain))
        except openai.APIStatusError as error:
            raise explain(error.status_code, error.body, error.response.headers) from None
        except _BROKEN_LINK:
            raise ModelError(ErrorKind.NETWORK) from None
        except _NOT_THIS_API:
            detail = "Its reply is not that of a Chat Completions API."
            raise ModelError(ErrorKind.MODEL, detail) from None
        usage = reply.usage
        if reply.ended and not (usage.input_tokens or usage.output_tokens):
            # The daily allowance must hold on a server that reports no usage.
            usage.input_tokens = estimate_tokens(json.dumps(body, ensure_ascii=False))
            usage.output_tokens = reply.characters // 4

    async def _send_until_taken(
        self, body: Json, max_tokens: int | None, reply: StreamedReply, reader: ChunkReader
    ) -> None:
        """A refused request is sent again only if the refusal showed what to change."""
        while True:
            sent = self._dialect.adapt(body, max_tokens)
            try:
                return await self._send(sent, reply, reader)
            except openai.APIStatusError as error:
                if error.status_code not in (400, 422):
                    raise
                self._dialect.learn(str(error.body))
                if _LIMIT_TOO_HIGH.search(str(error.body)):
                    # With no limit, vLLM allows whatever the prompt leaves of its window.
                    max_tokens = None
                if self._dialect.adapt(body, max_tokens) == sent:
                    raise

    async def _send(self, body: Json, reply: StreamedReply, reader: ChunkReader) -> None:
        # Raw bytes, and a body that the SDK does not walk, cost a fraction of typed events.
        async with self._client.chat.completions.with_streaming_response.create(
            model=self.name, messages=[], stream=True, extra_body=body
        ) as response:
            reply.opened = True
            await read_in_frames(response.iter_bytes(), reader.feed, reply)
            reader.feed(b"\n")
