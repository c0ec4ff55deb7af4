"""A decision's review and tripwire dates, as an iCalendar file."""

from datetime import timedelta
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils import timezone
from icalendar import Calendar, Event

from preferences.accounts import access
from preferences.base.downloads import attachment
from preferences.errors import Missing
from preferences.outcomes.services import review_of


def calendar_file(request: HttpRequest, decision_id: UUID) -> HttpResponse:
    """An all-day event for each date. Importing it again updates the events it made before."""
    decision = access.decision_for(access.person(request), decision_id)
    review = review_of(decision)
    link = request.build_absolute_uri(reverse("review", args=[decision_id]))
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
    name = f"review-{decision.entry_number}.ics"
    return attachment(calendar.to_ical(), name=name, content_type="text/calendar; charset=utf-8")
