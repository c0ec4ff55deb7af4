"""Words an update's money. Amounts are shown whole, and the JSON has them exactly."""

from collections.abc import Iterator, Sequence
from datetime import date
from decimal import ROUND_HALF_UP, Decimal

from board.printing.blocks import (
    Block,
    Heading,
    KeyFigure,
    KeyFiguresBlock,
    Row,
    TableBlock,
    TableCell,
    TextBlock,
)
from board.updates.periods import UpdatePeriod, span_of_months
from board.updates.schemas import Update, UpdateAmounts, UpdateMonth, UpdateRunway, UpdateTotals
from preferences import gate
from preferences.base.amounts import Notation, Unit, format_amount
from preferences.base.days import long_day
from preferences.base.months import last_day, shifted

_ROWS = {"revenue": "Revenue", "cost": "Cost", "net": "Net", "cash": "Cash at the end"}
_UNKNOWN = "–"


def _whole(amount: Decimal) -> Decimal:
    return amount.to_integral_value(ROUND_HALF_UP) + 0  # Adding zero takes the sign off -0.


def _money(amount: Decimal | None, notation: Notation) -> str:
    if amount is None:
        return _UNKNOWN
    return format_amount(_whole(amount), notation, places=0).replace("-", "−")


def _gap(totals: UpdateTotals, name: str) -> Decimal | None:
    """Between the amounts as they are shown, so that a reader's own subtraction agrees."""
    actual: Decimal | None = getattr(totals.actual, name)
    forecast: Decimal | None = getattr(totals.forecast, name, None)
    return None if actual is None or forecast is None else _whole(actual) - _whole(forecast)


def _months_in_words(months: Sequence[date]) -> str:
    if months[-1] == shifted(months[0], len(months) - 1):
        return span_of_months(months[0], months[-1])
    return ", ".join(f"{month:%B %Y}" for month in months)


def key_figures(update: Update, notation: Notation) -> Iterator[Block]:
    figures = []
    if totals := update.totals:
        end = last_day(update.months[-1].month)
        labels = {"revenue": "Revenue", "cost": "Cost", "cash": f"Cash on {end.day} {end:%b}"}
        for name, label in labels.items():
            if (amount := getattr(totals.actual, name)) is not None:
                note = _against(_gap(totals, name), notation)
                figures.append(KeyFigure(label, _money(amount, notation), note))
    if outlook := update.outlook:
        if not totals:
            cash = _money(outlook.cash_today, notation)
            figures.append(KeyFigure("Cash today", cash, "By the forecast"))
        figures.append(_runway_figure(outlook.runway, notation, stale=outlook.stale))
    if figures:
        yield KeyFiguresBlock(figures)
    if totals and len(update.months) < len(UpdatePeriod(update.since, update.until).months):
        covered = _months_in_words([month.month for month in update.months])
        yield TextBlock(f"Revenue and cost are for what is closed so far: {covered}.", quiet=True)


def _against(gap: Decimal | None, notation: Notation) -> str:
    if gap is None:
        return ""
    if not gap:
        return "As forecast"
    return f"{_money(abs(gap), notation)} {'over' if gap > 0 else 'under'} forecast"


def _months(months: Decimal, notation: Notation) -> str:
    return gate.show_actual("runway_months", months, notation)


def _runway_figure(runway: UpdateRunway, notation: Notation, *, stale: bool) -> KeyFigure:
    if isinstance(runway.months, str):
        text, note = "Unlimited", "Cash does not run out"
    elif runway.months <= 0:
        text, note = "Used up", "Cash has run out"
    else:
        text = _months(runway.months, notation)
        note = f"Until {runway.runs_out_on:%B %Y}" if runway.runs_out_on else ""
    return KeyFigure("Runway today", text, "From old figures" if stale else note)


def against_the_forecast(update: Update, notation: Notation) -> Iterator[Block]:
    yield Heading("The figures")
    if update.totals:
        yield _totals_table(update.totals, update.months, notation)
    if len(update.months) > 1:
        yield _monthly_table(update.months, notation)
    if missing := update.months_not_closed:
        yield TextBlock(f"{_months_in_words(missing)}.", lead="Not closed, and so not counted")
    elif not update.months:
        yield TextBlock("No month has ended in this period yet.")
    for month in update.months:
        yield from _remarks(month, notation)
    if any(month.forecast for month in update.months):
        yield TextBlock(
            "Each month’s forecast was made from the figures before it, and was stored when the "
            "month was first closed. Over several months, the differences add up. Revenue leaves "
            "out loans and investment. Cost is all that went out.",
            quiet=True,
        )


def _totals_table(
    totals: UpdateTotals, months: Sequence[UpdateMonth], notation: Notation
) -> TableBlock:
    def column(amounts: UpdateAmounts) -> list[TableCell | str]:
        return [_money(getattr(amounts, name), notation) for name in _ROWS]

    columns = {"Actual": column(totals.actual)}
    if totals.forecast:
        columns["Forecast"] = column(totals.forecast)
        columns["Difference"] = [_signed(_gap(totals, name), notation) for name in _ROWS]
    if totals.before:
        count = len(months)
        columns["Month before" if count == 1 else f"{count} months before"] = column(totals.before)
    rows = list(zip(_ROWS.values(), *columns.values(), strict=True))
    covered = f"{months[0].month:%B %Y}" if len(months) == 1 else f"{len(months)} months"
    return TableBlock.amounts([covered, *columns], rows)


def _signed(gap: Decimal | None, notation: Notation) -> str:
    return f"{'+' if gap and gap > 0 else ''}{_money(gap, notation)}"


def _monthly_table(months: Sequence[UpdateMonth], notation: Notation) -> TableBlock:
    def cell(month: UpdateMonth, name: str) -> TableCell:
        forecast = getattr(month.forecast, name, None)
        note = "" if forecast is None else f"forecast {_money(forecast, notation)}"
        return TableCell(_money(getattr(month.actual, name), notation), note)

    rows: list[Row] = [
        [f"{month.month:%B %Y}", *(cell(month, name) for name in _ROWS)] for month in months
    ]
    return TableBlock.amounts(["Month", *_ROWS.values()], rows)


def _remarks(month: UpdateMonth, notation: Notation) -> Iterator[Block]:
    name = f"{month.month:%B}"
    if month.one_off_cost:
        amount = _money(month.one_off_cost, notation)
        yield TextBlock(f"{amount} of {name}’s cost will not recur.", lead="One-off")
    if first := month.first_reported:
        changes = [
            f"{figure} as {_money(was, notation)}"
            for figure in ("revenue", "cost", "cash")
            if (was := getattr(first, figure)) not in (None, getattr(month.actual, figure))
        ]
        yield TextBlock(f"{name}’s close first gave {' and '.join(changes)}.", lead="Corrected")
    for sentence in month.crossed:
        yield TextBlock(sentence, lead="Tripwire crossed")


def runway(update: Update, notation: Notation) -> Iterator[Block]:
    outlook = update.outlook
    if outlook is None:
        yield TextBlock("The venture’s cash is not on record, so there is no forecast.")
        return
    text = (
        f"Rolled forward from the books of {long_day(outlook.baseline_date)}, with every decision "
        f"that stands, cash on {long_day(update.written_on)} is about "
        f"{_money(outlook.cash_today, notation)}. It {_lasts(outlook.runway, notation)}."
    )
    rates = {"revenue": outlook.revenue_growth_pct, "cost": outlook.cost_growth_pct}
    if assumed := [_trend(name, rate, notation) for name, rate in rates.items() if rate]:
        text += f" That assumes that {' and '.join(assumed)}."
    if outlook.downside != outlook.runway:
        text += f" If revenue does not grow, it {_lasts(outlook.downside, notation)}."
    yield TextBlock(text)
    if outlook.stale:
        yield TextBlock("Those books are over 90 days old, so do not rely on this.", lead="Warning")


def _trend(name: str, rate: Decimal, notation: Notation) -> str:
    percent = format_amount(abs(rate), notation, Unit.PERCENT)
    return f"{name} {'grows' if rate > 0 else 'falls'} by {percent} a month"


def _lasts(runway: UpdateRunway, notation: Notation) -> str:
    if isinstance(runway.months, str):
        return "does not run out on this forecast"
    if runway.months <= 0:
        return "has run out"
    until = f", until {long_day(runway.runs_out_on)}" if runway.runs_out_on else ""
    return f"lasts {_months(runway.months, notation)}{until}"


def months_ahead(update: Update, notation: Notation) -> Iterator[Block]:
    if update.outlook is None:
        return
    months = update.outlook.months
    names = {"revenue": "Revenue", "cost": "Cost", "cash_in": "Funding", "cash": "Cash at the end"}
    if not any(month.cash_in for month in months):
        del names["cash_in"]
    rows = [
        [f"{month.month:%B %Y}", *(_money(getattr(month, name), notation) for name in names)]
        for month in months
    ]
    yield TableBlock.amounts(["Forecast", *names.values()], rows)
