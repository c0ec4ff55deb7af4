"""Turns a feed's updates into the HTML fragments that htmx swaps in."""

from html import escape

from django.template.loader import render_to_string

from board.exchange.follow import SessionState, Update, WholeMessage
from board.jobs.background import in_pool
from board.session_page.room import Card, Room, load_room
from board.streaming.events import TextAppended
from board.templatetags.speech import message

_PARTS = ("title", "turn", "views", "mode", "limits", "insights")


class FragmentRenderer:
    """One for each socket. It sends a part only when that differs from what the page has."""

    def __init__(self) -> None:
        self._room: Room | None = None
        self._painted: dict[str, int] = {}
        self._open_speaker = ""

    async def paint(self, update: Update) -> str:
        if isinstance(update, TextAppended):
            words = escape(update.text, quote=False)
            return f'<span hx-swap-oob="beforeend:#words-{update.number}">{words}</span>'
        if isinstance(update, WholeMessage):
            return self._said(update)
        return await self._standing(update)

    def _said(self, said: WholeMessage) -> str:
        self._open_speaker = said.line.speaker if said.line.speaking else ""
        html = f'<div hx-swap-oob="beforeend:#transcript">{message(said.line)}</div>'
        if (room := self._room) and not said.line.is_users:
            had_views = room.has_views
            if card := room.hear(said.line):
                html += self._card(room, card) + ("" if had_views else self._part(room, "views"))
        return html

    async def _standing(self, standing: SessionState) -> str:
        before = self._room
        if before and before.still_fits(standing.session, standing.exchange):
            before.session, before.exchange = standing.session, standing.exchange
            return self._part(before, "title") + self._part(before, "turn")
        self._room = room = await in_pool(load_room, standing.session, standing.exchange, before)
        if card := room.cards.get(self._open_speaker):
            card.speaking = True
        html = "".join(self._part(room, name) for name in _PARTS)
        if before and _seats(before) == _seats(room):
            return html
        # The cards are now all painted afresh, so what is remembered of each no longer holds.
        self._painted = {name: self._painted[name] for name in _PARTS}
        return html + self._part(room, "cards")

    def _part(self, room: Room, name: str) -> str:
        return self._if_changed(
            name, render_to_string(f"board/session_page/room.html#{name}", {"room": room})
        )

    def _card(self, room: Room, card: Card) -> str:
        html = render_to_string("board/session_page/card.html", {"room": room, "card": card})
        return self._if_changed(f"card {card.member.key}", html)

    def _if_changed(self, name: str, html: str) -> str:
        painted, self._painted[name] = self._painted.get(name), hash(html)
        if painted == self._painted[name]:
            return ""
        # Only here, since the same parts inside a whole page must not be swapped out of it.
        return html.strip().replace(" id=", ' hx-swap-oob="true" id=', 1)


def _seats(room: Room) -> list[object]:
    return [(card.member, card.seated, card.can_be_asked) for card in room.cards.values()]
