"""A paper on A4, in an embedded font that covers Latin, Greek and Cyrillic."""

import threading
import unicodedata
from collections.abc import Iterator
from functools import cache
from io import BytesIO
from itertools import zip_longest
from typing import Any
from xml.sax.saxutils import escape

from django.conf import settings
from reportlab import platypus
from reportlab.lib.colors import HexColor
from reportlab.lib.enums import TA_RIGHT
from reportlab.lib.pagesizes import A4
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from board.printing import blocks
from board.printing.palette import ACCENT, BOLD, COLOURS, INK, ITALIC, LINE, MUTED, PAPER, REGULAR
from board.printing.pdf_chart import ChartFlowable, colour_of
from preferences.charts.drawing import CashChart, SeriesKind

_MARGIN = 62
_WIDTH = A4[0] - 2 * _MARGIN
_ROWS_KEPT_TOGETHER = 4
_MISSING = "■"
_NOTICE = (
    f"This PDF is not the whole text. {_MISSING} stands for a character that its font lacks: it "
    "has only Latin, Greek and Cyrillic. Its page in Boardroom, and the Markdown, have every "
    "character."
)
# reportlab's fonts are shared by the whole process, and keep state while a file is written.
_lock = threading.Lock()


def _style(size: float, font: str = REGULAR, colour: str = INK, **rest: Any) -> ParagraphStyle:
    rest = {"leading": size * 1.38, "allowWidows": 0, **rest}
    return ParagraphStyle("", fontName=font, fontSize=size, textColor=HexColor(colour), **rest)


_EYEBROW = _style(8.5, BOLD, ACCENT, spaceAfter=6)
_TITLE = _style(23, BOLD, leading=27, spaceAfter=6)
_DATELINE = _style(10.5, ITALIC, MUTED, spaceAfter=16)
_MAJOR = _style(15, BOLD, spaceBefore=18, spaceAfter=6)
_MINOR = _style(11.5, BOLD, spaceBefore=14, spaceAfter=4)
_BODY = _style(10, spaceAfter=5)
_QUIET = _style(8.5, colour=MUTED, spaceAfter=5)
_WARNING = _style(10, BOLD, COLOURS["red"], spaceAfter=16)
_CELL = _style(9.5)
_HEAD = _style(8, BOLD, MUTED)
_AMOUNT = _style(9.5, alignment=TA_RIGHT)
_AMOUNT_HEAD = _style(8, BOLD, MUTED, alignment=TA_RIGHT)
_KEY = _style(8.5, colour=MUTED)


def as_pdf(paper: blocks.Paper) -> bytes:
    with _lock:
        return _Writer(paper).write()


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
    fonts = [TTFont(name, str(folder / f"{name}.ttf")) for name in (REGULAR, BOLD, ITALIC)]
    for font in fonts:
        pdfmetrics.registerFont(font)
    pdfmetrics.registerFontFamily(REGULAR, REGULAR, BOLD, ITALIC, BOLD)
    face: Any = fonts[0].face
    return frozenset(face.charToGlyph)


class _Writer:
    def __init__(self, paper: blocks.Paper) -> None:
        self._paper = paper
        self._lacked = False

    def write(self) -> bytes:
        paper = self._paper
        file = BytesIO()
        story: list[platypus.Flowable] = [
            platypus.Paragraph(self._safe(paper.eyebrow), _EYEBROW),
            platypus.Paragraph(self._safe(paper.title), _TITLE),
            platypus.Paragraph(self._safe(paper.dateline), _DATELINE),
        ]
        for block, following in zip_longest(paper.blocks, paper.blocks[1:]):
            if isinstance(block, blocks.Heading):
                story.append(platypus.CondPageBreak(_room_for(block, following)))
            story += self._block(block)
        if self._lacked:
            story.insert(0, platypus.Paragraph(_NOTICE, _WARNING))
        frame = platypus.Frame(_MARGIN, _MARGIN, _WIDTH, A4[1] - 2 * _MARGIN, 0, 0, 0, 0)
        platypus.BaseDocTemplate(
            file,
            pagesize=A4,
            pageTemplates=[platypus.PageTemplate(frames=[frame], onPage=self._footer)],
            title=paper.title,
            author=paper.venture,
            subject=paper.eyebrow,
            creator="Boardroom",
            initialFontName=REGULAR,
        ).build(story)
        return file.getvalue()

    def _footer(self, canvas: Canvas, document: Any) -> None:
        venture = _printable(self._paper.venture)
        venture = venture if len(venture) <= 45 else f"{venture[:44]}…"
        canvas.setFont(REGULAR, 8)
        canvas.setFillColor(HexColor(MUTED))
        number = self._paper.entry_number
        canvas.drawString(_MARGIN, 36, f"{venture} · Ledger entry {number}" if number else venture)
        canvas.drawRightString(_MARGIN + _WIDTH, 36, f"Page {document.page}")

    def _safe(self, text: str) -> str:
        """A paragraph reads markup, and its image tag would open files and addresses."""
        shown = _printable(text)
        self._lacked |= shown != unicodedata.normalize("NFC", text)
        return "<br/>".join(escape(shown).splitlines())

    def _block(self, block: blocks.Block) -> Iterator[platypus.Flowable]:
        match block:
            case blocks.Heading():
                words = self._safe(block.text) + _tag(block.tag)
                yield platypus.Paragraph(words, _MINOR if block.minor else _MAJOR)
            case blocks.TextBlock():
                yield self._text(block)
            case blocks.TableBlock(of_amounts=True) if len(block.rows) <= _ROWS_KEPT_TOGETHER:
                yield platypus.KeepTogether([self._table(block)])
            case blocks.TableBlock():
                yield self._table(block)
            case blocks.StatementBlock():
                yield self._statement(block)
            case blocks.KeyFiguresBlock():
                yield self._key_figures(block)
            case blocks.ChartBlock():
                yield ChartFlowable(block.chart, _WIDTH)
                yield from self._chart_key(block.chart)

    def _key_figures(self, block: blocks.KeyFiguresBlock) -> platypus.Table:
        width = _WIDTH / len(block.figures)
        widest = max(pdfmetrics.stringWidth(figure.text, BOLD, 1) for figure in block.figures)
        large = _style(min(18, (width - 16) / widest), BOLD, leading=24)
        cells = [
            [
                platypus.Paragraph(self._safe(figure.label), _HEAD),
                platypus.Paragraph(self._safe(figure.text), large),
                platypus.Paragraph(self._safe(figure.note), _KEY),
            ]
            for figure in block.figures
        ]
        looks: list[Any] = [
            ("FONTNAME", (0, 0), (-1, -1), REGULAR),
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("BACKGROUND", (0, 0), (-1, -1), HexColor(PAPER)),
            ("LEFTPADDING", (0, 0), (-1, -1), 11),
            ("RIGHTPADDING", (0, 0), (-1, -1), 4),
            ("TOPPADDING", (0, 0), (-1, -1), 10),
            ("BOTTOMPADDING", (0, 0), (-1, -1), 11),
        ]
        return platypus.Table([cells], [width] * len(cells), style=looks, spaceAfter=12)

    def _chart_key(self, chart: CashChart) -> Iterator[platypus.Flowable]:
        gap = "&nbsp; " * 3
        lines = (
            f'<font color="{colour_of(series)}"><b>'
            f"{'•' if series.kind is SeriesKind.PAST else '—'} {self._safe(series.label)}"
            f"</b></font> {self._safe(series.note)}"
            for series in chart.series
        )
        yield platypus.Paragraph(gap.join(lines), _KEY)
        marks = (
            f'<font color="{INK}"><b>{number}</b></font>&nbsp;{self._safe(mark.label)}, '
            f"{mark.day.day}&nbsp;{mark.day:%b&nbsp;%Y}"
            for number, mark in enumerate(chart.marks, 1)
        )
        yield platypus.Paragraph(gap.join(marks), _KEY)
        yield platypus.Spacer(0, 9)

    def _text(self, text: blocks.TextBlock) -> platypus.Paragraph:
        lead = f"<b>{self._safe(text.lead)}:</b> " if text.lead else ""
        return platypus.Paragraph(lead + self._safe(text.text), _QUIET if text.quiet else _BODY)

    def _cell(self, cell: blocks.TableCell, *, label: bool, amount: bool) -> platypus.Paragraph:
        words = self._safe(cell.text)
        if cell.tone:
            words = f'<font color="{COLOURS[cell.tone]}"><b>{words}</b></font>'
        elif label:
            words = f'<font color="{MUTED}">{words}</font>'
        note = cell.note and f'<font size="8.5" color="{MUTED}">{self._safe(cell.note)}</font>'
        text = "<br/>".join(filter(None, (words, note)))
        return platypus.Paragraph(text, _AMOUNT if amount else _CELL)

    def _table(self, table: blocks.TableBlock) -> platypus.Table:
        is_amount = [table.of_amounts and place > 0 for place in range(len(table.widths))]
        rows = [
            [
                self._cell(cell, label=not (table.head or place), amount=is_amount[place])
                for place, cell in enumerate(row)
            ]
            for row in table.rows
        ]
        if table.head:
            head = [
                platypus.Paragraph(self._safe(name), _AMOUNT_HEAD if amount else _HEAD)
                for name, amount in zip(table.head, is_amount, strict=True)
            ]
            rows.insert(0, head)
        looks: list[Any] = [
            ("FONTNAME", (0, 0), (-1, -1), REGULAR),
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("LEFTPADDING", (0, 0), (-1, -1), 0),
            ("TOPPADDING", (0, 0), (-1, -1), 2.5),
            ("BOTTOMPADDING", (0, 0), (-1, -1), 3.5),
            ("LINEBELOW", (0, 0), (-1, -1), 0.4, HexColor(LINE)),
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
                platypus.Paragraph(statement.tag, _style(8.5, BOLD, MUTED, spaceAfter=2)),
                platypus.Paragraph(title, _style(15, BOLD, spaceAfter=5)),
            ]
        else:
            head = [
                platypus.Paragraph(title + _tag(statement.tag), _style(10.5, BOLD, spaceAfter=2))
            ]
        padding = 11 if statement.large else 1
        looks: list[Any] = [
            ("FONTNAME", (0, 0), (-1, -1), REGULAR),
            ("LINEBEFORE", (0, 0), (-1, -1), 2.5, HexColor(COLOURS[statement.colour]), 0),
            ("BACKGROUND", (0, 0), (-1, -1), HexColor(PAPER) if statement.large else None),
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
            splitInRow=int(statement.large or _is_long(statement)),
            spaceBefore=4,
            spaceAfter=10,
        )


def _room_for(heading: blocks.Heading, following: blocks.Block | None) -> int:
    """What must be left of a page for the heading to start on it."""
    if isinstance(following, blocks.ChartBlock):
        return 280
    return 110 if heading.minor else 150


def _is_long(statement: blocks.StatementBlock) -> bool:
    """One that stays whole must fit on a page."""
    texts = [statement.title, *(line.text for line in statement.lines)]
    return sum(1 + len(row) // 40 for text in texts for row in text.splitlines()) > 30


def _tag(tag: str) -> str:
    return tag and f'&nbsp; <font size="8" color="{ACCENT}">{tag.upper()}</font>'
