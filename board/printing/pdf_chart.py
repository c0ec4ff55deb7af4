"""The cash chart in a PDF, from the same geometry as on a page."""

from reportlab.lib.colors import HexColor, white
from reportlab.platypus import Flowable

from board.printing.palette import ACCENT, BOLD, INK, LINE, MUTED, REGULAR
from preferences.charts.drawing import CashChart, DrawnSeries, Series, SeriesKind, Spot, draw

_HEIGHT = 190
# The room around the plot, for its labels.
_LEFT = 42
_RIGHT = 14
_TOP = 18
_BOTTOM = 20


def colour_of(series: Series) -> str:
    return INK if series.kind is SeriesKind.PAST else ACCENT


class ChartFlowable(Flowable):
    def __init__(self, chart: CashChart, width: float) -> None:
        super().__init__()
        self.width = width
        self.height = _HEIGHT
        self._drawing = draw(chart)
        self._plot_width = width - _LEFT - _RIGHT
        self._plot_height = _HEIGHT - _TOP - _BOTTOM

    def draw(self) -> None:
        self._axes()
        for line in reversed(self._drawing.lines):
            self._series(line)
        self._marks()

    def _at(self, spot: Spot) -> tuple[float, float]:
        x = _LEFT + self._plot_width * spot.across / 100
        return x, _BOTTOM + self._plot_height * (1 - spot.down / 100)

    def _axes(self) -> None:
        canvas = self.canv
        drawing = self._drawing
        canvas.setFont(REGULAR, 8)
        canvas.setFillColor(HexColor(MUTED))
        canvas.setLineWidth(0.4)
        for level in drawing.levels:
            x, y = self._at(level)
            canvas.setStrokeColor(HexColor(MUTED if level.y == drawing.zero else LINE))
            canvas.line(x, y, x + self._plot_width, y)
            canvas.drawRightString(x - 5, y - 2.5, level.text)
        canvas.setStrokeColor(HexColor(MUTED))
        for day in drawing.dates:
            x, y = self._at(day)
            canvas.line(x, y, x, y - 3)
            canvas.drawCentredString(x, y - 13, day.text)
        if drawing.today:
            x, y = self._at(drawing.today)
            canvas.setDash([1.5, 2.5])
            canvas.line(x, _BOTTOM, x, y)
            canvas.setDash([])
            canvas.drawCentredString(x, y + 4, drawing.today.text)

    def _series(self, line: DrawnSeries) -> None:
        canvas = self.canv
        colour = HexColor(colour_of(line.series))
        canvas.setStrokeColor(colour)
        canvas.setFillColor(colour)
        canvas.setLineWidth(1.5)
        canvas.setLineJoin(1)

        canvas.saveState()
        plot = canvas.beginPath()
        plot.rect(_LEFT, _BOTTOM, self._plot_width, self._plot_height)
        canvas.clipPath(plot, stroke=0)
        path = canvas.beginPath()
        path.moveTo(*self._at(line.path[0]))
        for spot in line.path[1:]:
            path.lineTo(*self._at(spot))
        canvas.drawPath(path)
        canvas.restoreState()

        for dot in line.dots:
            canvas.circle(*self._at(dot), 2, stroke=0, fill=1)
        if line.runs_out:
            canvas.setFillColor(white)
            canvas.circle(*self._at(line.runs_out), 3, fill=1)

    def _marks(self) -> None:
        canvas = self.canv
        canvas.setFont(BOLD, 8)
        canvas.setLineWidth(0.5)
        canvas.setStrokeColor(HexColor(INK))
        for mark in self._drawing.marks:
            x, y = self._at(mark)
            half = canvas.stringWidth(mark.text) / 2 + 1
            bottom = y - 18 if mark.hangs else y + 9
            canvas.line(x, y, x, bottom)
            canvas.setFillColor(white)
            canvas.rect(x - half, bottom, 2 * half, 9, stroke=0, fill=1)
            canvas.setFillColor(HexColor(INK))
            canvas.drawCentredString(x, bottom + 2, mark.text)
