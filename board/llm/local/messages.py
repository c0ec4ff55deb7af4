"""Builds the chat messages that an embedded model reads to speak as one member."""

from collections.abc import Sequence

from board.llm.interface import Conversation, Json, SpeakerPrompt
from board.llm.material import defused


def message(role: str, text: str) -> Json:
    return {"role": role, "content": text.replace("<|", "‹|")}


def messages_for(
    conversation: Conversation, prompt: SpeakerPrompt, stances: Sequence[str], *, tiny: bool
) -> list[Json]:
    """Their own speeches are the assistant's turns. `stances` were taken earlier in this exchange.

    Shown the others' speeches, a small model copies them or writes the meeting as a script. So it
    hears only their stances, and a tiny one hears those only when it must sum them up.
    """
    messages = [message("system", prompt.short_system if tiny else prompt.system)]

    def add(role: str, text: str) -> None:
        if messages[-1]["role"] == role:
            text = f"{messages.pop()['content']}\n\n{text}"
        messages.append(message(role, text))

    for turn in conversation.turns:
        add("user", defused(turn.text))
        for speech in turn.speeches:
            if speech.speaker == prompt.speaker:
                add("assistant", speech.text)
    if tiny:
        for stance in stances if prompt.responds else ():
            add("user", stance)
    else:
        others = f"Other advisers told me: {' '.join(stances)}" if stances else ""
        add("user", f"{conversation.turns[-1].reminder}\n{others}\n{prompt.request}".strip())
    return messages
