"""The letters of one page of a PDF, where only their places tell what they mean."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from ctypes import c_double
from functools import cached_property
from math import hypot
from typing import Any, NamedTuple

from pypdfium2 import raw

from board.documents.reading.parts import LeftOut
from board.documents.reading.pdf_tables import Span, bars_for
from preferences.sheets.office import raised

_LINE_END_HYPHENS = {"\x02": "-\n", "\ufffe": "-\n"}
_LINE_BREAK = re.compile(r"(?<=\S) ?\r\n ?(?=\S)")
_ON_ITS_SIDE = 1e6
# PDFium may put a space or a line break before a raised mark.
_NEAR_A_NUMBER = re.compile(r"\d+(?:\s{0,2}[^\W\d])?")


class Box(NamedTuple):
    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def around(cls, corners: Sequence[Any]) -> "Box":
        across = [float(x) for x in corners[::2]]
        up = [float(y) for y in corners[1::2]]
        return cls(min(across), min(up), max(across), max(up))


class Letter(NamedTuple):
    baseline: float
    left: float
    right: float
    size: float
    at: int


class PageText:
    def __init__(self, page: Any) -> None:
        self._page = page
        self._source = page.get_textpage()
        codes = (
            raw.FPDFText_GetUnicode(self._source, at) for at in range(self._source.count_chars())
        )
        self._plain = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        self._shown = [_LINE_END_HYPHENS.get(letter, letter) for letter in self._plain]
        self._before: dict[int, str] = {}
        self._after: dict[int, str] = {}
        self._loose: list[str] = []
        self._struck: set[int] = set()
        self.pictures = 0
        for drawn in page.get_objects():
            self.pictures += drawn.type == raw.FPDF_PAGEOBJ_IMAGE
            if drawn.type == raw.FPDF_PAGEOBJ_PATH and drawn.level == 0:
                self._strike_by_line(Box(*drawn.get_bounds()))

    def text(self, left_out: LeftOut) -> str:
        self._rejoin_lines()
        self._raise_marks()
        # A cell that holds a form field has no letters, but is not empty.
        if not (self._before or self._after):
            self._before.update(bars_for(self._lines()))
        for at in self._struck:
            self._shown[at] = ""
        left_out.add(
            "struck-out phrase", sum(not {at - 1, at - 2} & self._struck for at in self._struck)
        )
        left_out.add("unreadable letter", self._plain.count("\ufffd"))
        text = "".join(
            self._before.get(at, "") + letter + self._after.get(at, "")
            for at, letter in enumerate(self._shown)
        )
        # PDFium gives a letter past the basic plane as two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return re.sub(" +", " ", "\n".join([text, *self._loose])).strip()

    def close(self) -> None:
        self._page.close()

    def insert(self, value: str, box: Box, label: str = "") -> None:
        """Put what was typed into `box` beside the words on its line, or else under its label."""
        line = self._between(box.bottom - 2, box.top - 2)
        before = max((it for it in line if it.left < box.left), key=_left, default=None)
        after = min((it for it in line if it.left >= box.left), key=_left, default=None)
        if after and (not before or (value in "☐☒" and after.left - box.right < 20)):
            self._before[after.at] = f"{self._before.get(after.at, '')}{value} "
        elif before:
            self._after[before.at] = f"{self._after.get(before.at, '')} {value} "
        else:
            self._loose.append(label + value)

    def strike(self, box: Box) -> None:
        line = self._between(box.bottom - 1, (box.bottom + box.top) / 2)
        self._struck.update(
            it.at for it in line if box.left <= (it.left + it.right) / 2 <= box.right
        )

    def _strike_by_line(self, line: Box) -> None:
        """A thin line through the middle of some letters, which ends where they do."""
        if line.top - line.bottom > 2.5 or line.right - line.left < 4:
            return
        height = (line.top + line.bottom) / 2
        crossed = [
            letter
            for letter in self._between(height - 12, height - 1)
            if 0.18 < (height - letter.baseline) / letter.size < 0.5
            and line.left <= (letter.left + letter.right) / 2 <= line.right
        ]
        if crossed:
            span = max(it.right for it in crossed) - min(it.left for it in crossed)
            inked = sum(it.right - it.left for it in crossed)
            if line.right - line.left < span + crossed[0].size and inked > span / 2:
                self._struck.update(letter.at for letter in crossed)

    def _raise_marks(self) -> None:
        """Only a mark in or beside a number is looked for, since it alone changes an amount."""
        done = 0
        for found in _NEAR_A_NUMBER.finditer(self._plain):
            for at in range(max(found.start(), done), found.end()):
                if at >= done and not self._plain[at].isspace():
                    done = self._raise_from(at)

    def _raise_from(self, start: int) -> int:
        """Raise the mark that starts here, if one does, and return where to look next."""
        mark = self._letter(start)
        gap = len(lead := self._plain[max(start - 3, 0) : start]) - len(lead.rstrip())
        end = start + 1
        while end < min(start + 6, len(self._plain)) and not self._plain[end].isspace():
            if abs(self._letter(end).baseline - mark.baseline) > 0.5:
                break
            end += 1
        # A footnote's own mark has nothing before it, and stands before a word or a number.
        after = end + 2 * self._plain.startswith("\r\n", end)
        neighbours = (at for at in (start - gap - 1, after) if 0 <= at < len(self._plain))
        for base in map(self._letter, neighbours):
            near = (
                max(mark.left - base.right, base.left - self._letter(end - 1).right) < base.size / 2
            )
            lift = (mark.baseline - base.baseline) / base.size
            least = 0.15 if mark.size < base.size * 0.9 else 0.25
            if near and least < lift < 0.75 and mark.size <= base.size:
                self._shown[start:end] = [raised(self._plain[start:end])] + [""] * (end - start - 1)
                if base.at < start:
                    self._shown[start - gap : start] = [""] * gap
                return end
        return end if self._plain[start:end].isdigit() else start + 1

    def _rejoin_lines(self) -> None:
        """PDFium breaks a line where its baseline shifts, as at a raised or lowered mark."""
        for found in _LINE_BREAK.finditer(self._plain):
            last = self._letter(found.start() - 1)
            first = self._letter(found.end())
            size = min(last.size, first.size)
            gap = first.left - last.right
            if (
                size < _ON_ITS_SIDE
                and abs(first.baseline - last.baseline) < size
                and -1 < gap < size
            ):
                apart = gap > size / 5 or self._plain[first.at].isdigit()
                self._shown[found.start() : found.end()] = [" " * apart] + [""] * (
                    len(found[0]) - 1
                )

    def _lines(self) -> Iterator[list[Span]]:
        words: list[Span] = []
        first = raw.FS_RECTF()
        last = raw.FS_RECTF()
        end = 0
        for word in re.finditer(r"\S+", self._plain):
            if "\n" in self._shown[end : word.start()]:
                yield words
                words = []
            end = word.end()
            raw.FPDFText_GetLooseCharBox(self._source, word.start(), first)
            raw.FPDFText_GetLooseCharBox(self._source, end - 1, last)
            words.append(Span(word.start(), first.left, last.right, first.top - first.bottom))
        yield words

    def _letter(self, at: int) -> Letter:
        x = c_double()
        y = c_double()
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetCharOrigin(self._source, at, x, y)
        raw.FPDFText_GetMatrix(self._source, at, matrix)
        size = raw.FPDFText_GetFontSize(self._source, at) * hypot(matrix.c, matrix.d)
        # Text on its side has no baseline to be raised from, which a vast size says.
        upright = abs(matrix.b) < 0.01 and size > 0
        right = self._source.get_charbox(at, loose=True)[2]
        return Letter(y.value, x.value, right, size if upright else _ON_ITS_SIDE, at)

    @cached_property
    def _by_height(self) -> list[Letter]:
        return sorted(self._letter(at) for at, it in enumerate(self._plain) if not it.isspace())

    def _between(self, bottom: float, top: float) -> list[Letter]:
        letters = self._by_height
        return letters[bisect_left(letters, (bottom,)) : bisect_right(letters, (top,))]


def _left(letter: Letter) -> float:
    return letter.left
