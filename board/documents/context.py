from dataclasses import dataclass

from preferences.models import Venture


@dataclass(frozen=True)
class Pack:
    """What members read of a venture's documents. At most one of the two is filled."""

    #: All of them, when they fit. It goes into the system prompt, so it must not vary.
    whole: str = ""
    #: Otherwise the passages that match the message, which go with that message.
    passages: str = ""


def pack_for(venture: Venture, question: str, *, tokens: int) -> Pack:
    return Pack()
