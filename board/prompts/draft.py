"""What a model is told when it drafts a proposal from a session."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from board.llm.interface import Question
from board.llm.material import defused
from board.llm.tokens import clip_to_tokens, first_within
from board.models import USER, Message, Session
from board.prompts.pack import pack_for
from board.prompts.requests import describe_venture, render_prompt

_MOST_TALK_TOKENS = 40_000
MOST_PACK_TOKENS = 20_000
_TINY_TOKENS = 500
_REPLY_TOKENS = 3000


def talk_to_draft_from(session: Session) -> list[Message]:
    return list(session.messages.for_drafts().order_by("number"))


def tiny_question(users_words: str, shape: type[BaseModel]) -> Question[BaseModel]:
    text = f'The founder says: "{defused(clip_to_tokens(users_words, _TINY_TOKENS))}"'
    return Question(render_prompt("draft_short"), text, shape, 900)


def full_question(
    session: Session,
    talk: Sequence[Message],
    topic: str,
    figures: Mapping[str, str],
    shape: type[BaseModel],
    window: int,
) -> Question[BaseModel]:
    venture = session.venture
    assert venture is not None
    chairman = venture.chairman
    pack = pack_for(venture, topic, tokens=min(window // 6, MOST_PACK_TOKENS))
    lines = first_within(map(_quoted, reversed(talk)), min(window // 4, _MOST_TALK_TOKENS))
    system = render_prompt(
        "draft", today=chairman.today(), currency=chairman.currency, figures=figures
    )
    text = render_prompt(
        "draft_brief",
        venture=describe_venture(venture),
        documents=pack.whole or pack.passages,
        summary=session.shareable_summary if len(lines) < len(talk) else "",
        talk="\n\n".join(reversed(lines)),
    )
    return Question(system, text, shape, min(_REPLY_TOKENS, window // 4))


def _quoted(message: Message) -> str:
    return f"{'Founder' if message.speaker == USER else message.name}: {message.text}"
