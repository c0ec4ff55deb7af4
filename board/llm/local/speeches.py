"""What the model is sent for one speech.

Reading is what takes the time, and the server keeps what it has read. So the rules, the facts and
the talk come first, the same for every member, and the few words for one member come last.
"""

from collections.abc import Sequence

from board.llm.interface import Conversation, Json, Turn
from board.llm.local.cues import Cue, last_check, said_before, texts_on, told_of, unaddressed
from board.llm.local.positions import SIDES
from board.llm.local.wording import message, render


def shared_messages(conversation: Conversation, finished: Sequence[Turn]) -> list[Json]:
    """Of past speeches only the stances are shown, since a small model would copy the rest."""
    system = render("system", setting=conversation.setting, facts=_lasting_facts(conversation))
    messages = [message("system", system)]
    for turn in finished:
        stances = " ".join(speech.position.stance for speech in turn.speeches).strip()
        messages += [message("user", _founders(turn)), message("assistant", stances or "I see.")]
    return messages


def messages_for(cue: Cue) -> list[Json]:
    conversation = cue.conversation
    *finished, turn = conversation.turns
    setting = conversation.setting
    request = render(
        "speech",
        cue=cue,
        voice=cue.voice,
        occasion=setting.occasion,
        said_before=cue.is_open_question and setting.asked and said_before(cue.member, finished),
        side=SIDES[cue.side] if cue.side else "",
    )
    passages = setting.passages and f"From my documents:\n{setting.passages}"
    today = " ".join(_with_no_plan(conversation))
    system, *talk = shared_messages(conversation, finished)
    if cue.is_english:
        asked = _paragraphs(_founders(turn), today, passages, setting.verdicts, request)
        return [system, *talk, message("user", asked)]
    # With any English beside the question, the reply is in English.
    checked = told_of(turn.check_facts)
    told = _paragraphs(system["content"], checked, today, passages, setting.verdicts, request)
    told += " Reply only in the language of the user's last message."
    return [message("system", told), *talk, message("user", unaddressed(turn.text))]


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def tiny_messages_for(cue: Cue) -> list[Json]:
    """A tiny model follows no instruction after the question, and it reads fast enough."""
    conversation = cue.conversation
    checked = told_of(last_check(conversation))
    facts = [checked, *_lasting_facts(conversation), *_with_no_plan(conversation)]
    system = render("speech_tiny", voice=cue.voice, setting=conversation.setting, facts=facts)
    messages = [message("system", system)]
    unanswered: list[str] = []
    for turn in conversation.turns:
        unanswered.append(turn.text)
        if own := said_before(cue.member, [turn]):
            messages += [message("user", "\n\n".join(unanswered)), message("assistant", own)]
            unanswered = []
    if cue.chairs:
        unanswered += cue.heard
    return [*messages, message("user", "\n\n".join(unanswered))]


def _founders(turn: Turn) -> str:
    return f"{unaddressed(turn.text)}\n\n{told_of(turn.check_facts)}".strip()


def _lasting_facts(conversation: Conversation) -> list[str]:
    limits = (f"{limit}." for limit in conversation.setting.limits)
    return [*texts_on(["cash"], conversation.facts), *limits]


def _with_no_plan(conversation: Conversation) -> list[str]:
    return [] if last_check(conversation) else texts_on(["runway", "limit"], conversation.facts)
