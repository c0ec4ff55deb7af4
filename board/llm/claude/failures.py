"""Translates the API's errors into `ModelError`."""

import re

from board.llm.errors import ErrorKind, ModelError
from preferences.base.text import clean_line

_STATUS_OF_TYPE = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "billing_error": 402,
    "permission_error": 403,
    "not_found_error": 404,
    "request_too_large": 413,
    "rate_limit_error": 429,
}
_NO_CREDIT = re.compile(r"(?i)credit balance|billing|usage limits?")
_TOO_LONG = re.compile(r"(?i)too long|context (window|size|length|limit)|maximum context")


def explain(status: int, body: object, *, model: str, key: str) -> ModelError:
    """An error inside a stream comes with status 200, so its type has to stand for the status."""
    error = body.get("error") if isinstance(body, dict) else None
    details = error if isinstance(error, dict) else {"message": error or ""}
    message = str(details.get("message", ""))
    if status == 200:
        status = _STATUS_OF_TYPE.get(str(details.get("type")), 500)

    if status == 402 or (status < 429 and _NO_CREDIT.search(message)):
        return ModelError(ErrorKind.BILLING)
    if status in (401, 403):
        return ModelError(ErrorKind.AUTH)
    if status == 404:
        return ModelError(ErrorKind.MODEL, f"The server has no model called {model}.")
    if status == 429:
        return ModelError(ErrorKind.RATE_LIMIT)
    if status == 413 or _TOO_LONG.search(message):
        return ModelError(ErrorKind.TOO_LONG)
    if status >= 500 or status in (408, 409):
        return ModelError(ErrorKind.OVERLOADED)
    said = _without_key(clean_line(message)[:200], key) or f"status {status}"
    return ModelError(ErrorKind.MODEL, f"The server said: “{said}”")


def _without_key(message: str, key: str) -> str:
    """Servers may echo a key whole or in part, so drop any word that shares a run with it."""
    runs = {key[at : at + 6] for at in range(len(key) - 5)} | ({key} if key else set())
    return " ".join("…" if any(run in word for run in runs) else word for word in message.split())
