"""Translates a request into the body that the Messages API takes."""

import anthropic

from board.llm.interface import Json, Tool
from board.llm.request import ChatMessage, ChatRequest
from board.llm.tools import SWITCH_SPEAKER


def request_body(request: ChatRequest, *, efforts: bool, schemas: bool) -> Json:
    body: Json = {"system": "\n\n".join(request.system), "messages": _messages(request.messages)}
    if request.tools:
        # The API allows four cache breakpoints. One follows the last message, and the others
        # follow the parts of the system prompt, which a new session can share with earlier ones.
        body["system"] = [{"type": "text", "text": part} for part in request.system if part]
        for cached in (*body["system"][:3], body):
            cached["cache_control"] = {"type": "ephemeral"}
        body["tools"] = [_tool(tool) for tool in request.tools]
    # Talk must start quickly. A draft or a ballot must be right.
    config: Json = {"effort": "high" if request.schema else "low"} if efforts else {}
    if request.schema and schemas:
        schema = anthropic.transform_schema(request.schema)
        config["format"] = {"type": "json_schema", "schema": schema}
    return body | {"output_config": config} if config else body


def _tool(tool: Tool) -> Json:
    encoded = {"name": tool.name, "description": tool.description, "input_schema": tool.schema}
    # Otherwise the API holds each field back until it is whole, and a speech would not stream.
    return encoded | {"eager_input_streaming": True} if tool.name == SWITCH_SPEAKER else encoded


def _messages(messages: list[ChatMessage]) -> list[Json]:
    encoded = []
    results: list[Json] = []
    for message in messages:
        content: list[Json] = results + [{"type": "text", "text": text} for text in message.texts]
        results = []
        for call in message.calls:
            use = {"type": "tool_use", "id": call.id, "name": call.name, "input": call.arguments}
            content.append(use)
            results.append({"type": "tool_result", "tool_use_id": call.id, "content": call.result})
        encoded.append({"role": message.role, "content": message.original or content})
    return encoded
