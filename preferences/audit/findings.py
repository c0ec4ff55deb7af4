"""Accepting, querying and answering an exception, and signing off a period."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from itertools import groupby
from operator import attrgetter
from typing import Any, TypeVar
from uuid import uuid4

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.template.defaultfilters import pluralize

from preferences import ledger
from preferences.accounts import access
from preferences.audit.exceptions import Flagged, exception_for, exceptions_among
from preferences.audit.periods import AuditPeriod, SignedPeriod, period_of, signed_period
from preferences.audit.status import ExceptionStatus, unanswered
from preferences.base.text import bounded_text, required_text
from preferences.errors import Conflict, Forbidden
from preferences.ledger.mirrors import AUDIT_KINDS, SIGN_OFF_COLUMNS
from preferences.models import (
    Actor,
    AuditNote,
    AuditStep,
    Chairman,
    Decision,
    Role,
    SignOff,
    User,
    Venture,
)

Row = TypeVar("Row", AuditNote, SignOff)

LONGEST_NOTE = 2000
_OWN = "Nobody reviews or signs off their own decisions."


@dataclass(frozen=True)
class OpenQuery:
    """An exception that waits for its chairman. One answer serves all its `queries`."""

    decision: Decision
    queries: list[AuditNote]
    #: To pass to `answer_query`.
    seen: int


def open_queries(chairman: Chairman) -> list[OpenQuery]:
    """Oldest first, in one query."""
    notes = AuditNote.objects.filter(decision__chairman=chairman)
    later = notes.filter(decision=OuterRef("decision"), entry_number__gt=OuterRef("entry_number"))
    asked = notes.filter(~Exists(later.filter(step=AuditStep.ANSWERED)), step=AuditStep.QUERIED)
    threads = notes.filter(decision__in=asked.values("decision"))
    threads = threads.select_related("decision__venture").order_by("decision_id", "entry_number")
    found = []
    for decision, group in groupby(threads, attrgetter("decision")):
        if queries := unanswered(list(group)):
            found.append(OpenQuery(decision, queries, queries[-1].entry_number))
    return sorted(found, key=lambda waiting: waiting.queries[0].entry_number)


def answers_for(user: User) -> QuerySet[AuditNote]:
    """Answers on exceptions that this person queried, which nobody has taken up yet."""
    thread = AuditNote.objects.filter(decision=OuterRef("decision"))
    found = AuditNote.objects.filter(
        Exists(thread.filter(step=AuditStep.QUERIED, by=user)),
        ~Exists(thread.filter(entry_number__gt=OuterRef("entry_number"))),
        decision__venture__in=access.ventures_on_record(user),
        step=AuditStep.ANSWERED,
    )
    return found.select_related("decision__venture").order_by("created_at")


def unreviewed_for(user: User) -> Iterator[Flagged]:
    """Exceptions that this person may review, and nobody has. Newest first, and read lazily."""
    if not (user.is_auditor or user.is_director):
        return
    others = access.decisions_of(user).exclude(chairman__user=user)
    for flagged in exceptions_among(others, reader=user):
        if flagged.status is ExceptionStatus.UNREVIEWED and not _is_own(user, flagged.decision):
            yield flagged


def sign_offs(venture: Venture, since: date, until: date) -> list[SignedPeriod]:
    """Those that cover any of these days, oldest first, but for one that its signer has renewed."""
    kept: list[SignOff] = []
    for row in venture.sign_offs.filter(since__lte=until, until__gte=since):
        if not any(_renews(newer, row) for newer in kept):
            kept.append(row)
    return [signed_period(row) for row in reversed(kept)]


def _renews(newer: SignOff, older: SignOff) -> bool:
    return newer.by_id == older.by_id and newer.since <= older.since and newer.until >= older.until


def steps_open_to(reader: User, flagged: Flagged) -> list[AuditStep]:
    """Whoever reads an exception that is not their own is its auditor or its director."""
    if not _is_own(reader, flagged.decision):
        return [AuditStep.ACCEPTED, AuditStep.QUERIED] if flagged.is_open else [AuditStep.QUERIED]
    may_answer = access.is_decider(reader, flagged.decision) and unanswered(flagged.notes)
    return [AuditStep.ANSWERED] if may_answer else []


def may_sign(reader: User, period: AuditPeriod) -> bool:
    is_own = period.venture.chairman.user_id == reader.pk
    return not (is_own or any(_is_own(reader, one.decision) for one in period.exceptions))


def has_signed(reader: User, period: AuditPeriod) -> bool:
    """These very days, with nothing changed in them since."""
    same = period.venture.sign_offs.filter(by=reader, since=period.since, until=period.until)
    return same.filter(entry_number__gt=period.last_entry).exists()


def _is_own(user: User, decision: Decision) -> bool:
    """What the system approved counts as the decision of whoever submitted it, too."""
    if decision.chairman.user_id == user.pk:
        return True
    if decision.decided_by_id:
        return False
    attached = decision.entry.document["content"]["attachment"] or {}
    return bool(attached.get("author") == user.username)


def _reviewer_role(user: User, venture: Venture) -> Role:
    access.venture_on_record(user, venture.pk)
    if venture.chairman.user_id == user.pk:
        raise Forbidden(_OWN)
    return Role.AUDITOR if user.is_auditor else Role.DIRECTOR


def accept_exception(
    *, decision: Decision, note: str, seen: int | None = None, by: Actor
) -> AuditNote:
    """Accept the grounds that it has now. One that arises later opens it again."""
    return _review(AuditStep.ACCEPTED, decision, note, seen, by)


def query_exception(
    *, decision: Decision, note: str, seen: int | None = None, by: Actor
) -> AuditNote:
    """Ask the chairman about it. This also opens one that was accepted."""
    return _review(AuditStep.QUERIED, decision, note, seen, by)


@transaction.atomic
def _review(
    step: AuditStep, decision: Decision, note: str, seen: int | None, by: Actor
) -> AuditNote:
    role = _reviewer_role(by.writer(), decision.venture)
    if _is_own(by.user, decision):
        raise Forbidden(_OWN)
    note = required_text(note, what="The note", most=LONGEST_NOTE)
    flagged = _locked(decision, by.user)
    last = next((one for one in flagged.notes if one.entry_number == flagged.last_entry), None)
    repeats = last and last.step == step and (step is AuditStep.ACCEPTED or last.note == note)
    if last and repeats and last.by_id == by.user.pk:
        raise Conflict(f"You have already {step} this exception.")
    if seen is not None and seen < flagged.last_entry:
        raise Conflict("This exception has a newer ground or note. Read that, then send it again.")
    return _add_note(flagged, step, note, role, by)


@transaction.atomic
def answer_query(*, decision: Decision, note: str, seen: int | None = None, by: Actor) -> AuditNote:
    """The exception stays open until a reviewer accepts it."""
    access.require_decider(by.writer(), decision)
    note = required_text(note, what="The answer", most=LONGEST_NOTE)
    flagged = _locked(decision, by.user)
    queries = unanswered(flagged.notes)
    if not queries:
        raise Conflict("No query on this decision waits for an answer.")
    if seen is not None and seen < queries[-1].entry_number:
        raise Conflict("There is a newer query. Read that, then send your answer again.")
    return _add_note(flagged, AuditStep.ANSWERED, note, Role.CHAIRMAN, by)


STEPS = {
    AuditStep.ACCEPTED: accept_exception,
    AuditStep.QUERIED: query_exception,
    AuditStep.ANSWERED: answer_query,
}


def _locked(decision: Decision, reader: User) -> Flagged:
    decision.chairman.lock()
    return exception_for(reader, decision.pk)


def _add_note(flagged: Flagged, step: AuditStep, note: str, role: Role, by: Actor) -> AuditNote:
    decision = flagged.decision
    content = {
        "venture_id": decision.venture_id,
        "decision_id": decision.pk,
        "grounds": [{"ground": one.ground.value, "key": one.key} for one in flagged.reasons],
    }
    row = AuditNote(id=uuid4(), decision_id=decision.pk, step=step, note=note, role=role)
    return _attest(row, decision.chairman, AUDIT_KINDS[step], content, by)


@transaction.atomic
def sign_off(
    *,
    venture: Venture,
    since: date,
    until: date,
    note: str = "",
    seen: int | None = None,
    by: Actor,
) -> SignOff:
    """Sign off the venture's decisions of these days, once none of them is an open exception."""
    role = _reviewer_role(by.writer(), venture)
    note = bounded_text(note, what="The note", most=LONGEST_NOTE)
    venture.chairman = venture.chairman.lock()
    period = period_of(venture, since, until)
    if not may_sign(by.user, period):
        raise Forbidden(f"{_OWN} One in this period was approved on your own submission.")
    if count := len(period.open):
        are = pluralize(count, " is,s are")
        raise Conflict(f"{count} exception{are} still open in this period. Nothing is signed.")
    if seen is not None and seen < period.last_entry:
        raise Conflict("This period has changed since it was shown. Look again, then sign.")
    if has_signed(by.user, period):
        raise Conflict("You have already signed off this period, and nothing in it has changed.")
    row = SignOff(
        id=uuid4(),
        venture=venture,
        since=since,
        until=until,
        time_zone=venture.chairman.time_zone,
        decision_count=period.decision_count,
        exception_count=len(period.exceptions),
        note=note,
        role=role,
    )
    content = {name: getattr(row, name) for name in SIGN_OFF_COLUMNS}
    return _attest(row, venture.chairman, "period_signed_off", content, by)


def _attest(row: Row, chairman: Chairman, kind: str, content: Mapping[str, Any], by: Actor) -> Row:
    entry = ledger.append(
        chairman=chairman,
        kind=kind,
        subject_id=row.pk,
        content={**content, "note": row.note, "role": str(row.role)},
        by=by,
    )
    row.by = by.user
    row.by_name = by.user.username
    row.entry_number = entry.number
    row.created_at = entry.created_at
    row.save()
    return row
