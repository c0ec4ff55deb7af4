"""Minutes on A4, in an embedded font that covers Latin, Greek and Cyrillic."""

import threading
import unicodedata
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from typing import Any
from xml.sax.saxutils import escape

from django.conf import settings
from reportlab import platypus
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from board.proposals.minutes import blocks

_REGULAR, _BOLD, _ITALIC = (f"SourceSerif4-{face}" for face in ("Regular", "Semibold", "It"))
_INK = "#2a2420"
_MUTED = "#6a5f55"
_LINE = "#ddd3c3"
_ACCENT = "#a5522f"
_PAPER = "#faf7f2"
_COLOURS = {
    "green": "#3c7341",
    "yellow": "#8a6410",
    "red": "#b0352b",
    "grey": "#736b63",
    "terracotta": "#c4785c",
    "gold": "#d4a84b",
    "moss": "#4a6741",
    "slate": "#6b7b8c",
    "umber": "#4a3d2e",
    "teal": "#2f6f6a",
    "plum": "#7d4a6b",
    "indigo": "#4f5490",
    "ocean": "#2f6591",
    "rose": "#c9a9a6",
}
_MARGIN = 62
_WIDTH = A4[0] - 2 * _MARGIN
_MISSING = "■"
_NOTICE = (
    f"This PDF is not the whole text. {_MISSING} stands for a character that its font lacks: it "
    "has only Latin, Greek and Cyrillic. The minutes page and the Markdown have every character."
)
# reportlab's fonts are shared by the whole process, and keep state while a file is written.
_lock = threading.Lock()


def _style(size: float, font: str = _REGULAR, colour: str = _INK, **rest: Any) -> ParagraphStyle:
    rest.setdefault("leading", size * 1.38)
    return ParagraphStyle("", fontName=font, fontSize=size, textColor=HexColor(colour), **rest)


_EYEBROW = _style(8.5, _BOLD, _ACCENT, spaceAfter=6)
_TITLE = _style(23, _BOLD, leading=27, spaceAfter=6)
_DATELINE = _style(10.5, _ITALIC, _MUTED, spaceAfter=16)
_MAJOR = _style(15, _BOLD, spaceBefore=18, spaceAfter=6)
_MINOR = _style(11.5, _BOLD, spaceBefore=14, spaceAfter=4)
_BODY = _style(10, spaceAfter=5)
_QUIET = _style(8.5, colour=_MUTED, spaceAfter=5)
_WARNING = _style(10, _BOLD, _COLOURS["red"], spaceAfter=16)
_CELL = _style(9.5)
_HEAD = _style(8, _BOLD, _MUTED)


def as_pdf(minutes: blocks.Minutes) -> bytes:
    with _lock:
        return _Writer(minutes).write()


def can_print(text: str) -> bool:
    with _lock:
        return _printable(text) == unicodedata.normalize("NFC", text)


def _printable(text: str) -> str:
    drawable = _drawable()
    whole = unicodedata.normalize("NFC", text)
    return "".join(c if ord(c) in drawable or c.isspace() else _MISSING for c in whole)


@cache
def _drawable() -> frozenset[int]:
    """Registers the fonts, and gives the characters that they have."""
    folder = settings.ASSETS_DIR / "static" / "fonts" / "print"
    fonts = [TTFont(name, str(folder / f"{name}.ttf")) for name in (_REGULAR, _BOLD, _ITALIC)]
    for font in fonts:
        pdfmetrics.registerFont(font)
    pdfmetrics.registerFontFamily(_REGULAR, _REGULAR, _BOLD, _ITALIC, _BOLD)
    face: Any = fonts[0].face
    return frozenset(face.charToGlyph)


class _Writer:
    def __init__(self, minutes: blocks.Minutes) -> None:
        self._minutes = minutes
        self._lacked = False

    def write(self) -> bytes:
        minutes = self._minutes
        file = BytesIO()
        story: list[platypus.Flowable] = [
            platypus.Paragraph(f"{self._safe(minutes.venture)} · Minutes of a decision", _EYEBROW),
            platypus.Paragraph(self._safe(minutes.title), _TITLE),
            platypus.Paragraph(self._safe(minutes.dateline), _DATELINE),
        ]
        for block in minutes.blocks:
            story += self._block(block)
        if self._lacked:
            story.insert(0, platypus.Paragraph(_NOTICE, _WARNING))
        frame = platypus.Frame(_MARGIN, _MARGIN, _WIDTH, A4[1] - 2 * _MARGIN, 0, 0, 0, 0)
        platypus.BaseDocTemplate(
            file,
            pagesize=A4,
            pageTemplates=[platypus.PageTemplate(frames=[frame], onPage=self._footer)],
            title=minutes.title,
            author=minutes.venture,
            subject="Minutes of a decision",
            creator="Boardroom",
            initialFontName=_REGULAR,
        ).build(story)
        return file.getvalue()

    def _footer(self, canvas: Canvas, document: Any) -> None:
        venture = _printable(self._minutes.venture)
        venture = venture if len(venture) <= 45 else f"{venture[:44]}…"
        canvas.setFont(_REGULAR, 8)
        canvas.setFillColor(HexColor(_MUTED))
        canvas.drawString(_MARGIN, 36, f"{venture} · Ledger entry {self._minutes.entry_number}")
        canvas.drawRightString(_MARGIN + _WIDTH, 36, f"Page {document.page}")

    def _safe(self, text: str) -> str:
        """A paragraph reads markup, and its image tag would open files and addresses."""
        shown = _printable(text)
        self._lacked |= shown != unicodedata.normalize("NFC", text)
        return "<br/>".join(escape(shown).splitlines())

    def _block(self, block: blocks.Block) -> Iterator[platypus.Flowable]:
        match block:
            case blocks.Heading():
                yield platypus.CondPageBreak(110 if block.minor else 150)
                words = self._safe(block.text) + _tag(block.tag)
                yield platypus.Paragraph(words, _MINOR if block.minor else _MAJOR)
            case blocks.TextBlock():
                yield self._text(block)
            case blocks.TableBlock():
                yield self._table(block)
            case blocks.StatementBlock():
                yield self._statement(block)

    def _text(self, text: blocks.TextBlock) -> platypus.Paragraph:
        lead = f"<b>{text.lead}:</b> " if text.lead else ""
        return platypus.Paragraph(lead + self._safe(text.text), _QUIET if text.quiet else _BODY)

    def _cell(self, cell: blocks.TableCell, *, label: bool) -> platypus.Paragraph:
        words = self._safe(cell.text)
        if cell.tone:
            words = f'<font color="{_COLOURS[cell.tone]}"><b>{words}</b></font>'
        elif label:
            words = f'<font color="{_MUTED}">{words}</font>'
        note = cell.note and f'<font size="8.5" color="{_MUTED}">{self._safe(cell.note)}</font>'
        return platypus.Paragraph("<br/>".join(filter(None, (words, note))), _CELL)

    def _table(self, table: blocks.TableBlock) -> platypus.Table:
        rows = [
            [self._cell(cell, label=not (table.head or index)) for index, cell in enumerate(row)]
            for row in table.rows
        ]
        if table.head:
            rows.insert(0, [platypus.Paragraph(self._safe(name), _HEAD) for name in table.head])
        looks: list[Any] = [
            ("FONTNAME", (0, 0), (-1, -1), _REGULAR),
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("LEFTPADDING", (0, 0), (-1, -1), 0),
            ("TOPPADDING", (0, 0), (-1, -1), 2.5),
            ("BOTTOMPADDING", (0, 0), (-1, -1), 3.5),
            ("LINEBELOW", (0, 0), (-1, -1), 0.4, HexColor(_LINE)),
        ]
        widths = [share * _WIDTH for share in table.widths]
        return platypus.Table(
            rows,
            widths,
            style=looks,
            repeatRows=int(bool(table.head)),
            splitInRow=1,
            spaceBefore=2,
            spaceAfter=9,
        )

    def _statement(self, statement: blocks.StatementBlock) -> platypus.Table:
        title = self._safe(statement.title)
        if statement.large:
            head = [
                platypus.Paragraph(statement.tag, _style(8.5, _BOLD, _MUTED, spaceAfter=2)),
                platypus.Paragraph(title, _style(15, _BOLD, spaceAfter=5)),
            ]
        else:
            head = [
                platypus.Paragraph(title + _tag(statement.tag), _style(10.5, _BOLD, spaceAfter=2))
            ]
        padding = 11 if statement.large else 1
        looks: list[Any] = [
            ("FONTNAME", (0, 0), (-1, -1), _REGULAR),
            ("LINEBEFORE", (0, 0), (-1, -1), 2.5, HexColor(_COLOURS[statement.colour]), 0),
            ("BACKGROUND", (0, 0), (-1, -1), HexColor(_PAPER) if statement.large else None),
            ("LEFTPADDING", (0, 0), (-1, -1), 14 if statement.large else 10),
            ("RIGHTPADDING", (0, 0), (-1, -1), padding),
            ("TOPPADDING", (0, 0), (-1, -1), padding),
            ("BOTTOMPADDING", (0, 0), (-1, -1), padding + 2),
        ]
        lines = [*head, *map(self._text, statement.lines)]
        return platypus.Table(
            [[lines]],
            [_WIDTH],
            style=looks,
            splitInRow=int(statement.large),
            spaceBefore=4,
            spaceAfter=10,
        )


def _tag(tag: str) -> str:
    return tag and f'&nbsp; <font size="8" color="{_ACCENT}">{tag.upper()}</font>'
