"""Builds the tools, system prompt and messages of an exchange's first request.

The history is rebuilt from stored speeches, so it is valid after any stop or crash. It is built
the same way each time, so each request starts with the one before and the cache can serve it.
"""

from collections.abc import Sequence
from typing import Any

from board.llm.interface import Conversation, Disposition, PastSpeech, Turn
from board.llm.material import material

Json = dict[str, Any]

SWITCH_SPEAKER, OFFER_TAYLOR, SWITCH_MODE = "switch_speaker", "offer_taylor", "switch_persona_mode"


def first_request(conversation: Conversation) -> Json:
    system: list[Json] = [text_block(part) for part in conversation.system if part]
    system[0]["cache_control"] = {"type": "ephemeral"}
    return {
        "tools": _tools(conversation),
        "system": system,
        "messages": _messages(conversation.turns),
    }


def text_block(text: str) -> Json:
    return {"type": "text", "text": text}


def tool_result(call_id: str, text: str = "Heard.") -> Json:
    return {"type": "tool_result", "tool_use_id": call_id, "content": text}


def _tools(conversation: Conversation) -> list[Json]:
    fields = {
        "speaker_key": _choice(conversation.cast.seated),
        "handoff_reason": _text("Mary's few words on why this member, now"),
        "speech": _text("What the member says, in Markdown"),
        "stance": _text("Their position in one line"),
        "concern": _text("Their main worry in one line, or empty"),
        "disposition": _choice(list(Disposition)),
        "floor": _choice(["board", "user"]) | {"description": "Who speaks next"},
    }
    optional = {
        "changed_because": _text("If their position moved: the new fact or argument"),
        "note": _text("Rarely: one lasting business fact to remember in later sessions"),
    }
    switch = _tool(SWITCH_SPEAKER, "Gives one member the floor for one speech.", fields, optional)
    tools = [switch | {"eager_input_streaming": True}]
    if conversation.may_offer_taylor:
        purpose = (
            "When the talk turns to the founder's feelings, health or relationships, call this "
            "once, beside a speech. It asks whether to bring in someone for that side of things."
        )
        tools.append(_tool(OFFER_TAYLOR, purpose, {}, {}))
    if conversation.modes:
        tools.append(
            _tool(SWITCH_MODE, "Changes Mary's mode.", {"mode": _choice(conversation.modes)}, {})
        )
    return tools


def _tool(name: str, description: str, required: Json, optional: Json) -> Json:
    schema = {"type": "object", "properties": required | optional, "required": list(required)}
    return {"name": name, "description": description, "input_schema": schema}


def _text(description: str) -> Json:
    return {"type": "string", "description": description}


def _choice(values: Sequence[str]) -> Json:
    return {"type": "string", "enum": list(values)}


def _messages(turns: Sequence[Turn]) -> list[Json]:
    messages: list[Json] = []
    calls: list[Json] = []
    for turn in turns:
        said = [text_block(material(turn.text, "founder"))]
        if turn.reminder:
            said.append(text_block(f"<reminder>\n{turn.reminder}\n</reminder>"))
        results = [tool_result(call["id"]) for call in calls]
        calls = [_call(turn, index, spoken) for index, spoken in enumerate(turn.speeches, 1)]
        messages += [
            {"role": "user", "content": results + said},
            {"role": "assistant", "content": calls or [text_block("(The board did not answer.)")]},
        ]
    return messages[:-1]


def _call(turn: Turn, index: int, spoken: PastSpeech) -> Json:
    record = {
        "speaker_key": spoken.speaker,
        "handoff_reason": spoken.handoff_reason,
        "speech": spoken.text,
        "stance": spoken.position.stance,
        "concern": spoken.position.concern,
        "disposition": spoken.position.disposition,
        "floor": "user" if index == len(turn.speeches) else "board",
    }
    call_id = f"toolu_{turn.number}_{index}"
    return {"type": "tool_use", "id": call_id, "name": SWITCH_SPEAKER, "input": record}
