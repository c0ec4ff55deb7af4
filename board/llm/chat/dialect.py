"""Where servers of this API differ in what they take.

An address does not say what is behind it, so a difference is learned from the first refusal that
names it, and kept for as long as the model is open.
"""

from dataclasses import dataclass

from board.llm.interface import Json
from board.llm.material import material
from board.llm.request import END_OF_TURN


@dataclass
class Dialect:
    #: Ollama reads only this name and ignores the other, while OpenAI refuses this one aloud.
    limit_field: str = "max_tokens"
    tools_need_no_reasoning: bool = False
    calls_need_signatures: bool = False
    takes_schemas: bool = True

    def learn(self, refusal: str) -> None:
        if "max_completion_tokens" in refusal and "unsupported" in refusal.lower():
            self.limit_field = "max_completion_tokens"
        if "reasoning_effort" in refusal:
            self.tools_need_no_reasoning = True
        if "thought_signature" in refusal:
            self.calls_need_signatures = True
        if "response_format" in refusal or "json_schema" in refusal:
            # The prompt holds the schema too, and the answer is checked against it.
            self.takes_schemas = False

    def adapt(self, body: Json, max_tokens: int | None) -> Json:
        body = body | {"stream_options": {"include_usage": True}}
        if max_tokens:
            body[self.limit_field] = max_tokens
        if self.tools_need_no_reasoning and "tools" in body:
            body["reasoning_effort"] = "none"
        if self.calls_need_signatures:
            body["messages"] = _unsigned_calls_as_records(body["messages"])
        if not self.takes_schemas:
            body.pop("response_format", None)
        return body


def _unsigned_calls_as_records(messages: list[Json]) -> list[Json]:
    """Stored calls have no signature, so they are reported to the model instead of replayed.

    The report is in the user's turn. In its own, the model would copy the form and call nothing.
    """
    results = {sent["tool_call_id"]: sent["content"] for sent in messages if sent["role"] == "tool"}
    reported: set[str] = set()
    kept: list[Json] = []
    for message in messages:
        calls = message.get("tool_calls", [])
        if message.get("tool_call_id") in reported or message["content"] == END_OF_TURN:
            continue
        if calls and not any("extra_content" in call for call in calls):
            reported.update(call["id"] for call in calls)
            message = {"role": "user", "content": _record(calls, results)}
        if message["role"] == "user" and kept[-1]["role"] == "user":
            message = message | {"content": f"{kept.pop()['content']}\n\n{message['content']}"}
        kept.append(message)
    return kept


def _record(calls: list[Json], results: dict[str, str]) -> str:
    lines = [
        f"{call['function']['name']} {call['function']['arguments']}\nResult: {results[call['id']]}"
        for call in calls
    ]
    return "You then made these calls:\n" + material("\n".join(lines), "record")
