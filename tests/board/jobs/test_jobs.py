"""What exchanges, drafts and votes share: the lease, the silence timer and the actor."""

import asyncio
from contextlib import nullcontext
from uuid import uuid4

import pytest

from board.exchange import control
from board.jobs import lease, model_calls
from board.jobs.background import in_pool
from board.llm.errors import ErrorKind, ModelError
from board.llm.interface import TextDelta
from board.models import Exchange, Session
from board.models.proposals import Drafting
from board.proposals.drafting import draft_options
from board.proposals.votes.calling import call_vote
from preferences.errors import Forbidden
from preferences.models import Actor, ApiToken, TokenScope


@pytest.fixture
def session(transactional_db, chairman):
    return Session.objects.create(owner=chairman.user, seats=[])


def test_a_retry_takes_the_lease_from_its_holder_while_other_jobs_keep_theirs(session, settings):
    first_expiry = lease.new_expiry()
    exchange = session.exchanges.create(number=1, lease_until=first_expiry)
    drafting = Drafting.objects.create(session=session, lease_until=first_expiry)
    settings.BOARDROOM_LEASE_SECONDS = 4
    lost = asyncio.Queue()

    async def hold_both():
        with (
            lease.renewing(exchange, on_lost=lambda: lost.put_nowait(exchange)),
            lease.renewing(drafting, on_lost=lambda: lost.put_nowait(drafting)),
        ):
            for table in (Exchange, Drafting):
                while await in_pool(table.objects.filter(lease_until=first_expiry).exists):
                    await asyncio.sleep(0.05)
            await in_pool(Exchange.objects.update, attempt=2)
            return await lost.get()

    assert asyncio.run(asyncio.wait_for(hold_both(), 30)) is exchange
    assert lost.empty()


def test_each_event_restarts_the_silence_timer(settings, monkeypatch):
    settings.BOARDROOM_MODEL_PATIENCE = 0.5
    settings.BOARDROOM_DAILY_TOKENS = 0
    monkeypatch.setattr(model_calls, "borrow_model", nullcontext)
    heard = []

    async def speak_then_fall_silent():
        async with model_calls.use_model(user_id=uuid4(), on_event=heard.append) as (_, emit):
            for _ in range(15):
                await asyncio.sleep(0.05)
                emit(TextDelta("word"))
            await asyncio.sleep(30)

    with pytest.raises(ModelError, match="silent") as raised:
        asyncio.run(speak_then_fall_silent())

    assert (raised.value.kind, len(heard)) == (ErrorKind.NETWORK, 15)


@pytest.mark.parametrize(
    "write",
    [
        lambda key, by: control.send_message(session_id=key, text="Hello", by=by),
        lambda key, by: control.retry(session_id=key, by=by),
        lambda key, by: control.stop(session_id=key, by=by),
        lambda key, by: draft_options(session_id=key, by=by),
        lambda key, by: call_vote(proposal_id=key, by=by),
    ],
)
def test_a_token_that_only_reads_starts_and_stops_nothing(session, write):
    reader = Actor(session.owner, ApiToken(user=session.owner, scope=TokenScope.READ))

    with pytest.raises(Forbidden, match="scope"):
        asyncio.run(write(session.pk, reader))

    assert Session.objects.get().revision == 0
