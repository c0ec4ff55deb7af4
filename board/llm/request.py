"""A request to a hosted model, in no provider's form.

The history is rebuilt from what is stored, so it is valid after any stop or crash. It is built
the same way each time, so each request starts with the one before and the cache can serve it.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import BaseModel

from board.llm.interface import FACILITATOR, Conversation, Json, Tool, ToolCall, Turn
from board.llm.material import material
from board.llm.tools import HEARD, SWITCH_SPEAKER, tools_for

NO_ANSWER = "(The board did not answer.)"
# In the form of a tag that `Scrubber` drops, in case a model copies it.
END_OF_TURN = "[speaker: the founder is next]"
_PLAIN_WORDS = (
    "No tool can be called here, whatever is said above. Answer as Mary alone, in plain words "
    "and in under 150 of them. Where the members would differ, she says how."
)


@dataclass(frozen=True)
class ChatMessage:
    role: Literal["user", "assistant"]
    texts: Sequence[str] = ()
    #: A user's message always follows, if only an empty one, for the results to go with.
    calls: Sequence[ToolCall] = ()
    #: The message as the provider sent it. Signed parts, such as thinking, must go back unchanged.
    original: Sequence[Json] = ()


@dataclass
class ChatRequest:
    system: Sequence[str]
    messages: list[ChatMessage]
    tools: Sequence[Tool] = ()
    schema: type[BaseModel] | None = None


def first_request(conversation: Conversation) -> ChatRequest:
    messages: list[ChatMessage] = []
    for turn in conversation.turns:
        if messages and messages[-1].calls:
            # Words that share a turn with tool results draw empty replies, and some servers move
            # the results after them. So the board's turn is ended first.
            messages += [ChatMessage("user"), ChatMessage("assistant", [END_OF_TURN])]
        messages += _messages(turn)
    # The last would be the answer to the open turn, which is what is being asked for.
    return ChatRequest(conversation.system, messages[:-1], tools_for(conversation))


def plain_request(conversation: Conversation) -> ChatRequest:
    """For a model that cannot call tools. Sent as calls, its earlier speeches would be lost."""
    messages: list[ChatMessage] = []
    for turn in conversation.turns:
        speeches = [
            said.text if said.speaker == FACILITATOR else f"[speaker: {said.name}] {said.text}"
            for said in turn.speeches
        ]
        messages += [_question(turn), ChatMessage("assistant", speeches or [NO_ANSWER])]
    return ChatRequest([*conversation.system, _PLAIN_WORDS], messages[:-1])


def _question(turn: Turn) -> ChatMessage:
    texts = [material(turn.text, "founder")]
    if turn.reminder:
        texts.append(f"<reminder>\n{turn.reminder}\n</reminder>")
    return ChatMessage("user", texts)


def _messages(turn: Turn) -> list[ChatMessage]:
    messages = [_question(turn)]
    for index, call in enumerate(turn.tool_calls, 1):
        replayed = replace(call, id=f"toolu_{turn.number}_call_{index}")
        messages += [ChatMessage("assistant", calls=[replayed]), ChatMessage("user")]
    calls = []
    for index, speech in enumerate(turn.speeches, 1):
        arguments = {
            "speaker_key": speech.speaker,
            "handoff_reason": speech.handoff_reason,
            "speech": speech.text,
            "stance": speech.position.stance,
            "concern": speech.position.concern,
            "disposition": speech.position.disposition,
            "floor": "user" if index == len(turn.speeches) else "board",
        }
        calls.append(ToolCall(SWITCH_SPEAKER, arguments, HEARD, f"toolu_{turn.number}_{index}"))
    silence = [] if calls else [NO_ANSWER]
    return [*messages, ChatMessage("assistant", silence, calls)]
