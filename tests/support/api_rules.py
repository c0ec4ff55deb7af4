"""What the Claude API refuses, as the stand-in enforces it."""

import json
import re

FIELDS = {"model", "max_tokens", "stream", "system", "messages", "tools", "tool_choice"}
FIELDS |= {"output_config", "cache_control", "thinking"}
UNSUPPORTED_IN_SCHEMAS = {"minimum", "maximum", "minLength", "maxLength", "maxItems"}


class Invalid(Exception):
    pass


def require(holds, rule):
    if not holds:
        raise Invalid(rule)


def tokens_in(request):
    """The stand-in's own count: a token for every four characters of what the model reads."""
    read = [request.get(part) for part in ("tools", "system", "messages")]
    return len(json.dumps(read, ensure_ascii=False, separators=(",", ":"))) // 4


def check_request(request, window):
    require(request.keys() <= FIELDS, f"unknown fields: {request.keys() - FIELDS}")
    require(request.get("max_tokens", 0) >= 1, "max_tokens is required")
    require(request.get("tool_choice", {}).get("type", "auto") == "auto", "forced tool_choice")
    require(json.dumps(request).count('"cache_control"') <= 4, "over four cache breakpoints")
    if window:
        require(tokens_in(request) + request["max_tokens"] <= window, "prompt is too long")
    if isinstance(request.get("system"), list):
        for block in request["system"]:
            _check_block(block)
    _check_schema(request.get("output_config", {}).get("format", {}).get("schema", {}))
    _check_messages(request["messages"])


def _check_messages(messages):
    require(messages and messages[0]["role"] == "user", "the first message must be the user's")
    require(messages[-1]["role"] == "user", "the last message must be the user's")
    owed, seen = [], set()
    for message in messages:
        blocks = message["content"]
        require(blocks, "a message has no content")
        answered = [each["tool_use_id"] for each in blocks if each["type"] == "tool_result"]
        first = [each.get("tool_use_id") for each in blocks[: len(owed)]]
        require(set(first) == set(answered) == set(owed), "each tool_use needs its result, first")
        # The API takes this, but names it as a cause of empty replies.
        require(len(answered) in (0, len(blocks)), "words share a turn with tool results")
        owed = [each["id"] for each in blocks if each["type"] == "tool_use"]
        require(seen.isdisjoint(owed) and len(set(owed)) == len(owed), "tool_use ids repeat")
        seen.update(owed)
        for block in blocks:
            _check_block(block)


def _check_block(block):
    if block["type"] == "text":
        require(block["text"].strip(), "a text block is empty")
    elif block["type"] == "tool_use":
        require(re.fullmatch(r"[\w-]+", block["id"]), "a tool_use id is malformed")
        require(isinstance(block["input"], dict), "a tool's input must be an object")
    elif block["type"] == "thinking":
        require(block["signature"] == f"signed:{block['thinking']}", "a thinking block was changed")


def _check_schema(schema):
    require(not UNSUPPORTED_IN_SCHEMAS & schema.keys(), "a schema has an unsupported constraint")
    if schema.get("type") == "object":
        require(schema.get("additionalProperties") is False, "an object must be closed")
    inner = [*schema.get("properties", {}).values(), *schema.get("$defs", {}).values()]
    for each in [*inner, *schema.get("anyOf", []), *filter(None, [schema.get("items")])]:
        _check_schema(each)
