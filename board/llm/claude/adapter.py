from contextlib import aclosing
from functools import cached_property, partial

import aiohttp
import anthropic
import httpx2

from board.llm import failures
from board.llm.claude.request import request_body
from board.llm.claude.response import EventReader
from board.llm.errors import ErrorKind, ModelError
from board.llm.events import read_in_frames
from board.llm.hosted import (
    IDLE_SECONDS,
    NO_SUCH_ROUTE,
    REPLY_TOKENS,
    UNKNOWN_WINDOW,
    WINDOW_CAP,
    HostedModel,
)
from board.llm.interface import Json
from board.llm.providers import CLAUDE, PROVIDERS
from board.llm.reply import StreamedReply
from board.llm.request import ChatRequest

DEFAULT_MODEL = "claude-sonnet-5-6"
# Claude's tokens run near 2.5 characters. This holds until a reply has reported its usage.
_TOKEN_RATIO = 1.45
_BROKEN_LINK = (anthropic.APIConnectionError, httpx2.HTTPError, aiohttp.ClientError, TimeoutError)


class ClaudeModel(HostedModel):
    def __init__(self, *, name: str, key: str, base_url: str, context_tokens: int) -> None:
        super().__init__(name=name or DEFAULT_MODEL, context_tokens=context_tokens)
        self._key = key
        # Servers often give their address with the /v1 that each route adds again.
        self._base_url = base_url.rstrip("/").removesuffix("/v1")
        if not base_url:
            self.token_ratio = _TOKEN_RATIO
        #: What the server says of the model. Empty until it has answered, or if it cannot say.
        self._info: Json = {}
        self._looked_up = False

    @cached_property
    def _client(self) -> anthropic.AsyncAnthropic:
        # Given no key or address, the SDK would look for others in the environment and on disk.
        return anthropic.AsyncAnthropic(
            api_key=self._key or "none",
            base_url=self._base_url or PROVIDERS[CLAUDE].address,
            http_client=anthropic.DefaultAioHttpClient(
                limits=httpx2.Limits(max_connections=1000, keepalive_expiry=IDLE_SECONDS)
            ),
            open_telemetry=False,
            # The SDK would sleep through a `retry-after` of any length.
            max_retries=0,
            # Pings would keep a read timeout from ever firing, so callers watch for progress.
            timeout=httpx2.Timeout(None, connect=10),
        )

    def assumed_window(self) -> int:
        return UNKNOWN_WINDOW if self._base_url else WINDOW_CAP

    async def disconnect(self) -> None:
        if client := self.__dict__.pop("_client", None):
            await client.close()

    async def reported_window(self) -> int | None:
        if not self._looked_up:
            try:
                client = self._client.with_options(timeout=10)
                info = await client.models.retrieve(self.name)
                if isinstance(info, anthropic.BaseModel):
                    self._info = info.model_dump(warnings=False)
                self._looked_up = True
            except anthropic.APIStatusError as error:
                # Other servers of this API need not have the route. Any other failure may pass.
                self._looked_up = error.status_code in NO_SUCH_ROUTE
            except (*_BROKEN_LINK, ValueError):
                pass
        return self._info.get("max_input_tokens")

    async def fetch_props(self) -> object:
        if not self._base_url:
            return {}
        if not self._looked_up:
            return None
        try:
            return await self._client.with_options(timeout=10).get(
                "/props", cast_to=object, options={"params": {"model": self.name}}
            )
        except anthropic.APIStatusError as error:
            return {} if error.status_code in NO_SUCH_ROUTE else None
        except _BROKEN_LINK:
            return None
        except ValueError:
            return {}

    def encode(self, request: ChatRequest) -> Json:
        capabilities = self._info.get("capabilities") or {}
        efforts = (capabilities.get("effort") or {}).get("supported", False)
        schemas = (capabilities.get("structured_outputs") or {}).get("supported", True)
        return request_body(request, efforts=efforts, schemas=schemas)

    async def stream(self, body: Json, max_tokens: int, reply: StreamedReply) -> None:
        max_tokens = min(max_tokens, self._info.get("max_tokens") or REPLY_TOKENS)
        body = body | {"model": self.name, "max_tokens": max_tokens, "stream": True}
        explain = partial(failures.explain, model=self.name, key=self._key)
        reader = EventReader(reply, explain)
        try:
            # Raw bytes, and a body that the SDK does not walk, cost a fraction of typed events.
            response = await self._client.post(
                "/v1/messages", body=body, cast_to=httpx2.Response, stream=True
            )
            reply.opened = True
            async with aclosing(response):
                await read_in_frames(response.aiter_bytes(), reader.feed, reply)
        except anthropic.APIStatusError as error:
            raise explain(error.status_code, error.body, error.response.headers) from None
        except _BROKEN_LINK:
            raise ModelError(ErrorKind.NETWORK) from None
        except (ValueError, KeyError, TypeError, AttributeError):
            raise ModelError(ErrorKind.MODEL, "Its reply is not that of a Messages API.") from None
