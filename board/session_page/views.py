"""The session page, and what is done on it. Results reach the page through its socket."""

from collections.abc import Sequence
from uuid import UUID

from asgiref.sync import async_to_sync
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST, require_safe

from board.access import own_session
from board.exchange import control
from board.exchange.claim import LONGEST_MESSAGE
from board.jobs.usage import usage_of
from board.llm.current import model_status
from board.models import PlanCheck, Session
from board.plans.situation import situation_of
from board.sample.company import is_newcomer
from board.session_page.check_card import CheckCard
from board.session_page.page_state import load_page_state
from board.sessions import recovery, transcript
from board.sessions import services as sessions
from board.streaming.events import TranscriptLine
from board.templatetags.speech import message
from preferences.accounts.access import actor_of
from preferences.base.text import clean_line

EXAMPLES = (
    "I run a bakery with $40k in the bank. Should I open a second shop for $9,000 a month?",
    "A client offers us half our revenue if we work only for them for a year. Do we sign?",
    "Should I raise a seed round now, or keep growing slowly on my own money?",
)


def _done() -> HttpResponse:
    return HttpResponse(status=204)


def _entries(session: Session, lines: Sequence[TranscriptLine], *, to_end: bool) -> list[object]:
    entries = transcript.with_events(session, lines, to_end=to_end)
    return [CheckCard(entry) if isinstance(entry, PlanCheck) else entry for entry in entries]


@require_safe
@never_cache
def page(request: HttpRequest, session_id: UUID) -> HttpResponse:
    """`?from=N` opens far enough back to show message N, which a note or an insight links to."""
    session = own_session(request, session_id)
    state = load_page_state(session, recovery.last_exchange(session_id))
    lines = transcript.page_before(session)
    wanted = request.GET.get("from", "")[:12]
    if lines and wanted.isdecimal() and int(wanted) < lines[0].number:
        lines = transcript.page_before(session, size=lines[-1].number - int(wanted) + 1)
    context = {
        "page": state,
        "lines": lines,
        "entries": _entries(session, lines, to_end=True),
        "overview": situation_of(session),
        "usage": usage_of(session),
        "examples": EXAMPLES,
        "longest": LONGEST_MESSAGE,
        "model": model_status(),
        "is_newcomer": is_newcomer(session.owner),
    }
    return render(request, "board/session_page/session.html", context)


@require_GET
def earlier(request: HttpRequest, session_id: UUID, before: int) -> HttpResponse:
    session = own_session(request, session_id)
    lines = transcript.page_before(session, before)
    entries = _entries(session, lines, to_end=False)
    context = {"lines": lines, "entries": entries, "session": session}
    return render(request, "board/session_page/session.html#page", context)


# These three are sync like the middleware, since an async view's sign-in check queries again.
@require_POST
def send(request: HttpRequest, session_id: UUID) -> HttpResponse:
    text = request.POST.get("text", "")
    async_to_sync(control.send_message)(by=actor_of(request), session_id=session_id, text=text)
    return _done()


@require_POST
def retry(request: HttpRequest, session_id: UUID) -> HttpResponse:
    async_to_sync(control.retry)(by=actor_of(request), session_id=session_id)
    return _done()


@require_POST
def stop(request: HttpRequest, session_id: UUID) -> HttpResponse:
    async_to_sync(control.stop)(by=actor_of(request), session_id=session_id)
    return _done()


@require_POST
def taylor(request: HttpRequest, session_id: UUID) -> HttpResponse:
    accept = request.POST.get("accept") == "yes"
    sessions.seat_taylor(session_id=session_id, accept=accept, by=actor_of(request))
    return _done()


@require_POST
def mode(request: HttpRequest, session_id: UUID) -> HttpResponse:
    sessions.set_mode(
        session_id=session_id, mode=request.POST.get("mode", ""), by=actor_of(request)
    )
    return _done()


@require_POST
def pin(request: HttpRequest, session_id: UUID, number: int) -> HttpResponse:
    pinned = request.POST.get("pinned") == "yes"
    speech = sessions.pin_speech(
        session_id=session_id, number=number, pinned=pinned, by=actor_of(request)
    )
    return HttpResponse(message(TranscriptLine.of(speech)))


@require_GET
def positions(request: HttpRequest, session_id: UUID, speaker: str) -> HttpResponse:
    session = own_session(request, session_id)
    history = transcript.positions_of(session, clean_line(speaker), most=None)
    return render(
        request, "board/session_page/positions.html", {"session": session, "positions": history}
    )


@require_GET
def usage(request: HttpRequest, session_id: UUID) -> HttpResponse:
    context = {"usage": usage_of(own_session(request, session_id))}
    return render(request, "board/session_page/usage.html", context)
