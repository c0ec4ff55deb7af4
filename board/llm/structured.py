"""Reads the JSON that a model wrote, as leniently as is safe."""

import json
from collections.abc import Iterator
from typing import Any


def objects_in(text: str) -> Iterator[Any]:
    """Each outermost JSON object, whatever prose or code fence is around it."""
    decoder = json.JSONDecoder(strict=False)
    end = 0
    while (start := text.find("{", end)) >= 0:
        try:
            found, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError):
            end = start + 1
        else:
            yield found


def match_case(value: Any, schema: dict[str, Any], root: dict[str, Any] | None = None) -> Any:
    """Spell keys and enum values as `schema` does. No provider guarantees their case."""
    root = root or schema
    if reference := schema.get("$ref"):
        schema = root["$defs"][reference.rpartition("/")[2]]
    for alternative in schema.get("anyOf", ()):
        value = match_case(value, alternative, root)
    if isinstance(value, str):
        return _spelled(value, schema.get("enum") or [schema.get("const")])
    if isinstance(value, list):
        return [match_case(item, schema.get("items", {}), root) for item in value]
    if isinstance(value, dict):
        fields = schema.get("properties", {})
        named = {_spelled(key, list(fields)): item for key, item in value.items()}
        return {key: match_case(item, fields.get(key, {}), root) for key, item in named.items()}
    return value


def _spelled(word: str, allowed: list[Any]) -> str:
    if word in allowed:
        return word
    words = (str(known) for known in allowed if isinstance(known, str))
    return next((known for known in words if known.casefold() == word.casefold()), word)
