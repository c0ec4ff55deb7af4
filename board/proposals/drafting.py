"""Having the model draft a proposal from a session. It goes on when the tab closes."""

import asyncio
from dataclasses import dataclass
from uuid import UUID

from django.db import transaction
from pydantic import BaseModel

from board.access import locked_session, session_for
from board.documents.passages import matching_passages, passages_of
from board.jobs import allowance, lease, model_calls
from board.jobs.background import detached, in_pool, spawn
from board.llm.errors import ModelError
from board.llm.interface import Question
from board.models import USER, Session
from board.models.proposals import Drafting, Proposal
from board.models.traced import CONVERSATION
from board.prompts import draft
from board.proposals import fit
from board.proposals.draft_schemas import DraftShape
from board.proposals.tracing import SourceText, Tracer
from board.proposals.writing import ProposalText, create_proposal
from preferences import checks
from preferences.errors import BoardroomError, Conflict
from preferences.models import Actor, Venture

INTERRUPTED = "Boardroom was interrupted before the model had answered."
_NO_TALK = "Talk to the board first: there is nothing to draft from yet."
_ALL_PRIVATE = "All of this session is private. Choose what a draft may use, then try again."
_MOST_PASSAGES = 1000


@dataclass(frozen=True)
class Drafted:
    proposal: Proposal | None = None
    error: ModelError | BoardroomError | None = None


async def draft_options(*, session_id: UUID, by: Actor) -> asyncio.Task[Drafted]:
    """Begin, and give the task that ends with the proposal, or with why there is none."""

    async def begin() -> asyncio.Task[Drafted]:
        return spawn(_draft(await in_pool(_claim, session_id, by), by))

    return await detached(begin())


@transaction.atomic
def _claim(session_id: UUID, by: Actor) -> Drafting:
    user = by.writer()
    session = locked_session(user, session_id)
    if _venture(session).archived_at:
        raise Conflict(f"{session.venture} is archived. Restore it before proposing anything.")
    if not draft.talk_to_draft_from(session):
        raise Conflict(_ALL_PRIVATE if session.private_from else _NO_TALK)
    earlier = Drafting.objects.filter(session=session)
    if any(drafting.running for drafting in earlier):
        raise Conflict("Options are already being drafted.")
    allowance.count_start(by=by)
    earlier.delete()
    return Drafting.objects.create(session=session, lease_until=lease.new_expiry())


async def _draft(drafting: Drafting, by: Actor) -> Drafted:
    async with lease.running(drafting):
        borrowing = model_calls.use_model_for(
            "draft", user_id=by.user.pk, session_id=drafting.session_id
        )
        try:
            async with borrowing as (model, emit):
                status = await model.ready(emit)
                window = await model.context_tokens()
                shape, question = await in_pool(_prepare, drafting.session, window)
                reply = await model.answer(question, emit)
            return Drafted(await in_pool(_store, drafting, shape.read(reply), status.name, by))
        except (ModelError, BoardroomError) as error:
            await in_pool(drafting.if_held().update, problem=str(error))
            return Drafted(error=error)
    return Drafted(error=Conflict(INTERRUPTED))


def _venture(session: Session) -> Venture:
    if session.venture is None:
        raise Conflict("A proposal is held against a venture's limits, and this session has none.")
    return session.venture


def _prepare(session: Session, window: int) -> tuple[DraftShape, Question[BaseModel]]:
    venture = _venture(session)
    talk = draft.talk_to_draft_from(session)
    chairman = venture.chairman
    said = [message for message in talk if message.speaker == USER]
    users_words = "\n".join(message.text for message in said)
    sources = [SourceText(message.text, CONVERSATION, message.name) for message in reversed(said)]
    topic = users_words[-4000:]
    sources += _documents(venture, topic)
    shape = DraftShape(
        checks.standing(chairman=chairman, venture=venture),
        fit.criteria_for(venture),
        Tracer(sources, chairman.notation, chairman.today()),
        chairman.today(),
    )
    subject = draft.subject_of(venture, talk, shape.stated(), shape.criteria)
    question = draft.full_question(
        session, subject, talk, topic, shape.figures, shape.full(), window
    )
    return shape, question


def _documents(venture: Venture, topic: str) -> list[SourceText]:
    """Where figures are looked for: the passages on the topic, then the pack from its start."""
    matching = matching_passages(venture, topic, tokens=draft.MOST_PACK_TOKENS)
    excerpts = dict.fromkeys([*matching, *passages_of(venture, most=_MOST_PASSAGES)])
    return [
        SourceText(part.text, part.source, part.uploader, is_document=True) for part in excerpts
    ]


@transaction.atomic
def _store(drafting: Drafting, text: ProposalText, model_name: str, by: Actor) -> Proposal:
    session = session_for(by.writer(), drafting.session_id)
    proposal = create_proposal(
        venture=_venture(session),
        text=text,
        by=by,
        session=session,
        drafted_by=model_name,
    )
    # A draft that is done leaves no row, so any row that is not running is one that failed.
    Drafting.objects.filter(pk=drafting.pk).delete()
    return proposal
