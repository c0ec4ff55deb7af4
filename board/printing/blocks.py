"""A paper as plain blocks of text, which the page, the PDF and the Markdown each lay out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self

from preferences.charts.drawing import CashChart


@dataclass(frozen=True)
class Heading:
    kind: ClassVar[str] = "heading"
    text: str
    minor: bool = False
    tag: str = ""


@dataclass(frozen=True)
class TextBlock:
    kind: ClassVar[str] = "text"
    text: str
    lead: str = ""
    quiet: bool = False


@dataclass(frozen=True)
class TableCell:
    text: str
    note: str = ""
    #: green, yellow, red or grey. The text always says the same.
    tone: str = ""
    code: bool = False


Row = Sequence[TableCell | str]


@dataclass(frozen=True)
class TableBlock:
    kind: ClassVar[str] = "table"
    head: Sequence[str]
    rows: Sequence[Sequence[TableCell]]
    #: Each column's share of the width.
    widths: Sequence[float]
    #: Whether every column but the first holds amounts, which line up on the right.
    of_amounts: bool = False

    @classmethod
    def of(cls, head: Sequence[str], rows: Sequence[Row], widths: Sequence[float]) -> Self:
        return cls(head, _cells(rows), widths)

    @classmethod
    def amounts(cls, head: Sequence[str], rows: Sequence[Row]) -> Self:
        shares = [0.76 / (len(head) - 1)] * (len(head) - 1)
        return cls(head, _cells(rows), [0.24, *shares], of_amounts=True)

    @property
    def ends_in_notes(self) -> bool:
        return not self.of_amounts and not any(row[-1].text for row in self.rows)


def _cells(rows: Sequence[Row]) -> list[list[TableCell]]:
    return [[TableCell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows]


@dataclass(frozen=True)
class StatementBlock:
    """Something set apart under a coloured edge, such as a decision or a ballot."""

    kind: ClassVar[str] = "statement"
    title: str
    lines: Sequence[TextBlock]
    colour: str
    tag: str = ""
    large: bool = False


@dataclass(frozen=True)
class KeyFigure:
    label: str
    text: str
    note: str = ""


@dataclass(frozen=True)
class KeyFiguresBlock:
    kind: ClassVar[str] = "key_figures"
    figures: Sequence[KeyFigure]


@dataclass(frozen=True)
class ChartBlock:
    kind: ClassVar[str] = "chart"
    chart: CashChart


Block = Heading | TextBlock | TableBlock | StatementBlock | KeyFiguresBlock | ChartBlock


@dataclass(frozen=True)
class Paper:
    venture: str
    #: The line above the title.
    eyebrow: str
    title: str
    dateline: str
    #: Markdown has no line above the title, so this goes before the dateline.
    byline: str
    entry_number: int
    blocks: Sequence[Block]
