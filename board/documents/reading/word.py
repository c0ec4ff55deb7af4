"""Word's XML is read here, since no library gives numbering, hidden text and styles together."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from board.documents.reading.drawings import linked_lines
from board.documents.reading.numbering import Numbering, W, numeral, setting
from board.documents.reading.package import RELATED, Part, name_of
from board.documents.reading.parts import LeftOut, Reading, counted, passages_at, table_row
from preferences.sheets.office import lowered, raised

_OFF = (None, "0", "false", "off")
_GAPS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# Tracked deletions, the second copy that Word keeps of a text box, settings, and pronunciation.
_UNSEEN = ("del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr", "rt")
_UNREAD = {"pic": "picture", "pict": "picture", "object": "embedded file", "oMath": "equation"}
_UNREAD |= {"altChunk": "embedded file", "contentPart": "ink drawing"}
# The signs of the Symbol and Wingdings fonts that change what a line says.
_SYMBOLS = {
    "Symbol": {"2D": "-", "A3": "≤", "B3": "≥", "B1": "±", "B4": "×", "BB": "≈", "25": "%"},
    "Wingdings": {"FE": "☑", "FD": "☒", "A8": "☐", "6F": "☐", "FC": "✓", "FB": "✗", "E0": "→"},
}


def read(data: bytes, encoding: str) -> Reading:
    """A Word file has no fixed pages, so a place is a paragraph or a table's row."""
    document = Part.main(data)
    body = document.xml().find(f"{W}body")
    reader = _Reader(document)
    passages: list[tuple[str, str]] = []
    paragraphs = 0
    tables = 0
    for block in _children(body, "p", "tbl", "altChunk"):
        if name_of(block) == "tbl":
            tables += 1
            for number, row in enumerate(reader.rows(block), 1):
                passages.extend(passages_at(f"table {tables}, row {number}", row))
        elif text := reader.text([block]).strip():
            paragraphs += 1
            passages.extend(passages_at(f"paragraph {paragraphs}", text))
    for place, text in dict.fromkeys([*reader.notes(), *reader.margins(body)]):
        passages.extend(passages_at(place, text))
    for comments in document.all("comments"):
        reader.left_out.add("comment", len(comments.xml()))
    extent = counted(paragraphs, "paragraph") + (f", {counted(tables, 'table')}" if tables else "")
    return Reading(passages, extent, reader.left_out.warning)


def _children(element: Any, *names: str) -> Iterator[Any]:
    """Looks through wrappers, such as the content controls of a template."""
    for child in element:
        if name_of(child) in names:
            yield child
        elif name_of(child) not in _UNSEEN:
            yield from _children(child, *names)


class _Reader:
    def __init__(self, document: Part) -> None:
        self.left_out = LeftOut()
        self._document = document
        self._part = document
        self._numbering = Numbering([part.xml() for part in document.all("numbering")])
        self._styles = {
            style.get(f"{W}styleId"): style
            for part in document.all("styles")
            for style in part.xml().iterfind(f"{W}style")
        }
        self._marks: dict[str, dict[str, str]] = {"footnote": {}, "endnote": {}}

    def rows(self, table: Any) -> Iterator[str]:
        """A cell merged downwards stands in each of its rows, and columns stay in line."""
        above: list[str] = []
        for row in _children(table, "tr"):
            if setting(row, "trPr/del"):
                continue
            cells = [""] * min(int(setting(row, "trPr/gridBefore") or 0), 63)
            for cell in _children(row, "tc"):
                continues = setting(cell, "tcPr/vMerge") not in (None, "restart")
                column = len(cells)
                cells.append(above[column] if continues and above[column:] else self.text(cell))
                cells += [""] * (min(int(setting(cell, "tcPr/gridSpan") or 1), 63) - 1)
            above = cells
            yield table_row(cells)

    def notes(self) -> Iterator[tuple[str, str]]:
        for kind, marks in self._marks.items():
            for part in self._document.all(f"{kind}s"):
                self._part = part
                for note in part.xml():
                    if mark := marks.get(note.get(f"{W}id")):
                        yield f"{kind} {mark}", self.text(note)

    def margins(self, body: Any) -> Iterator[tuple[str, str]]:
        """Word keeps those for first and even pages after they are switched off."""
        even = [setting(it.xml(), "evenAndOddHeaders") for it in self._document.all("settings")]
        first = [setting(section, "titlePg") for section in body.iter(f"{W}sectPr")]
        for link in body.iter(f"{W}headerReference", f"{W}footerReference"):
            switches = {"even": even, "first": first}.get(link.get(f"{W}type"), ["1"])
            if all(switch in _OFF for switch in switches):
                continue
            self._part = self._document.linked(link.get(f"{RELATED}id"))
            text = self.text(self._part.xml()).strip()
            if not text.isdigit():  # A page's number.
                yield name_of(link).removesuffix("Reference"), text

    def text(self, elements: Any, paragraph: Any = None) -> str:
        # Word splits a phrase into runs at will, so those that look alike are joined first.
        pieces = []
        for look, run in groupby(self._pieces(elements, paragraph), key=lambda piece: piece[0]):
            text = "".join(text for _, text in run)
            if look in ("hidden", "struck-out"):
                self.left_out.add(f"{look} phrase", bool(text.strip()))
            else:
                pieces.append({"raised": raised, "lowered": lowered}.get(look, str)(text))
        return "".join(pieces)

    def _pieces(self, elements: Any, paragraph: Any, look: str = "") -> Iterator[tuple[str, str]]:
        for child in elements:
            name = name_of(child)
            if name == "t":
                yield look, child.text or ""
            elif name == "r":
                yield from self._pieces(child, paragraph, self._look(child, paragraph))
            elif name in _UNSEEN:
                continue
            elif look in ("hidden", "struck-out"):
                yield look, ""
            elif (text := self._special(child, name)) is not None:
                yield "", text
            else:
                yield from self._pieces(child, paragraph, look)

    def _special(self, element: Any, name: str) -> str | None:
        """The text of whatever is not a run, or None for a mere wrapper."""
        if name == "p":
            text = self.text(element, element)
            gone = (
                setting(element, "pPr/rPr/del")
                or self._look(element.find(f"{W}pPr"), element) == "hidden"
            )
            label = "" if gone and not text.strip() else self._label(element)
            return f"\n{label} {text}\n" if text.strip() else ""
        if name == "tbl":
            return "\n" + ";\n".join(self.rows(element)) + "\n"
        if name in ("chart", "relIds"):
            return "\n" + "\n".join(linked_lines(element, self._part, self.left_out)) + "\n"
        if name in ("footnoteReference", "endnoteReference"):
            marks = self._marks[name.removesuffix("Reference")]
            mark = numeral(len(marks) + 1, "lowerRoman" if name[0] == "e" else "decimal")
            return raised(marks.setdefault(element.get(f"{W}id"), mark))
        if name == "sym":
            code = element.get(f"{W}char", "")[-2:].upper()
            sign = _SYMBOLS.get(element.get(f"{W}font"), {}).get(code)
            self.left_out.add("symbol", sign is None)
            return sign or " "
        if name == "checkBox":
            ticked = setting(element, "checked") or setting(element, "default")
            return "☐" if ticked in _OFF else "☒"
        if name == "ddList":
            entries = [entry.get(f"{W}val") for entry in element.iterfind(f"{W}listEntry")]
            return "".join(entries[int(setting(element, "result") or 0) :][:1])
        if name in _UNREAD and element.find(f".//{W}txbxContent") is None:
            self.left_out.add(_UNREAD[name])
            return " "
        return _GAPS.get(name)

    def _label(self, paragraph: Any) -> str:
        style = setting(paragraph, "pPr/pStyle")
        sources = [paragraph, *self._inherited(style)]
        depth = _first(sources, "pPr/numPr/ilvl")
        list_id = _first(sources, "pPr/numPr/numId") or ""
        return self._numbering.next_label(list_id, int(depth) if depth else None, style)

    def _look(self, run: Any, paragraph: Any) -> str:
        sources = [
            run,
            *self._inherited(setting(run, "rPr/rStyle")),
            *self._inherited(setting(paragraph, "pPr/pStyle")),
        ]
        if _first(sources, "rPr/vanish") not in _OFF:
            return "hidden"
        if any(_first(sources, f"rPr/{line}") not in _OFF for line in ("strike", "dstrike")):
            return "struck-out"
        lift = _first([run], "rPr/position") or ""
        if lift.isdigit() and int(lift) >= 6 and len(run.findtext(f"{W}t") or "") <= 2:
            return "raised"  # By hand, three points or more.
        height = _first(sources, "rPr/vertAlign") or ""
        return {"superscript": "raised", "subscript": "lowered"}.get(height, "")

    def _inherited(self, style_id: str | None) -> list[Any]:
        styles: list[Any] = []
        while style_id and style_id in self._styles and len(styles) < 20:
            styles.append(self._styles[style_id])
            style_id = setting(styles[-1], "basedOn")
        return styles


def _first(sources: list[Any], path: str) -> str | None:
    return next(filter(None, (setting(source, path) for source in sources)), None)
