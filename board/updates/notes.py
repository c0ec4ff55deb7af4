"""The chairman's note in an update. Each version is a ledger entry, and the latest counts."""

from django.db import transaction

from board.updates.periods import UpdatePeriod
from preferences import ledger
from preferences.accounts import access
from preferences.base.text import bounded_text
from preferences.models import Actor, Venture

KIND = "update_note"
LONGEST_NOTE = 5000


def note_for(venture: Venture, period: UpdatePeriod) -> str:
    entries = venture.chairman.entries.filter(kind=KIND, subject_id=venture.pk)
    for entry in entries.order_by("-number"):
        content = entry.document["content"]
        if (content["since"], content["until"]) == (str(period.since), str(period.until)):
            return str(content["text"])
    return ""


@transaction.atomic
def write_note(*, venture: Venture, period: UpdatePeriod, text: str, by: Actor) -> None:
    """An empty text takes the note out of the update. The same text again writes nothing."""
    access.owned_venture(by.writer(), venture.pk)
    chairman = venture.chairman.lock()
    text = bounded_text(text, what="A note", most=LONGEST_NOTE)
    if text == note_for(venture, period):
        return
    content = {"venture_id": venture.pk, "since": period.since, "until": period.until, "text": text}
    ledger.append(chairman=chairman, kind=KIND, subject_id=venture.pk, content=content, by=by)
