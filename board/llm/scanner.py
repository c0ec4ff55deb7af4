"""Reads the text fields of one JSON object as it arrives, forgiving what models get wrong.

A strict parser gives up at a raw newline, a bad escape or a stray quotation mark, and a partial
one starts again with each piece. This one only ever looks back over a few held characters.
"""

import re
from collections.abc import Callable

_ESCAPES = dict(zip("\"\\/bfnrt'", "\"\\/\b\f\n\r\t'", strict=True))
_PLAIN = re.compile(r'[^"\\]+')
_KEY = re.compile(r'"([^"]{0,80})"\s*:')
_KEY_SO_FAR = re.compile(r'"[^"]{0,80}(?:"\s*)?\Z')
_SURROGATE_PAIR = re.compile(r"(?i)\\u(d[89ab][0-9a-f]{2})\\u(d[c-f][0-9a-f]{2})")
_CODE_POINT = re.compile(r"(?i)\\u([0-9a-f]{4})")
_ESCAPE_SO_FAR = re.compile(r"(?i)(?:\\ud[89ab][0-9a-f]{2})?(?:\\(?:u[0-9a-f]{0,3})?)?\Z")
# A quotation mark ends a value only if the object ends or another key follows.
_VALUE_END = re.compile(r'"(?=[\s,]*(?:\}|"\w[^"\n]{0,79}"\s*:))')
_VALUE_END_SO_FAR = re.compile(r'"[\s,]*(?:"(?:\w[^"\n]{0,79}(?:"\s*)?)?)?\Z')
_GAP = re.compile(r"[\s,]+")
_LONGEST_HELD = 100


class FieldScanner:
    """Calls `on_text(key, piece)` as a text value grows, and `on_end(key)` when it is whole."""

    def __init__(self, on_text: Callable[[str, str], None], on_end: Callable[[str], None]) -> None:
        self._on_text = on_text
        self._on_end = on_end
        self._held = self._key = ""
        self._depth = 0
        self._step = self._between_fields
        self._in_nested_text = self._last = False

    def feed(self, piece: str) -> None:
        if len(self._held) > _LONGEST_HELD and _GAP.fullmatch(piece):
            self._held += piece  # More of a long gap decides nothing, so it is not read again.
            return
        text = self._held + piece
        at = 0
        while at < len(text) and (reached := self._step(text, at)) is not None:
            at = reached
        self._held = text[at:]

    def close(self) -> None:
        self._last = True
        self.feed("")

    # Each step returns how far it read, or None when it must see more to decide.

    def _between_fields(self, text: str, at: int) -> int | None:
        if key := _KEY.match(text, at):
            self._key = key[1]
            self._step = self._before_value
            return key.end()
        return None if _KEY_SO_FAR.match(text, at) else at + 1

    def _before_value(self, text: str, at: int) -> int:
        if text[at] == '"':
            self._step = self._text
        elif text[at] in "[{":
            self._depth = 1
            self._step = self._nested
        elif not text[at].isspace():
            self._step = self._between_fields
        return at + 1

    def _nested(self, text: str, at: int) -> int | None:
        if text[at] == "\\":
            return at + 2 if at + 1 < len(text) else None
        if text[at] == '"':
            self._in_nested_text = not self._in_nested_text
        elif not self._in_nested_text:
            self._depth += (text[at] in "[{") - (text[at] in "]}")
            if not self._depth:
                self._step = self._between_fields
        return at + 1

    def _text(self, text: str, at: int) -> int | None:
        if plain := _PLAIN.match(text, at):
            self._on_text(self._key, plain[0])
            return plain.end()
        if text[at] == "\\":
            return self._escape(text, at)
        undecided = _VALUE_END_SO_FAR.match(text, at)
        if _VALUE_END.match(text, at) or (undecided and self._last):
            self._step = self._between_fields
            self._on_end(self._key)
        elif undecided:
            return None
        else:
            self._on_text(self._key, '"')
        return at + 1

    def _escape(self, text: str, at: int) -> int | None:
        if _ESCAPE_SO_FAR.match(text, at):
            return None
        if code := _SURROGATE_PAIR.match(text, at) or _CODE_POINT.match(text, at):
            units = bytes.fromhex("".join(code.groups()))
            self._on_text(self._key, units.decode("utf-16-be", errors="replace"))
            return code.end()
        self._on_text(self._key, _ESCAPES.get(text[at + 1], text[at : at + 2]))
        return at + 2
