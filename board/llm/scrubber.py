"""Removes what a model must never show, wherever the stream happens to split it."""

import re

from preferences.base.text import clean_text

_BLOCKS = ("think", "thinking", "reasoning")
_STARTS = ("[speaker:", *(f"<{slash}{name}>" for name in _BLOCKS for slash in ("", "/")))
_SUSPECT = re.compile(r"[\[<]")
_LONGEST_TAG = 60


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
            elif suspect := _SUSPECT.search(text):
                shown += text[: suspect.start()]
                kept, text = self._read_suspect(text[suspect.start() :])
                shown += kept
            else:
                break
        return self._trimmed(shown + text)

    def close(self) -> str:
        """What was held in case it began a tag, such as a last "<"."""
        return self._trimmed(self._held) if len(self._held) < 3 and not self._block_end else ""

    def _read_suspect(self, text: str) -> tuple[str, str]:
        """Split text that starts with a bracket into what to show and what is left to read."""
        head = text[:12].lower()
        start = next((start for start in _STARTS if head.startswith(start)), None)
        if start == "[speaker:":
            if end := re.search(r"[\]\n]", text[:_LONGEST_TAG]):
                return "", text[end.end() :]
            if len(text) >= _LONGEST_TAG:
                return "", text[len(start) :]
        elif start:
            self._block_end = "" if "/" in start else f"</{start[1:]}"
            return "", text[len(start) :]
        elif not any(start.startswith(head) for start in _STARTS):
            return text[0], text[1:]
        self._held = text
        return "", ""

    def _skip_block(self, text: str) -> str:
        if end := re.search(self._block_end, text, re.IGNORECASE):
            self._block_end = ""
            return text[end.end() :]
        self._held = text[-len(self._block_end) :]
        return ""

    def _trimmed(self, shown: str) -> str:
        """White space waits for the next word, since it may turn out to end the text."""
        text = self._space + shown if self._begun else shown.lstrip()
        words = text.rstrip()
        self._space = text[len(words) :]
        self._begun = self._begun or bool(words)
        return words


def scrubbed(text: str) -> str:
    scrubber = Scrubber()
    return scrubber.feed(text) + scrubber.close()
