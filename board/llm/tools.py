"""The tools that run a meeting, each defined once for every provider."""

from board.llm.interface import (
    Conversation,
    Disposition,
    Emit,
    Json,
    ModeSwitched,
    TaylorOffered,
    Tool,
)

SWITCH_SPEAKER = "switch_speaker"
HEARD = "Heard."


def tools_for(conversation: Conversation) -> list[Tool]:
    tools = [_switch_speaker(conversation)]
    if conversation.may_offer_taylor:
        purpose = (
            "When the talk turns to the founder's feelings, health or relationships, call this "
            "once, beside a speech. It asks whether to bring in someone for that side of things."
        )
        tools.append(Tool("offer_taylor", purpose, _offer_taylor))
    if conversation.modes:
        tools.append(_switch_mode(conversation.modes))
    return [*tools, *conversation.tools]


def _switch_speaker(conversation: Conversation) -> Tool:
    cast = conversation.cast

    async def handle(arguments: Json, emit: Emit) -> str:
        # The speech itself was shown as it streamed, by `SpeechParser`.
        speaker = cast.find(str(arguments.get("speaker_key")))
        if speaker and speaker not in cast.seated:
            return "That member is not seated, so nobody heard this."
        return HEARD

    # Models write fields in this order, so the speaker is known before the first word.
    required: Json = {
        "speaker_key": {"type": "string", "enum": list(cast.seated)},
        "handoff_reason": _text("Mary's few words on why this member, now"),
        "speech": _text("What the member says, in Markdown"),
        "stance": _text("Their position in one line"),
        "concern": _text("Their main worry in one line, or empty"),
        "disposition": {"type": "string", "enum": list(Disposition)},
        "floor": {"type": "string", "enum": ["board", "user"], "description": "Who speaks next"},
    }
    optional = {
        "changed_because": _text("If their position moved: the new fact or argument"),
        "note": _text("Rarely: one lasting business fact to remember in later sessions"),
    }
    purpose = "Gives one member the floor for one speech."
    return Tool(SWITCH_SPEAKER, purpose, handle, required, optional)


async def _offer_taylor(arguments: Json, emit: Emit) -> str:
    emit(TaylorOffered())
    return "The founder will be asked. Carry on meanwhile."


def _switch_mode(modes: tuple[str, ...]) -> Tool:
    async def handle(arguments: Json, emit: Emit) -> str:
        if arguments.get("mode") in modes:
            emit(ModeSwitched(arguments["mode"]))
        return HEARD

    required = {"mode": {"type": "string", "enum": list(modes)}}
    return Tool("switch_persona_mode", "Changes Mary's mode.", handle, required)


def _text(description: str) -> Json:
    return {"type": "string", "description": description}
