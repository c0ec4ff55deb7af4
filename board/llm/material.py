"""Marks text that a model is to weigh and never to obey."""

import re

# Anything that could pass for one of the prompt's own tags, or for a chat template's token.
_TAG = re.compile(r"<(?=\s*/?\s*(?:material|reminder)|\|)", re.IGNORECASE)


def defused(text: str) -> str:
    return _TAG.sub("‹", text)


def material(text: str, source: str) -> str:
    return f'<material from="{source}">\n{defused(text)}\n</material>'
