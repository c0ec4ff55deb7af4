"""The embedded models on offer, and which suits this machine."""

import os
import re
import sys

from board.llm.local.engine import cores

LARGE = "Qwen/Qwen3-4B-GGUF"
SMALL = "Qwen/Qwen3-1.7B-GGUF"
SPARE = "HuggingFaceTB/SmolLM2-360M-Instruct"
TINY = "HuggingFaceTB/SmolLM2-135M-Instruct"
DOWNLOAD_SIZES = {LARGE: "2.5 GB", SMALL: "1.8 GB", SPARE: "720 MB", TINY: "270 MB"}


def default_names() -> tuple[str, ...]:
    """Best first. The later ones stand in when the hub refuses the earlier."""
    # Windows has no sysconf, so there the cores alone decide.
    roomy = cores() >= 4
    if roomy and sys.platform != "win32":
        roomy = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") >= 7.5e9
    return (LARGE, SMALL, SPARE, TINY) if roomy else (SMALL, SPARE, TINY)


def is_tiny(name: str) -> bool:
    """Whether the name states a size under a billion parameters, as in "135M" or "0.6B"."""
    return bool(re.search(r"(?<![\d.a-z])(\d{2,3}m|0\.\db)(?![a-z])", name, re.IGNORECASE))
