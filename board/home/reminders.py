"""Mailing a chairman when a review falls due or a month is to close, once for each."""

import asyncio
import logging
from collections import defaultdict
from datetime import date, timedelta

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.mail import send_mail
from django.core.validators import validate_email
from django.db.models import F
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone

from board.jobs.background import in_pool
from board.models.reminders import ReminderAddress
from preferences.accounts.access import chairman_of
from preferences.accounts.links import absolute_url
from preferences.closes import history as closes
from preferences.errors import Refused
from preferences.models import Actor, Chairman, CloseRoutine, Review, User, Venture
from preferences.outcomes import services as outcomes

logger = logging.getLogger(__name__)

LOOK_EVERY_SECONDS = 300
_LONGEST_ADDRESS = 254


def address_of(chairman: Chairman) -> str:
    """The one chosen for reminders, else the account's."""
    chosen = ReminderAddress.objects.filter(chairman=chairman).first()
    return chosen.email if chosen else chairman.user.email


def set_address(*, email: str, by: Actor) -> None:
    """An empty address turns the mail off."""
    chairman = chairman_of(by.writer())
    if email := email.strip():
        try:
            validate_email(email if len(email) <= _LONGEST_ADDRESS and email.isprintable() else "")
        except ValidationError:
            raise Refused("That is not an email address.") from None
    if email and email.lower() == chairman.user.email:
        # A copy would go on getting mail after the account's address had changed.
        ReminderAddress.objects.filter(chairman=chairman).delete()
    else:
        ReminderAddress.objects.update_or_create(chairman=chairman, defaults={"email": email})


async def keep_reminding() -> None:
    while settings.MAIL_ENABLED:
        try:
            await in_pool(send_reminders)
        except Exception:
            logger.exception("Reminders could not be sent, and will be tried again")
        await asyncio.sleep(LOOK_EVERY_SECONDS)


def send_reminders() -> int:
    """One mail to each chairman with anything newly due. Returns how many mails went."""
    readers = User.objects.filter(is_active=True, is_former_chairman=False, sample_of=None)
    # A chairman's today can be a day ahead of the server's.
    soon = outcomes.live_reviews().filter(
        due_on__lte=timezone.localdate() + timedelta(days=1),
        decision__chairman__user__in=readers,
    )
    due = defaultdict(list)
    for review in soon.exclude(reminded_for=F("due_on")).order_by("decision__entry_number"):
        if review.due_on and review.due_on <= review.decision.chairman.today():
            due[review.decision.chairman].append(review)
    to_close = defaultdict(list)
    real = Venture.objects.filter(chairman__user__in=readers)
    for venture, month in closes.unclosed(real):
        to_close[venture.chairman].append((venture, month))
    return sum(_remind(chairman, due[chairman], to_close[chairman]) for chairman in due | to_close)


def _remind(chairman: Chairman, reviews: list[Review], months: list[tuple[Venture, date]]) -> bool:
    address = address_of(chairman)
    claimed = [review for review in reviews if address and _claim(review)]
    months = [(venture, month) for venture, month in months if address and _claim_close(venture)]
    if not claimed and not months:
        return False
    subject = _subject(claimed, months)
    context = {
        "reviews": [
            (review, absolute_url(reverse("review", args=[review.pk]))) for review in claimed
        ],
        "months": [
            (venture, month, absolute_url(reverse("close", args=[venture.pk])))
            for venture, month in months
        ],
        "home": absolute_url(reverse("home")),
    }
    try:
        send_mail(subject, render_to_string("board/home/reminder.txt", context), None, [address])
    except OSError as error:  # smtplib's own errors are among these.
        logger.warning("A reminder could not be sent, and will be tried again: %s", error)
        Review.objects.filter(pk__in=[review.pk for review in claimed]).update(reminded_for=None)
        CloseRoutine.objects.filter(venture__in=dict(months)).update(reminded_for=None)
        return False
    return True


def _subject(reviews: list[Review], months: list[tuple[Venture, date]]) -> str:
    if len(reviews) > 1:
        return f"Time to review {len(reviews)} decisions"
    if reviews:
        return f"Time to review: {reviews[0].decision.title}"
    if len(months) > 1:
        return f"Time to close the month for {len(months)} ventures"
    venture, month = months[0]
    return f"Time to close {month:%B %Y} for {venture}"


def _claim_close(venture: Venture) -> bool:
    """Once in each month, however many earlier ones are still open."""
    month = closes.last_month(venture.chairman)
    CloseRoutine.objects.get_or_create(venture=venture)
    unsent = CloseRoutine.objects.filter(venture=venture).exclude(reminded_for=month)
    return bool(unsent.update(reminded_for=month))


def _claim(review: Review) -> bool:
    """Of several processes, only the one whose update lands sends the mail."""
    unsent = Review.objects.filter(pk=review.pk, due_on=review.due_on)
    return bool(unsent.exclude(reminded_for=review.due_on).update(reminded_for=review.due_on))
