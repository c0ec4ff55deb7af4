"""An option's money beside its venture's: the derived figures, and what would happen anyway."""

from decimal import Decimal
from functools import cached_property

from preferences.base.numbers import ZERO
from preferences.forecast import UNLIMITED, Line, Projection, net_of
from preferences.forecast.projection import CostPeriod
from preferences.gate.figures import FigureError, Value, clean_figures, derive, number
from preferences.gate.inputs import GateInput
from preferences.gate.limits import BUDGET, CASH, PORTFOLIO, RUNWAY
from preferences.gate.schedule import SUMMED, ScheduleError, plain_line, sums

FROM_MONTHLY_COST = ("total_monthly_cost", "runway_months", "cash_after")


class Money:
    """Use it in the EXACT decimal context. Raises FigureError."""

    def __init__(self, inputs: GateInput) -> None:
        self.inputs = inputs
        self.position = position = inputs.position
        self.schedule = inputs.lines
        self.figures = _supplied(inputs, self.schedule)
        # Nothing moves with time, so a division gives what the forecast would, and sooner.
        self.plain = not self.schedule and (position.outlook is None or position.outlook.steady)
        self.burn = derive(
            self.figures, position.cash, position.monthly_cost, position.monthly_revenue
        )
        if not self.plain:
            self._derive_over_time()
        self.excess_saving = self._excess_saving()
        if self.excess_saving:
            for name in FROM_MONTHLY_COST:
                self.figures.pop(name, None)

    @cached_property
    def projection(self) -> Projection:
        """Only with an outlook. A figure that is missing counts as 0 here."""
        position = self.position
        outlook = position.outlook
        assert outlook is not None
        lines = self.schedule or (plain_line(self.figures),)
        return Projection(
            number(self.figures, "cash"),
            position.monthly_cost,
            position.monthly_revenue,
            outlook,
            net_of(lines, outlook.paid, outlook.received),
        )

    @property
    def has_forecast(self) -> bool:
        is_known = "cash" in self.figures and not self.excess_saving
        return self.position.outlook is not None and is_known

    @property
    def stale(self) -> bool:
        return self.position.outlook is not None and self.position.outlook.stale

    def _derive_over_time(self) -> None:
        figures = self.figures
        projection = self.projection
        if "cash_after" in figures:
            figures["cash_after"] = projection.cash_at(projection.last_one_off)
        if "monthly_cost" not in figures:
            return
        figures["total_monthly_cost"] = highest(self._own_costs)
        runway = projection.runway[0]
        unharmed = runway == UNLIMITED or "cash" not in figures
        if "cash_after" in figures:
            figures["runway_months"] = runway
        elif unharmed and not projection.ever_burns:
            figures["runway_months"] = UNLIMITED
        else:
            figures.pop("runway_months", None)

    def _excess_saving(self) -> Decimal:
        """The most that the option saves in a month beyond all that the venture then spends.

        With no baseline, what the venture spends is not on record, so a saving is not doubted.
        """
        position = self.position
        if self.inputs.format < 3 or position.cash is None or "monthly_cost" not in self.figures:
            return ZERO
        if self.plain:
            own = number(self.figures, "monthly_cost")
            costs = [(position.monthly_cost + own, own)]
        else:
            costs = [(total, own) for _, _, total, own in self._own_costs]
        return max(ZERO, *(-max(total, own) for total, own in costs))

    @cached_property
    def _own_costs(self) -> list[CostPeriod]:
        return self.projection.cost_periods()

    @cached_property
    def _portfolio_costs(self) -> list[CostPeriod]:
        others = self.projection.outlook.other_ventures
        return self.projection.cost_periods(others) if others else self._own_costs

    def cost_periods(self, key: str) -> list[CostPeriod]:
        """For the portfolio, they leave out what the other ventures cost today."""
        return self._portfolio_costs if key == PORTFOLIO else self._own_costs

    def actual(self, key: str, figure: str) -> Value | None:
        value = self.figures.get(figure, ZERO if figure == "monthly_revenue" else None)
        if key != PORTFOLIO or not isinstance(value, Decimal):
            return value
        if not self.plain:
            value = highest(self._portfolio_costs)
        return value + self.position.other_ventures_monthly_cost

    def no_worse(self, key: str, actual: Decimal, bound: Decimal) -> bool:
        """Whether the venture breaches this limit anyway, and the option does not add to it."""
        if self.position.outlook is None:
            return self.inputs.no_money and key in (BUDGET, PORTFOLIO, RUNWAY, CASH)
        if key in (BUDGET, PORTFOLIO):
            if self.plain:
                return number(self.figures, "monthly_cost") <= 0
            return all(own <= 0 for *_, own in self.periods_over(key, actual, bound))
        if key == CASH:
            return self._anyway.cash_at(self.projection.last_one_off) <= actual
        if key != RUNWAY:
            return False
        anyway = self._anyway.runway[0]
        if not isinstance(anyway, Decimal) or anyway >= bound:
            return False
        if max(actual, ZERO) != max(anyway, ZERO):
            return actual > anyway
        # Spending that begins once the cash is gone cannot shorten the runway, but it is worse.
        return _lacking(self.projection, bound) <= _lacking(self._anyway, bound)

    def periods_over(self, key: str, actual: Decimal, bound: Decimal) -> list[CostPeriod]:
        periods = self.cost_periods(key)
        allowed = highest(periods) - (actual - bound)
        return [period for period in periods if period[2] > allowed]

    @cached_property
    def _anyway(self) -> Projection:
        return self.projection.with_lines(())


def highest(periods: list[CostPeriod]) -> Decimal:
    return max([total for _, _, total, _ in periods])


def _lacking(projection: Projection, months: Decimal) -> Decimal:
    return max((amount for _, amount in projection.shortfalls(months)), default=ZERO)


def _supplied(inputs: GateInput, schedule: tuple[Line, ...]) -> dict[str, Value]:
    figures = clean_figures(inputs.figures)
    if inputs.no_money:
        if schedule:
            raise ScheduleError("cannot go with no_money")
        if spent := [name for name in SUMMED if figures.get(name)]:
            raise FigureError(spent[0], "must be 0 or left out where no money is involved")
        return figures | dict.fromkeys(SUMMED, ZERO)
    if not schedule:
        return figures
    if both := [name for name in SUMMED if name in figures]:
        raise FigureError(both[0], "comes from the schedule, so it cannot be given as well")
    return figures | clean_figures(sums(schedule))
