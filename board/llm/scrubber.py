"""Removes what a model must never show, wherever the stream happens to split it."""

import re

from preferences.base.text import clean_text

_BLOCKS = ("think", "thinking", "reasoning")
_STARTS = ("[speaker:", *(f"<{slash}{name}>" for name in _BLOCKS for slash in ("", "/")))
_PREFIXES = "|".join(re.escape(start[:size]) for start in _STARTS for size in range(1, len(start)))
_TAG = re.compile(
    rf"""(?P<unfinished> (?:{_PREFIXES} | \[speaker:[^\]\n]{{0,50}}) \Z )  # The next piece decides.
    | \[speaker: (?:[^\]\n]{{0,50}} [\]\n])?  # One that is never closed loses only its start.
    | <(?P<block>{"|".join(_BLOCKS)})> | </(?:{"|".join(_BLOCKS)})>""",
    re.IGNORECASE | re.VERBOSE,
)


class Scrubber:
    """Drops speaker tags, reasoning blocks, control characters and outer white space."""

    def __init__(self) -> None:
        self._held = self._space = self._block_end = ""
        self._begun = False

    def feed(self, piece: str) -> str:
        text = self._held + clean_text(piece)
        shown = self._held = ""
        while text:
            if self._block_end:
                text = self._skip_block(text)
            elif tag := _TAG.search(text):
                shown += text[: tag.start()]
                text = text[tag.end() :]
                self._held = tag["unfinished"] or ""
                self._block_end = f"</{tag['block']}>" if tag["block"] else ""
            else:
                break
        return self._trimmed(shown + text)

    def close(self) -> str:
        """What was held in case it began a tag, such as a last "<"."""
        return self._trimmed(self._held) if len(self._held) < 3 and not self._block_end else ""

    def _skip_block(self, text: str) -> str:
        if end := re.search(self._block_end, text, re.IGNORECASE):
            self._block_end = ""
            return text[end.end() :]
        self._held = text[-len(self._block_end) :]
        return ""

    def _trimmed(self, shown: str) -> str:
        """White space waits for the next word, since it may turn out to end the text."""
        if not shown.strip():
            self._space += shown
            return ""
        text = self._space + shown if self._begun else shown.lstrip()
        words = text.rstrip()
        self._space = text[len(words) :]
        self._begun = True
        return words


def scrubbed(text: str) -> str:
    scrubber = Scrubber()
    return scrubber.feed(text) + scrubber.close()
