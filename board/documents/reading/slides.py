import io
from collections.abc import Iterator
from typing import Any

from pptx import Presentation
from pptx.shapes.group import GroupShape

from board.documents.reading.parts import MOST_PAGES, Reading, counted, passages_at
from preferences.errors import TooLarge


def read(data: bytes) -> Reading:
    slides = Presentation(io.BytesIO(data)).slides
    if (count := len(slides)) > MOST_PAGES:
        raise TooLarge(f"A deck can have at most {MOST_PAGES:,} slides; this has {count:,}.")
    passages: list[tuple[str, str]] = []
    for number, slide in enumerate(slides, 1):
        passages.extend(passages_at(f"slide {number}", "\n".join(_lines(slide.shapes))))
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            passages.extend(passages_at(f"slide {number}, notes", notes.text))
    return Reading(passages, counted(count, "slide"))


def _lines(shapes: Any) -> Iterator[str]:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _lines(shape.shapes)
        elif shape.has_text_frame:
            yield shape.text_frame.text
        elif getattr(shape, "has_table", False):
            for row in shape.table.rows:
                yield " | ".join(" ".join(cell.text.split()) for cell in row.cells)
        elif getattr(shape, "has_chart", False):
            yield from _chart_lines(shape.chart)


def _chart_lines(chart: Any) -> Iterator[str]:
    try:
        plots = [(list(plot.categories), list(plot.series)) for plot in chart.plots]
    except (ValueError, NotImplementedError):  # python-pptx knows only the common charts.
        yield "(A chart that could not be read.)"
        return
    for categories, all_series in plots:
        for series in all_series:
            points = zip(categories, series.values, strict=False)
            values = "; ".join(f"{name}: {v:.15g}" for name, v in points if v is not None)
            yield f"{series.name}. {values}"
