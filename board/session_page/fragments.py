"""Turns a feed's updates into the HTML fragments that htmx swaps in."""

import asyncio
from html import escape
from uuid import UUID

from django.db.models import Q, QuerySet
from django.template.loader import render_to_string

from board.exchange.follow import SessionState, Update, WholeMessage
from board.jobs.background import in_pool
from board.models import PlanCheck, Session
from board.plans.situation import situation_of
from board.prompts.briefing import stored_facts
from board.session_page.check_card import CheckCard
from board.session_page.page_state import Card, PageState, load_page_state
from board.sessions import transcript
from board.streaming.events import TextAppended
from board.templatetags.speech import message
from preferences.base.queries import RepeatedQuery

_PARTS = ("title", "turn", "views", "mode", "private", "limits", "insights")
# A check is slow to draw, and would hold up the request to the model that is just going out.
_ASKING_SECONDS = 0.002


class FragmentRenderer:
    """One for each socket. It sends a part only when that differs from what the page has."""

    def __init__(self) -> None:
        self._page: PageState | None = None
        self._sent: dict[str, int] = {}
        self._open_speaker = ""
        self._session: Session | None = None
        self._first_sent: int | None = None
        self._facts: list[list[str]] = []

    async def render(self, update: Update) -> str:
        if isinstance(update, TextAppended):
            words = escape(update.text, quote=False)
            return f'<span hx-swap-oob="beforeend:#words-{update.number}">{words}</span>'
        if isinstance(update, WholeMessage):
            return self._message(update)
        return await self._state(update) + await self._plans(update.session)

    async def _plans(self, session: Session) -> str:
        before = self._session
        self._session = session
        html = ""
        if session.checks_revision != (before.checks_revision if before else 0):
            await asyncio.sleep(_ASKING_SECONDS)
            html += await in_pool(_checks, session, before, self._first_sent)
        if before is None or session.last_brief not in (before.last_brief, self._facts):
            situation = await in_pool(situation_of, session)
            self._facts = stored_facts(situation.facts)
            facts = render_to_string("board/plans/facts.html", {"overview": situation})
            html += self._if_changed("facts", facts)
        return html

    def _message(self, whole: WholeMessage) -> str:
        self._first_sent = self._first_sent or whole.line.number
        self._open_speaker = whole.line.speaker if whole.line.speaking else ""
        html = f'<div hx-swap-oob="beforeend:#transcript">{message(whole.line)}</div>'
        if (page := self._page) and not whole.line.is_users:
            had_views = page.has_views
            if card := page.apply(whole.line):
                html += self._card(page, card) + ("" if had_views else self._part(page, "views"))
        return html

    async def _state(self, state: SessionState) -> str:
        before = self._page
        if before and before.still_fits(state.session, state.exchange):
            before.session = state.session
            before.exchange = state.exchange
            return self._part(before, "title") + self._part(before, "turn")
        shown = before.session.transcript_revision if before else 0
        revised = state.session.transcript_revision != shown
        # A retry takes back positions, so those that the page knows must be read again.
        known = None if revised else before
        self._page = page = await in_pool(load_page_state, state.session, state.exchange, known)
        if card := page.cards.get(self._open_speaker):
            card.speaking = True
        html = "".join(self._part(page, name) for name in _PARTS)
        if revised:
            html += await in_pool(_revisions, state.session)
        if known and _seats(known) == _seats(page):
            return html
        # The cards are now all sent afresh, so what is remembered of each no longer holds.
        self._sent = {name: self._sent[name] for name in _PARTS}
        return html + self._part(page, "cards")

    def _part(self, page: PageState, name: str) -> str:
        return self._if_changed(
            name, render_to_string(f"board/session_page/parts.html#{name}", {"page": page})
        )

    def _card(self, page: PageState, card: Card) -> str:
        html = render_to_string("board/session_page/card.html", {"page": page, "card": card})
        return self._if_changed(f"card {card.member.key}", html)

    def _if_changed(self, name: str, html: str) -> str:
        if self._sent.get(name) == hash(html):
            return ""
        self._sent[name] = hash(html)
        # Only here, since the same parts inside a whole page must not be swapped out of it.
        return html.strip().replace(" id=", ' hx-swap-oob="true" id=', 1)


def _checks(session: Session, before: Session | None, first_sent: int | None) -> str:
    """A socket that has just opened does not know which checks the page has.

    It sends those among the messages that the page lacked, and the last few to have changed.
    """
    wanted = Q(revision__gt=before.checks_revision if before else session.checks_revision - 3)
    if before is None and first_sent:
        wanted |= Q(after__gte=first_sent)
    checks = _checks_of.objects(session.pk, wanted)
    for check in checks:
        check.session = session
    cards = (render_to_string("board/plans/check.html", {"card": CheckCard(one)}) for one in checks)
    return "".join(f'<div hx-swap-oob="event">{html}</div>' for html in cards)


@RepeatedQuery
def _checks_of(session_id: UUID, wanted: Q) -> QuerySet[PlanCheck]:
    return PlanCheck.objects.filter(wanted, session=session_id)


def _revisions(session: Session) -> str:
    """Replaced speeches and events. The page takes those that fall among what it shows."""
    replaced = (message(line) for line in transcript.replaced_lines(session))
    events = (
        render_to_string("board/session_page/event.html", {"event": event})
        for event in transcript.events(session)
    )
    return "".join(
        [
            *(f'<div hx-swap-oob="replaced">{html}</div>' for html in replaced),
            *(f'<div hx-swap-oob="event">{html}</div>' for html in events),
        ]
    )


def _seats(page: PageState) -> list[object]:
    return [(card.member, card.seated, card.can_be_asked) for card in page.cards.values()]
