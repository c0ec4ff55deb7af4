"""Translates a request into the body that the Chat Completions API takes."""

import json

import openai

from board.llm.interface import Json, Tool, ToolCall
from board.llm.request import ChatMessage, ChatRequest


def request_body(request: ChatRequest) -> Json:
    messages = [{"role": "system", "content": "\n\n".join(request.system)}]
    for message in request.messages:
        messages += _messages(message)
    body: Json = {"messages": messages}
    if request.tools:
        body["tools"] = [_tool(tool) for tool in request.tools]
    if request.schema:
        # The SDK's public way to a strict schema: closed objects, with every field required.
        schema = openai.pydantic_function_tool(request.schema)["function"]["parameters"]
        strict = {"name": "answer", "strict": True, "schema": schema}
        body["response_format"] = {"type": "json_schema", "json_schema": strict}
    return body


def encode_call(call: ToolCall) -> Json:
    function = {"name": call.name, "arguments": json.dumps(call.arguments, ensure_ascii=False)}
    return {"id": call.id, "type": "function", "function": function}


def _tool(tool: Tool) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.schema}
    return {"type": "function", "function": function}


def _messages(message: ChatMessage) -> list[Json]:
    text = "\n\n".join(message.texts)
    if not message.calls:
        return [{"role": message.role, "content": text}] if text else []
    calls = [encode_call(call) for call in message.calls]
    rebuilt = {"role": "assistant", "content": text or None, "tool_calls": calls}
    results = [
        {"role": "tool", "tool_call_id": call.id, "content": call.result} for call in message.calls
    ]
    return [*(message.original or [rebuilt]), *results]
