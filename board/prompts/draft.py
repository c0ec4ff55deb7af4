"""What a model is told when it drafts a proposal from a session."""

from collections.abc import Mapping, Sequence

from pydantic import BaseModel

from board.llm.interface import FACILITATOR, DraftSubject, Question, StatedFigure
from board.llm.tokens import first_within
from board.models import USER, Message, Session
from board.plans.situation import shared_brief
from board.prompts.pack import pack_for
from board.prompts.requests import describe_venture, render_prompt
from preferences.models import Venture

_MOST_TALK_TOKENS = 40_000
MOST_PACK_TOKENS = 20_000
_REPLY_TOKENS = 3000


def talk_to_draft_from(session: Session) -> list[Message]:
    return list(session.messages.for_drafts().order_by("number"))


def subject_of(
    venture: Venture,
    talk: Sequence[Message],
    stated: Sequence[StatedFigure],
    criteria: Sequence[str],
) -> DraftSubject:
    stances = {said.speaker: said.stance for said in talk if said.speaker != FACILITATOR}
    return DraftSubject(
        venture=describe_venture(venture),
        founders_words="\n".join(said.text for said in talk if said.speaker == USER),
        advice=tuple(filter(None, stances.values())),
        stated=tuple(stated),
        criteria=tuple(criteria),
        facts=shared_brief(venture),
    )


def full_question(
    session: Session,
    subject: DraftSubject,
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
        venture=subject.venture,
        facts=subject.facts,
        documents=pack.whole or pack.passages,
        summary=session.shareable_summary if len(lines) < len(talk) else "",
        talk="\n\n".join(reversed(lines)),
    )
    return Question(system, text, shape, min(_REPLY_TOKENS, window // 4), subject)


def _quoted(message: Message) -> str:
    return f"{'Founder' if message.speaker == USER else message.name}: {message.text}"
