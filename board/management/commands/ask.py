import asyncio
from argparse import ArgumentParser
from typing import Any
from uuid import UUID

from django.core.management import CommandError

from board import access
from board.exchange import control, report
from board.exchange.claim import checked_message
from board.exchange.run import Run
from board.llm.current import close_models, model_status
from board.models import Session
from board.plans.figures import UNCHECKED
from board.plans.schemas import PlanCheckOut
from board.sessions import services as sessions
from board.sessions.schemas import ReplyOut
from preferences.accounts.access import ventures_of
from preferences.base import command
from preferences.errors import Refused
from preferences.management.names import named_user, named_venture
from preferences.models import Actor, User


class Command(command.BoardroomCommand):
    help = "Put one question to the board, and stream its answer."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("question", metavar="QUESTION")
        parser.add_argument("--session", metavar="ID", help="go on with an earlier session")
        command.add_venture_option(parser)
        command.add_user_option(parser)
        command.add_json_option(parser)

    def handle(self, *, question: str, json: bool, **options: Any) -> None:
        question = checked_message(question)
        user = named_user(options["user"])
        session = _session(user, options["session"], options["venture"])
        if not (json or session.venture or options["session"]) and ventures_of(user).exists():
            hint = "To hold a plan against a venture's cash and limits, add --venture NAME."
            self.stderr.write(hint, style_func=str)
        reply = asyncio.run(self._ask(user, session, question, streamed=not json))
        if json:
            self.write_json(reply.model_dump(mode="json"))
        else:
            self.stderr.write(f"\nTo go on, add: --session {session.pk}", style_func=str)
        if reply.error:
            raise CommandError(reply.error.message)

    async def _ask(self, user: User, session: Session, text: str, *, streamed: bool) -> ReplyOut:
        run = await control.send_message(by=Actor(user), session_id=session.pk, text=text)
        try:
            if streamed:
                await self._stream(run)
            return await report.reply_of(run)
        finally:
            # After Ctrl+C the exchange is still running, and what was said has to be stored.
            run.stop()
            await run.finished()
            await close_models()

    async def _stream(self, run: Run) -> None:
        spoke = False
        async for name, data in report.events_of(run):
            if name == "check":
                headline, *rest = PlanCheckOut(**data).lines
                self.stdout.write("\n\n" * spoke + self.style.MIGRATE_HEADING(headline))
                self.stdout.write("".join(f"  {line}\n" for line in rest) + "\n" * (not spoke))
                self.stdout.flush()
            elif name == "speaker_change":
                gap = "\n\n" if spoke else ""
                spoke = True
                self.stdout.write(
                    gap + self.style.MIGRATE_HEADING(f"{data['name']}, {data['role']}")
                )
            elif name == "text":
                self.stdout.write(data["text"], ending="")
                self.stdout.flush()
            elif name == "position":
                self.stdout.write(f"\n  [{data['disposition']}] {data['stance']}", ending="")
            elif name == "done" and (doubted := _unchecked(data["messages"])):
                self.stdout.write(f"\n\nUnchecked figures: {'; '.join(doubted)}", ending="")
        if spoke:
            self.stdout.write("")
            model = model_status()
            caveat = " It is tiny, and its advice is weak." if model.is_tiny else ""
            self.stderr.write(f"\nThe model was {model.name}.{caveat}", style_func=str, ending="")


def _unchecked(messages: list[dict[str, Any]]) -> list[str]:
    return [
        f"{figure['text']} ({message['name']})"
        for message in messages
        for figure in message["figures"]
        if figure["status"] == UNCHECKED
    ]


def _session(user: User, session_id: str | None, venture_name: str | None) -> Session:
    venture = named_venture(user, venture_name)
    if not session_id:
        return sessions.open_session(venture_id=venture.pk if venture else None, by=Actor(user))
    try:
        session = access.session_for(user, UUID(session_id))
    except ValueError:
        raise Refused(f"--session takes a session's id, not {session_id!r}.") from None
    if venture and venture != session.venture:
        raise Refused(f"That session is not about {venture}. Leave out --venture or --session.")
    return session
