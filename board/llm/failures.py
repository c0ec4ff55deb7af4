"""Translates a hosted provider's errors into a `ModelError` that names the cause."""

import math
import re
from collections.abc import Mapping
from contextlib import suppress

from board.llm.errors import ErrorKind, ErrorWording, ModelError
from board.llm.interface import Json
from preferences.base.text import clean_line

_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
    "overloaded_error": 529,
}
_SPEND_LIMIT = re.compile(r"(?i)(spend(ing)?|usage)[ _](limit|cap)")
_NO_CREDIT = re.compile(r"(?i)credit balance|insufficient[ _](quota|credit)")
_BAD_KEY = re.compile(r"(?i)api key not valid|valid api key")
_TOO_LONG = re.compile(
    r"(?i)too long|context[ _](window|size|length|limit)|maximum context|maximum number of tokens"
)
_NO_TOOLS = re.compile(r"(?i)enable-auto-tool-choice|not support tools|support tool use")

_SPENT = ErrorWording(
    "The model's account has reached its spend limit.",
    "Raise the limit with the provider, or wait until it resets.",
)
_NO_WORKSPACE = ErrorWording(
    "The key does not belong to one workspace.",
    "Make a key inside a workspace of the Claude Console, and use that.",
)
_FORBIDDEN = ErrorWording(
    "The model's key lacks permission for this.",
    "Check with the provider which models and regions it may use.",
)
_TOOLS_OFF = ErrorWording(
    "This model or server cannot call tools, which the board needs.",
    "Choose another model. Start vLLM with --enable-auto-tool-choice and --tool-call-parser.",
)
_SERVER_FAULT = ErrorWording("The model's server had a fault of its own.", "Retry in a moment.")


def explain(
    status: int, body: object, headers: Mapping[str, str] | None = None, *, model: str, key: str
) -> ModelError:
    """An error inside a stream comes with status 200, so its code or type stands for the status."""
    details = _details(body)
    if status == 200:
        code = details.get("code")
        named = _STATUS_OF_TYPE.get(str(details.get("type")), 500)
        status = code if isinstance(code, int) and code >= 400 else named
    message = _without_key(clean_line(str(details.get("message") or "")), key)[:200]
    said = f"The server said: “{message or f'status {status}'}”"
    error = _by_words(status, str(details), said) or _by_status(status, message, said, model)
    wait = _retry_after(headers or {})
    if error.kind == ErrorKind.RATE_LIMIT and wait and wait > 60:
        advice = f"The provider asks for a wait of {math.ceil(wait / 60)} minutes."
        error = ModelError(
            error.kind, wording=ErrorWording("The model has been asked too often.", advice)
        )
    error.retry_after = wait
    return error


def window_too_small(tokens: int) -> ModelError:
    what = f"The server reads only about {tokens:,} tokens, and drops the rest of a request."
    next_step = "Raise its context length, then retry. For Ollama, set OLLAMA_CONTEXT_LENGTH=32768."
    return ModelError(ErrorKind.MODEL, wording=ErrorWording(what, next_step))


def _details(body: object) -> Json:
    """Gemini wraps its error in a list, and llama.cpp may send a bare string."""
    if isinstance(body, list) and body:
        return _details(body[0])
    if isinstance(body, dict):
        return _details(body["error"]) if body.get("error") else body
    return {"message": body} if isinstance(body, str) else {}


def _by_words(status: int, words: str, said: str) -> ModelError | None:
    """Causes that providers report under several statuses."""
    if status < 500 and _SPEND_LIMIT.search(words):
        return ModelError(ErrorKind.BILLING, said, wording=_SPENT)
    if status == 402 or (status < 500 and _NO_CREDIT.search(words)):
        return ModelError(ErrorKind.BILLING)
    if "anthropic-workspace-id" in words:
        return ModelError(ErrorKind.AUTH, wording=_NO_WORKSPACE)
    if status == 401 or _BAD_KEY.search(words):
        return ModelError(ErrorKind.AUTH)
    if _NO_TOOLS.search(words):
        return ModelError(ErrorKind.MODEL, wording=_TOOLS_OFF)
    if status == 413 or (status != 429 and _TOO_LONG.search(words)):
        return ModelError(ErrorKind.TOO_LONG)
    return None


def _by_status(status: int, message: str, said: str, model: str) -> ModelError:
    if status == 403:
        return ModelError(ErrorKind.AUTH, said, wording=_FORBIDDEN)
    if status == 404 and (model in message or "model" in message.lower()):
        return ModelError(ErrorKind.MODEL, f"The server has no model called {model}.")
    if status == 404:
        return ModelError(ErrorKind.MODEL, "The server has no such API at that address.")
    if status == 429:
        return ModelError(ErrorKind.RATE_LIMIT)
    if status in (408, 409, 503, 529):
        return ModelError(ErrorKind.OVERLOADED)
    if status >= 500:
        return ModelError(ErrorKind.OVERLOADED, said, wording=_SERVER_FAULT)
    return ModelError(ErrorKind.MODEL, said)


def _retry_after(headers: Mapping[str, str]) -> float | None:
    for name, per_second in (("retry-after-ms", 1000), ("retry-after", 1)):
        with suppress(KeyError, ValueError):
            if 0 <= (seconds := float(headers[name]) / per_second) < math.inf:
                return seconds
    return None


def _without_key(message: str, key: str) -> str:
    """Servers may echo a key whole or in part, so drop any word that shares a run with it."""
    runs = {key[at : at + 6] for at in range(len(key) - 5)} | ({key} if key else set())
    return " ".join("…" if any(run in word for run in runs) else word for word in message.split())
