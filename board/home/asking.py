"""The box on the home page, which opens a session with a question."""

from datetime import timedelta

from asgiref.sync import async_to_sync
from django import forms
from django.utils import timezone

from board.exchange import control
from board.exchange.claim import checked_message
from board.models import Session
from board.sessions.privacy import delete_session
from board.sessions.services import find_sessions, open_session
from board.sessions.views import StartForm
from preferences.errors import BoardroomError
from preferences.models import Actor, User, Venture

# Back restores what was typed into a page that may be new, and so is not known as sent before.
SAME_QUESTION_WITHIN = timedelta(minutes=10)


class AskForm(StartForm):
    text = forms.CharField(required=False)

    def ask(self, by: Actor) -> Session:
        """With no question, the session opens empty. One that refuses its question is not kept."""
        venture = self.cleaned_data["venture"]
        mary_alone = self.cleaned_data["mary_alone"]
        text = self.cleaned_data["text"] and checked_message(self.cleaned_data["text"])
        if text and (earlier := _just_asked(by.user, venture, text, mary_alone=mary_alone)):
            return earlier
        session = open_session(venture_id=venture and venture.pk, mary_alone=mary_alone, by=by)
        if text:
            try:
                async_to_sync(control.send_message)(session_id=session.pk, text=text, by=by)
            except BoardroomError:
                delete_session(session_id=session.pk, by=by)
                raise
        return session


def _just_asked(
    user: User, venture: Venture | None, text: str, *, mary_alone: bool
) -> Session | None:
    since = timezone.now() - SAME_QUESTION_WITHIN
    recent = find_sessions(user).filter(venture=venture, created_at__gte=since)
    same = recent.filter(messages__number=1, messages__text=text)
    return next((session for session in same if bool(session.mode) == mary_alone), None)
