"""The JSON of closes, for the API and `--json` alike."""

from datetime import datetime
from typing import Any
from uuid import UUID

from ninja import Schema

from preferences.base.schemas import Number
from preferences.closes.importing import ClosesPreview
from preferences.models import MonthClose
from preferences.sheets.profit_and_loss import LineRole, MonthFigures


class MonthFiguresOut(Schema):
    month: str
    cash: Number | None
    cost: Number
    revenue: Number

    @staticmethod
    def resolve_month(figures: MonthClose | MonthFigures) -> str:
        return f"{figures.month:%Y-%m}"


class ExpectedOut(Schema):
    cash: Number
    cost: Number
    revenue: Number


class CrossedOut(Schema):
    decision_id: UUID
    figure: str
    sentence: str


class CloseOut(MonthFiguresOut):
    id: UUID
    one_off_cost: Number
    expected: ExpectedOut | None
    crossed: list[CrossedOut]
    corrects_id: UUID | None
    entry_number: int
    created_at: datetime

    @staticmethod
    def resolve_expected(close: MonthClose) -> dict[str, Any] | None:
        expected = {name: getattr(close, f"expected_{name}") for name in ExpectedOut.model_fields}
        return None if close.expected_cash is None else expected


class MeasuredTrendOut(Schema):
    months: int
    revenue_growth_pct: Number | None
    cost_growth_pct: Number | None
    revenue_by_month: list[Number] | None


class SheetLineOut(Schema):
    label: str
    role: LineRole


class ClosesImportOut(Schema):
    applied: bool
    months: list[MonthFiguresOut]
    lines: list[SheetLineOut]
    warnings: list[str]


def import_reply(preview: ClosesPreview, closes: list[MonthClose] | None) -> dict[str, Any]:
    """`closes` is None for a dry run."""
    reading = preview.reading
    lines = (line for line in preview.statement.lines if line.key in reading.roles)
    return {
        "applied": closes is not None,
        "months": reading.months if closes is None else closes,
        "lines": [{"label": line.label, "role": reading.roles[line.key]} for line in lines],
        "warnings": reading.warnings,
    }
