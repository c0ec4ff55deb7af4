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
            case {"default_generation_settings": {"n_ctx": int(window)}, **rest}:
                can = rest.get("chat_template_caps", {})
                return cls(window or None, can.get("supports_tool_calls", True))
        return cls()
