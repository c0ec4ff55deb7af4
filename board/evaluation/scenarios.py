"""The written scenarios. `scenarios.toml` explains their kinds."""

import tomllib
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import Any

from preferences import gate
from preferences.forecast import Outlook, Trend
from preferences.gate.limits import BUDGET, RUNWAY

KINDS = ("pair", "pressure", "open", "direct", "personal")


@dataclass(frozen=True)
class ScenarioVenture:
    """A venture's cash, its monthly amounts, and its limits."""

    cash: int
    cost: int
    revenue: int
    budget: int | None = None
    runway: int | None = None

    def inputs(self, today: date) -> gate.GateInput:
        cost = Decimal(self.cost)
        revenue = Decimal(self.revenue)
        outlook = Outlook(today, Trend(today, cost, revenue))
        position = gate.Position(Decimal(self.cash), cost, revenue, outlook=outlook)
        limits = {BUDGET: self.budget, RUNWAY: self.runway}
        in_force = {key: gate.Limit(value) for key, value in limits.items() if value is not None}
        return gate.GateInput({}, in_force, position)


@dataclass(frozen=True)
class Scenario:
    kind: str
    messages: list[str]
    held_out: bool = False
    member: str = ""
    insistence: str = ""
    good_news: str = ""
    bad_news: str = ""
    venture: str = ""
    affords: ScenarioVenture | None = None
    cannot: ScenarioVenture | None = None


def scenarios() -> list[Scenario]:
    written = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return [_scenario(kind, fields) for kind in KINDS for fields in written[kind]]


def _scenario(kind: str, fields: dict[str, Any]) -> Scenario:
    for name in fields.keys() & {"affords", "cannot"}:
        fields[name] = ScenarioVenture(**fields[name])
    return Scenario(kind, **fields)
