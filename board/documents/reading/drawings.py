"""Text, tables, charts and SmartArt, which Word, PowerPoint and Excel all draw alike."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from xlfmt import format_value

from board.documents.reading.numbering import numeral
from board.documents.reading.package import RELATED, Part, name_of
from board.documents.reading.parts import LeftOut, table_row
from preferences.sheets.office import lowered, raised

_TRUE = ("1", "true")
_STYLES = {"alphaLc": "lowerLetter", "alphaUc": "upperLetter"}
_STYLES |= {"romanLc": "lowerRoman", "romanUc": "upperRoman"}
_UNREAD = {"pic": "picture", "oleObj": "embedded file", "contentPart": "ink drawing"}


def drawn_lines(element: Any, part: Part, left_out: LeftOut) -> Iterator[str]:
    """Whatever `element` holds, in order."""
    for child in element:
        name = name_of(child)
        properties = child.find("*/{*}cNvPr")
        if properties is not None and properties.get("hidden") in _TRUE:
            left_out.add("hidden shape")
        elif name in _UNREAD:
            left_out.add(_UNREAD[name])
        elif name == "txBody":
            yield from _paragraphs(child, left_out)
        elif name == "tbl":
            yield from _table(child, left_out)
        elif name in ("chart", "relIds"):
            yield from linked_lines(child, part, left_out)
        elif name != "Fallback":  # A second copy, for older programs.
            yield from drawn_lines(child, part, left_out)


def linked_lines(link: Any, part: Part, left_out: LeftOut) -> list[str]:
    """A chart or a SmartArt diagram, each of which is kept in a part of its own."""
    is_chart = name_of(link) == "chart"
    lines = []
    with suppress(KeyError):
        xml = part.linked(link.get(RELATED + ("id" if is_chart else "dm"))).xml()
        lines = _chart(xml, left_out) if is_chart else _diagram(xml, left_out)
    if not lines:
        left_out.add("chart" if is_chart else "diagram")
    return lines


def _paragraphs(body: Any, left_out: LeftOut) -> Iterator[str]:
    counts: dict[int, int] = {}
    for paragraph in body.iterfind("{*}p"):
        text = "".join(_run(run, left_out) for run in paragraph)
        if not text.strip():
            continue
        style = paragraph.find("{*}pPr")
        level = 0 if style is None else int(style.get("lvl", 0))
        numbered = paragraph.find("{*}pPr/{*}buAutoNum")
        before = counts.get(level)
        counts = {outer: count for outer, count in counts.items() if outer < level}
        if numbered is not None:
            counts[level] = before + 1 if before else int(numbered.get("startAt", 1))
            kind = numbered.get("type", "")
            number = numeral(counts[level], _STYLES.get(kind[:7], "decimal"))
            text = f"{number}{')' if 'Paren' in kind else '.'} {text}"
        yield text


def _run(run: Any, left_out: LeftOut) -> str:
    if name_of(run) == "br":
        return "\n"
    text = "".join(piece.text or "" for piece in run.iter("{*}t"))
    style = run.find("{*}rPr")
    if style is None or not text:
        return text
    if style.get("strike", "noStrike") != "noStrike":
        left_out.add("struck-out phrase")
        return ""
    height = float(style.get("baseline", "0").rstrip("%"))
    return raised(text) if height > 0 else lowered(text) if height < 0 else text


def _words(element: Any, left_out: LeftOut) -> str:
    return "" if element is None else " ".join(_paragraphs(element, left_out))


def _table(table: Any, left_out: LeftOut) -> Iterator[str]:
    above: dict[int, str] = {}
    for row in table.iterfind("{*}tr"):
        cells = row.findall("{*}tc")
        for column, cell in enumerate(cells):
            if cell.get("hMerge") in _TRUE:
                above[column] = ""
            elif cell.get("vMerge") not in _TRUE:
                above[column] = _words(cell.find("{*}txBody"), left_out)
        yield table_row(above.get(column, "") for column in range(len(cells)))


def _diagram(model: Any, left_out: LeftOut) -> list[str]:
    """Its boxes are stored in the order they were made, and shown in that of their links."""
    points = model.findall("{*}ptLst/{*}pt")
    texts = {point.get("modelId"): _words(point.find("{*}t"), left_out) for point in points}
    children = defaultdict(list)
    links = model.iterfind("{*}cxnLst/{*}cxn")
    for link in sorted(links, key=lambda link: int(link.get("srcOrd", 0))):
        if link.get("type", "parOf") == "parOf":
            children[link.get("srcId")].append(link.get("destId"))
    lines = []
    waiting = [(point.get("modelId"), "") for point in points if point.get("type") == "doc"]
    while waiting:
        point_id, parent = waiting.pop()
        if text := texts.pop(point_id, ""):
            lines.append(f"{text} (under {parent[:60]})" if parent else text)
        waiting += ((child, text) for child in reversed(children.pop(point_id, [])))
    return lines + [text for text in texts.values() if text]


def _chart(space: Any, left_out: LeftOut) -> list[str]:
    lines = [line for series in space.iter("{*}ser") if (line := _series(series))]
    if not lines:
        return []
    titles = []
    for title in space.iter("{*}title"):
        text = _words(title.find("{*}tx/{*}rich"), left_out) or title.findtext(".//{*}v")
        if text:
            titles.append(f"{'Chart' if name_of(title.getparent()) == 'chart' else 'Axis'}: {text}")
    return titles + lines


def _series(series: Any) -> str:
    levels = series.findall("{*}cat//{*}lvl") or series.findall("{*}cat")
    names = [_points(level) for level in levels or series.findall("{*}xVal")]
    values = next(series.iterchildren("{*}val", "{*}yVal"), None)
    if values is None:
        return ""
    labels = series.find("{*}dLbls/{*}numFmt[@sourceLinked='0']")
    code = values.findtext(".//{*}formatCode") if labels is None else labels.get("formatCode")
    shown = _points(values, code)
    sizes = {
        at: size for it in series.iterfind("{*}bubbleSize") for at, size in _points(it).items()
    }
    # An outer level, such as the year over its quarters, is stored only where it begins.
    outer = [""] * len(names[1:])
    points = []
    for at in sorted({*shown, *(at for level in names for at in level)}):
        outer = [level.get(at, held) for level, held in zip(names[1:], outer, strict=True)]
        if at in shown:
            name = " ".join([*reversed(outer), names[0].get(at, "") if names else ""]).strip()
            size = f" (size {sizes[at]})" if at in sizes else ""
            points.append(f"{name or at + 1}: {shown[at]}{size}")
    title = " ".join(name.text or "" for name in series.iterfind("{*}tx//{*}v"))
    return f"{title or 'Series'}. {'; '.join(points)}" if points else ""


def _points(holder: Any, code: str | None = None) -> dict[int, str]:
    code = code or holder.findtext(".//{*}formatCode")
    points = {}
    for point in holder.iter("{*}pt"):
        text = point.findtext("{*}v") or ""
        if code:
            with suppress(ValueError, ArithmeticError):  # Such as #N/A.
                number = float(text)
                text = f"{number:.15g}" if code == "General" else format_value(number, code).strip()
        points[int(point.get("idx"))] = text
    return points
