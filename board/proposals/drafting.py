"""Having the model draft a proposal from a session. It goes on when the tab closes."""

import asyncio
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from pydantic import BaseModel

from board.access import session_for
from board.documents.passages import matching_passages, passages_of
from board.jobs import allowance, model_calls
from board.jobs.background import detached, in_pool, spawn
from board.llm.current import borrow_model
from board.llm.errors import ModelError
from board.llm.interface import Question
from board.llm.material import defused
from board.llm.tokens import clip_to_tokens, estimate_tokens
from board.members.roster import TAYLOR
from board.models import USER, Message, Session
from board.models.proposals import Drafting, Proposal
from board.models.traced import CONVERSATION
from board.prompts.pack import pack_for
from board.prompts.requests import render_prompt
from board.proposals import fit
from board.proposals.draft_schemas import DraftShape
from board.proposals.tracing import Source, Tracer
from board.proposals.writing import ProposalText, create_proposal
from preferences import checks
from preferences.errors import BoardroomError, Conflict
from preferences.models import Actor, User, Venture

INTERRUPTED = "Boardroom was interrupted before the model had answered."
_MOST_TALK_TOKENS, _MOST_PACK_TOKENS, _TINY_TOKENS = 40_000, 20_000, 500
_REPLY_TOKENS, _MOST_PASSAGES = 3000, 1000


@dataclass(frozen=True)
class Drafted:
    proposal: Proposal | None = None
    error: ModelError | BoardroomError | None = None


async def draft_options(*, session_id: UUID, by: Actor) -> asyncio.Task[Drafted]:
    """Begin, and give the task that ends with the proposal, or with why there is none."""

    async def begin() -> asyncio.Task[Drafted]:
        return spawn(_draft(await in_pool(_claim, session_id, by.writer())))

    return await detached(begin())


@transaction.atomic
def _claim(session_id: UUID, by: User) -> Drafting:
    list(Session.objects.select_for_update().filter(pk=session_id, owner=by).values_list("pk"))
    session = session_for(by, session_id)
    if _venture(session).archived_at:
        raise Conflict(f"{session.venture} is archived. Restore it before proposing anything.")
    if not _talk(session):
        raise Conflict("Talk to the board first: there is nothing to draft from yet.")
    earlier = Drafting.objects.filter(session=session)
    if any(each.running for each in earlier):
        raise Conflict("Options are already being drafted.")
    allowance.count_start(user=by)
    earlier.delete()
    return Drafting.objects.create(session=session, lease_until=model_calls.new_lease())


async def _draft(drafting: Drafting) -> Drafted:
    session, row = drafting.session, Drafting.objects.filter(pk=drafting.pk)
    async with model_calls.leased(drafting):
        try:
            async with borrow_model() as model:
                status, window = await model_calls.ready(model), await model.context_tokens()
                shape, question = await in_pool(_prepare, session, window, status.is_tiny)
                reply = await model_calls.ask(
                    model, question, user_id=session.owner_id, purpose="draft"
                )
            return Drafted(await in_pool(_store, drafting, shape.read(reply), status.name))
        except (ModelError, BoardroomError) as error:
            await in_pool(row.update, problem=str(error))
            return Drafted(error=error)
    return Drafted(error=Conflict(INTERRUPTED))


def _venture(session: Session) -> Venture:
    if session.venture is None:
        raise Conflict("A proposal is held against a venture's limits, and this session has none.")
    return session.venture


def _talk(session: Session) -> list[Message]:
    """Without Taylor, the members who spoke beside her, and any exchange about a crisis."""
    messages = list(session.messages.order_by("number"))
    personal = {each.exchange_id for each in messages if each.speaker == TAYLOR}
    crises = {each.exchange_id for each in messages if each.points_to_help}
    return [
        each
        for each in messages
        if each.exchange_id not in crises
        and (each.speaker == USER or each.exchange_id not in personal)
    ]


def _prepare(session: Session, window: int, tiny: bool) -> tuple[DraftShape, Question[BaseModel]]:
    venture, talk = _venture(session), _talk(session)
    chairman = venture.chairman
    said = [each for each in talk if each.speaker == USER]
    users_words = "\n".join(each.text for each in said)
    sources = [Source(each.text, CONVERSATION, each.name) for each in reversed(said)]
    sources += _documents(venture, users_words[-4000:])
    shape = DraftShape(
        checks.standing(chairman=chairman, venture=venture),
        fit.criteria_for(venture),
        Tracer(sources, chairman.notation),
        chairman.today(),
    )
    if tiny:
        text = f'The founder says: "{defused(clip_to_tokens(users_words, _TINY_TOKENS))}"'
        return shape, Question(render_prompt("draft_short"), text, shape.tiny(users_words), 900)

    pack = pack_for(venture, users_words[-4000:], tokens=min(window // 6, _MOST_PACK_TOKENS))
    lines = _newest(talk, min(window // 4, _MOST_TALK_TOKENS))
    system = render_prompt(
        "draft", today=shape.today, currency=chairman.currency, figures=shape.figures
    )
    text = render_prompt(
        "draft_brief",
        venture=f"{venture.name}. {venture.description}".strip(),
        documents=pack.whole or pack.passages,
        summary=session.summary if len(lines) < len(talk) else "",
        talk="\n\n".join(lines),
    )
    return shape, Question(system, text, shape.full(), min(_REPLY_TOKENS, window // 4))


def _documents(venture: Venture, topic: str) -> list[Source]:
    """Where figures are looked for: the passages on the topic, then the pack from its start."""
    matching = matching_passages(venture, topic, tokens=_MOST_PACK_TOKENS)
    excerpts = dict.fromkeys([*matching, *passages_of(venture, most=_MOST_PASSAGES)])
    return [Source(each.text, each.source, each.uploader, is_document=True) for each in excerpts]


def _newest(talk: list[Message], room: int) -> list[str]:
    lines: list[str] = []
    for message in reversed(talk):
        line = f"{'Founder' if message.speaker == USER else message.name}: {message.text}"
        if lines and estimate_tokens(line) > room:
            break
        lines.append(clip_to_tokens(line, room))
        room -= estimate_tokens(line)
    return lines[::-1]


@transaction.atomic
def _store(drafting: Drafting, text: ProposalText, model_name: str) -> Proposal:
    session = session_for(drafting.session.owner, drafting.session_id)
    proposal = create_proposal(
        venture=_venture(session),
        text=text,
        by=session.owner,
        session=session,
        drafted_by=model_name,
    )
    # A draft that is done leaves no row, so any row that is not running is one that failed.
    Drafting.objects.filter(pk=drafting.pk).delete()
    return proposal
