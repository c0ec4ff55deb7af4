"""A job's process keeps moving `lease_until` forward, so a lapsed lease means that it has died."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Iterator
from contextlib import asynccontextmanager, contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.conf import settings
from django.utils import timezone

from board.jobs.background import PeriodicTask, atomic_in_turn, in_pool
from board.models.jobs import Job
from board.models.proposals import Drafting, Vote

logger = logging.getLogger(__name__)


@dataclass(frozen=True, eq=False)
class _Lease:
    job: Job
    on_lost: Callable[[], None]


_held: set[_Lease] = set()


def new_expiry() -> datetime:
    return timezone.now() + timedelta(seconds=settings.BOARDROOM_LEASE_SECONDS)


@contextmanager
def renewing(job: Job, *, on_lost: Callable[[], None]) -> Iterator[None]:
    """Renew the lease until the block ends. `on_lost` is called if someone else ends the job."""
    lease = _Lease(job, on_lost)
    _held.add(lease)
    # This often, a database that restarts can miss several renewals and the lease still holds.
    _renewer.start(seconds=settings.BOARDROOM_LEASE_SECONDS / 8)
    try:
        yield
    finally:
        _held.discard(lease)


@asynccontextmanager
async def running(job: Drafting | Vote) -> AsyncIterator[None]:
    """Run a draft or a vote under its lease. Losing the lease cuts the block short."""
    try:
        async with asyncio.timeout(None) as cutoff:
            with renewing(job, on_lost=lambda: cutoff.reschedule(0)):
                yield
    except Exception:
        if not cutoff.expired():
            logger.exception("A job broke")  # No request is left to raise it to.
    finally:
        await in_pool(type(job).objects.filter(pk=job.pk).update, finished=True)


async def _renew_all() -> None:
    for table in {type(lease.job) for lease in _held}:
        lost = await in_pool(_renew, [lease for lease in _held if type(lease.job) is table])
        for lease in lost & _held:
            _held.remove(lease)
            lease.on_lost()


@atomic_in_turn()
def _renew(leases: list[_Lease]) -> set[_Lease]:
    """Returns those that are lost. Rows are locked in the order of their keys, against deadlock."""
    leases.sort(key=lambda lease: lease.job.pk)
    return {lease for lease in leases if not lease.job.if_held().update(lease_until=new_expiry())}


_renewer = PeriodicTask(_renew_all, needed=lambda: _held)
