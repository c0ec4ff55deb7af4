import io
from collections.abc import Iterator
from typing import Any

import docx
from docx.oxml.ns import qn

from board.documents.reading.parts import Reading, counted, passages_at

_PARAGRAPH, _TABLE, _ROW, _CELL, _TEXT = map(qn, ("w:p", "w:tbl", "w:tr", "w:tc", "w:t"))
_GAPS = {qn("w:tab"): " ", qn("w:br"): "\n", qn("w:cr"): "\n", qn("w:noBreakHyphen"): "-"}
# Tracked deletions, the second copy that Word keeps of a text box, and tab stops.
_UNSEEN = ("}del", "}moveFrom", "}Fallback", "}pPr")


def read(data: bytes) -> Reading:
    """A Word file has no fixed pages, so a place is a paragraph or a table's row."""
    passages: list[tuple[str, str]] = []
    paragraphs = tables = 0
    for block in _children(docx.Document(io.BytesIO(data)).element.body, _PARAGRAPH, _TABLE):
        if block.tag == _TABLE:
            tables += 1
            for number, row in enumerate(_children(block, _ROW), 1):
                cells = (" ".join(_text(cell).split()) for cell in _children(row, _CELL))
                text = " | ".join(cells)
                if text.strip(" |"):
                    passages.extend(passages_at(f"table {tables}, row {number}", text))
        elif text := _text(block).strip():
            paragraphs += 1
            passages.extend(passages_at(f"paragraph {paragraphs}", text))
    extent = counted(paragraphs, "paragraph") + (f", {counted(tables, 'table')}" if tables else "")
    return Reading(passages, extent)


def _children(element: Any, *tags: str) -> Iterator[Any]:
    """Looks through wrappers, such as the content controls of a template."""
    for child in element:
        if child.tag in tags:
            yield child
        elif not str(child.tag).endswith(_UNSEEN):
            yield from _children(child, *tags)


def _text(element: Any) -> str:
    """python-docx's own `text` leaves out tracked insertions, fields and text boxes."""
    pieces = []
    for child in _children(element, _TEXT, _PARAGRAPH, *_GAPS):
        if child.tag == _PARAGRAPH:
            pieces.append(f"\n{_text(child)}\n")
        else:
            pieces.append(_GAPS.get(child.tag) or child.text or "")
    return "".join(pieces)
