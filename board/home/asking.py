"""The box on the home page, which opens a session with a question."""

from asgiref.sync import async_to_sync
from django import forms

from board.exchange import control
from board.models import Session
from board.sessions.privacy import delete_session
from board.sessions.services import open_session
from board.sessions.views import StartForm
from preferences.errors import BoardroomError
from preferences.models import Actor


class AskForm(StartForm):
    text = forms.CharField(required=False)

    def ask(self, by: Actor) -> Session:
        """With no question, the session opens empty. One that refuses its question is not kept."""
        venture = self.cleaned_data["venture"]
        mary_alone = self.cleaned_data["mary_alone"]
        session = open_session(venture_id=venture and venture.pk, mary_alone=mary_alone, by=by)
        if text := self.cleaned_data["text"]:
            try:
                async_to_sync(control.send_message)(session_id=session.pk, text=text, by=by)
            except BoardroomError:
                delete_session(session_id=session.pk, by=by)
                raise
        return session
