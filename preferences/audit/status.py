"""Where an exception stands, from the notes on it."""

from collections.abc import Sequence

from django.db import models

from preferences.models import AuditNote, AuditStep


class ExceptionStatus(models.TextChoices):
    """All but the last are open."""

    UNREVIEWED = "unreviewed", "Not reviewed"
    QUERIED = "queried", "Queried"
    ANSWERED = "answered", "Answered"
    ACCEPTED = "accepted", "Accepted"


def unanswered(notes: Sequence[AuditNote]) -> list[AuditNote]:
    """Only an answer settles a query, or its own asker's acceptance. A colleague's does not."""
    waiting: list[AuditNote] = []
    for note in notes:
        if note.step == AuditStep.QUERIED:
            waiting.append(note)
        elif note.step == AuditStep.ANSWERED:
            waiting = []
        else:
            waiting = [query for query in waiting if query.by_id != note.by_id]
    return waiting


def status_of(notes: Sequence[AuditNote], newest_ground: int) -> ExceptionStatus:
    """`notes` are oldest first. `newest_ground` is the entry in which the last ground arose."""
    if unanswered(notes):
        return ExceptionStatus.QUERIED
    if notes and notes[-1].step == AuditStep.ANSWERED:
        return ExceptionStatus.ANSWERED
    if notes and notes[-1].entry_number > newest_ground:
        return ExceptionStatus.ACCEPTED
    return ExceptionStatus.UNREVIEWED
