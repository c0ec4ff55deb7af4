"""Letting a venture go on, after a decision flagged it for kill review."""

from django.db import transaction

from preferences import ledger
from preferences.accounts import access
from preferences.base.text import required_line
from preferences.errors import Conflict
from preferences.models import Actor, Decision
from preferences.state.ventures import FLAG_CLEARED, open_flags


@transaction.atomic
def clear_flag(*, decision: Decision, reason: str, by: Actor) -> None:
    """The ledger entry is all that is stored."""
    access.require_decider(by.writer(), decision)
    chairman = decision.chairman.lock()
    if not open_flags().filter(pk=decision.pk).exists():
        raise Conflict("This decision does not flag its venture for kill review.")
    reason = required_line(reason, what="The reason why the venture goes on", most=2000)
    ledger.append(
        chairman=chairman,
        kind=FLAG_CLEARED,
        subject_id=decision.pk,
        content={"venture_id": decision.venture_id, "reason": reason},
        by=by,
    )
