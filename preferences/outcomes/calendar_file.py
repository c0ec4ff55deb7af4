"""A decision's review and tripwire dates, as an iCalendar file."""

from datetime import timedelta

from django.http import HttpResponse
from django.utils import timezone
from icalendar import Calendar, Event

from preferences.errors import Missing
from preferences.models import Review


def calendar_of(review: Review, *, link: str) -> bytes:
    """An all-day event for each date. Importing it again updates the events it made before."""
    decision = review.decision
    notes = {review.review_date: [review.success_test]} if review.review_date else {}
    for wire in review.tripwires.all():
        notes.setdefault(wire.date, []).append(f"Tripwire: {wire}.")
    if not notes:
        raise Missing("This decision has no review date yet.")
    calendar = Calendar()
    calendar.add("prodid", "-//Boardroom//Reviews//EN")
    calendar.add("version", "2.0")
    for day, lines in sorted(notes.items()):
        is_review = day == review.review_date
        event = Event()
        event.add("uid", f"{decision.pk}-{'review' if is_review else day}@boardroom")
        event.add("dtstamp", timezone.now())
        event.add("dtstart", day)
        event.add("dtend", day + timedelta(days=1))
        event.add("summary", f"{'Review' if is_review else 'Tripwire'}: {decision.title}")
        event.add("description", "\n".join(filter(None, [decision.venture.name, *lines, link])))
        event.add("url", link)
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    content: bytes = calendar.to_ical()
    return content


def calendar_response(review: Review, *, link: str) -> HttpResponse:
    name = f"review-{review.decision.entry_number}.ics"
    return HttpResponse(
        calendar_of(review, link=link),
        content_type="text/calendar; charset=utf-8",
        headers={"Content-Disposition": f'attachment; filename="{name}"'},
    )
