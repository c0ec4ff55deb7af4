"""Reads the embedded model's prompts from `templates/prompts/local/`."""

import re
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from django.conf import settings
from django.template import Engine

from board.llm.interface import Json


def _folder() -> Path:
    return Path(settings.ASSETS_DIR, "templates", "prompts", "local")


@cache
def _engine() -> Engine:
    return Engine(dirs=[str(_folder())], autoescape=False)


def render(name: str, **context: object) -> str:
    return re.sub(r"\n{3,}", "\n\n", _engine().render_to_string(f"{name}.md", context)).strip()


@cache
def table(name: str) -> dict[str, Any]:
    return tomllib.loads((_folder() / f"{name}.toml").read_text("utf-8"))


def message(role: str, text: str) -> Json:
    """Nothing in `text` can pass for one of the chat template's own tokens."""
    return {"role": role, "content": text.replace("<|", "‹|")}
