"""Puts a slide's shapes in the order in which they are read. They are stored as they were made."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from board.documents.reading.parts import LeftOut

# More than this is a drawing, which has no order of reading.
_MOST_SHAPES = 200


@dataclass(frozen=True)
class _PlacedShape:
    element: Any
    #: Where it starts and ends, down the slide and then across it.
    spans: tuple[tuple[int, int], tuple[int, int]]


def in_reading_order(shapes: Any, size: Any, left_out: LeftOut) -> list[Any]:
    """Those that take their place from the layout, such as the title, come first."""
    unplaced, placed = [], []
    for element in shapes:
        shape = _placed(element)
        if shape is None:
            unplaced.append(element)
        elif size is None or _is_on_the_slide(shape, size):
            placed.append(shape)
        elif element.find(".//{*}t") is not None:
            left_out.add("off-slide shape")
    ordered = _ordered(placed) if len(placed) <= _MOST_SHAPES else placed
    return unplaced + [shape.element for shape in ordered]


def _placed(element: Any) -> _PlacedShape | None:
    for frame in (*element.iterfind("{*}xfrm"), *element.iterfind("*/{*}xfrm")):
        corner, extent = frame.find("{*}off"), frame.find("{*}ext")
        if corner is not None and extent is not None:
            top, left = int(corner.get("y")), int(corner.get("x"))
            down, across = int(extent.get("cy")), int(extent.get("cx"))
            return _PlacedShape(element, ((top, top + down), (left, left + across)))
    return None


def _is_on_the_slide(shape: _PlacedShape, size: Any) -> bool:
    edges = (int(size.get("cy")), int(size.get("cx")))
    return all(
        end >= 0 and start < edge for (start, end), edge in zip(shape.spans, edges, strict=True)
    )


def _ordered(shapes: Sequence[_PlacedShape]) -> list[_PlacedShape]:
    """Cut along the widest gap, so that a figure stays with the label that is nearest to it."""
    widest, parts = -1, None
    for axis in (0, 1):
        in_turn = sorted(shapes, key=lambda shape: shape.spans[axis])
        reach = None
        for at, shape in enumerate(in_turn):
            start, end = shape.spans[axis]
            if reach is not None and start - reach > widest:
                widest, parts = start - reach, (in_turn[:at], in_turn[at:])
            reach = end if reach is None else max(reach, end)
    if parts is None:
        return list(shapes)
    return [shape for part in parts for shape in _ordered(part)]
