"""What llama.cpp's server says of itself at `/props`, whichever of its APIs is in use."""

from dataclasses import dataclass
from typing import Self


@dataclass(frozen=True)
class ServerProps:
    window: int | None = None
    #: If the model's chat template has no form for calls, the server drops the tools and every
    #: earlier call in silence.
    calls_tools: bool = True

    @classmethod
    def of(cls, reply: object) -> Self:
        """Another server's reply gives the defaults."""
        match reply:
            case {"default_generation_settings": {"n_ctx": int(window)}}:
                return cls(window or None, _calls_tools(reply))
        return cls()


def _calls_tools(reply: object) -> bool:
    match reply:
        case {"chat_template_caps": {"supports_tool_calls": False}}:
            return False
    return True
