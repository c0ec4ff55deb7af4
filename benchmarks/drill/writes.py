"""What a write's answer promises, and whether the promise was kept."""

from collections.abc import Awaitable
from dataclasses import dataclass
from enum import StrEnum
from http import HTTPStatus
from typing import Any

import aiohttp

from benchmarks.drill.installation import FAILED_REQUEST
from preferences.base.storage import Trouble


class Answer(StrEnum):
    #: It must be there.
    ACKNOWLEDGED = "acknowledged"
    #: It must not be there.
    REFUSED = "refused"
    #: A connection broke, perhaps after the commit. It must be there whole, or not at all.
    IN_DOUBT = "in doubt"
    #: An error that names no cause, or the wrong one. That is a problem in itself.
    UNEXPLAINED = "unexplained"


@dataclass(frozen=True)
class Write:
    answer: Answer
    #: The reply if it was acknowledged, and otherwise the error.
    reply: Any

    def problem(self, copies: int) -> str | None:
        """`copies` is how many times it is found afterwards."""
        if self.answer == Answer.UNEXPLAINED:
            return f"was answered {self.reply.status}: {self.reply.message[:200]}"
        if copies > 1:
            return f"is there {copies} times"
        if self.answer == Answer.ACKNOWLEDGED and not copies:
            return "was acknowledged, and is lost"
        if self.answer == Answer.REFUSED and copies:
            return "was refused, and is there"
        return None


async def attempt(request: Awaitable[Any]) -> Write:
    try:
        return Write(Answer.ACKNOWLEDGED, await request)
    except aiohttp.ClientResponseError as error:
        return Write(_meaning_of(error), error)
    except FAILED_REQUEST as error:
        return Write(Answer.IN_DOUBT, error)


def _meaning_of(error: aiohttp.ClientResponseError) -> Answer:
    if error.status == HTTPStatus.SERVICE_UNAVAILABLE:
        if Trouble.DISK_FULL.heading in error.message:
            return Answer.REFUSED
        if Trouble.UNREACHABLE.heading in error.message:
            return Answer.IN_DOUBT
    return Answer.UNEXPLAINED
