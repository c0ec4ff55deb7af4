"""Checks a reply that was asked for under a schema. Not every server enforces one."""

import json

from pydantic import ValidationError

from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import Question, Shape
from board.llm.scrubber import scrubbed


def system_with_schema(question: Question[Shape]) -> str:
    schema = json.dumps(question.shape.model_json_schema(), separators=(",", ":"))
    return f"{question.system}\n\nReply with one JSON object and nothing else. Its schema: {schema}"


def read_reply(question: Question[Shape], reply: str) -> Shape:
    """Takes the first JSON object in the reply, whatever prose or code fence is around it."""
    text = scrubbed(reply)
    try:
        found, _ = json.JSONDecoder(strict=False).raw_decode(text, text.index("{"))
        return question.shape.model_validate(found)
    except (ValueError, ValidationError):
        detail = "What it sent was not in the form that was asked for." if text else ""
        raise ModelError(ErrorKind.EMPTY, detail) from None
