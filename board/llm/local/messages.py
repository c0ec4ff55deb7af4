"""What an embedded model is sent to speak as one member, and then to give their position."""

import json
from collections.abc import Sequence

from django.utils.text import capfirst

from board.llm.interface import FACILITATOR, Conversation, Disposition, Json, SpeakerPrompt
from board.llm.material import defused

# Small models take "stance" and "disposition" for each other, so they are asked in plainer words.
_GO_AHEAD = {
    "yes": Disposition.SUPPORTIVE,
    "not yet": Disposition.CAUTIOUS,
    "no": Disposition.OPPOSED,
    "no view": Disposition.NEUTRAL,
}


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


def position_schema(conversation: Conversation, prompt: SpeakerPrompt) -> Json:
    """A small model cannot call tools, so offering Taylor and changing mode are fields here."""
    line = {"type": "string", "maxLength": 240}
    chairs = prompt.speaker == FACILITATOR
    answers = ["no view"] if chairs else ["yes", "not yet", "no"]
    fields: Json = {"advice": line, "main_risk": line, "should_i_go_ahead": {"enum": answers}}
    if chairs and conversation.may_offer_taylor:
        fields["turned_personal"] = {"enum": ["no", "yes"]}
    if conversation.modes:
        fields["next_mode"] = {"enum": ["same", *conversation.modes]}
    closed = {"required": list(fields), "additionalProperties": False}
    return {"type": "object", "properties": fields, **closed}


def as_record(reply: str) -> str:
    """The rest of a `switch_speaker` record, from a whole reply under `position_schema`."""
    fields = json.loads(reply, strict=False)
    position = {
        "stance": capfirst(fields.pop("advice")),
        "concern": capfirst(fields.pop("main_risk")),
        "disposition": _GO_AHEAD[fields.pop("should_i_go_ahead")],
    }
    return json.dumps(position | fields)
