"""Minutes as plain blocks of text, which the page, the PDF and the Markdown each lay out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Self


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

    @classmethod
    def of(cls, head: Sequence[str], rows: Sequence[Row], widths: Sequence[float]) -> Self:
        cells = [
            [TableCell(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
        ]
        return cls(head, cells, widths)

    @property
    def ends_in_notes(self) -> bool:
        return not any(row[-1].text for row in self.rows)


@dataclass(frozen=True)
class StatementBlock:
    """Something set apart under a coloured edge: the decision, or a ballot."""

    kind: ClassVar[str] = "statement"
    title: str
    lines: Sequence[TextBlock]
    colour: str
    tag: str = ""
    large: bool = False


Block = Heading | TextBlock | TableBlock | StatementBlock


@dataclass(frozen=True)
class Minutes:
    venture: str
    title: str
    dateline: str
    entry_number: int
    blocks: Sequence[Block]
