"""Everything that the gate reads, and the stored form from which a verdict is derived again."""

import hashlib
import json
from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field, fields, replace
from datetime import date
from decimal import Decimal
from typing import Any, Self

from preferences.base.amounts import Notation, Unit, plain
from preferences.base.numbers import ZERO, json_ready, type_of
from preferences.forecast import Line, Outlook
from preferences.gate.figures import FIGURES, clean_figures
from preferences.gate.limits import RULE_PREFIX
from preferences.gate.schedule import SUMMED, Schedule, clean_schedule, with_total

FORMAT = 3
_POSITION_AMOUNTS = ("cash", "monthly_cost", "monthly_revenue", "other_ventures_monthly_cost")


@dataclass(frozen=True, slots=True)
class Position:
    """A venture's baseline plus its commitments, at the end of today.

    `cash` is None with no baseline. With no `outlook` there is no calendar, and so no forecast.
    """

    cash: Decimal | None = None
    monthly_cost: Decimal = ZERO
    monthly_revenue: Decimal = ZERO
    other_ventures_monthly_cost: Decimal = ZERO
    outlook: Outlook | None = field(default=None, compare=False)

    def amounts(self) -> dict[str, Decimal | None]:
        return {name: getattr(self, name) for name in _POSITION_AMOUNTS}


@dataclass(frozen=True, slots=True)
class Limit:
    """A resolved preference. An inferred one is advisory."""

    value: Any
    scope: str = "global"
    inferred: bool = False

    def as_json(self) -> dict[str, Any]:
        value = json_ready(self.value)
        entry = {"value": value, "scope": self.scope, "valueType": type_of(value) or "number"}
        return entry | {"source": "inferred"} if self.inferred else entry


@dataclass(frozen=True, slots=True)
class Waiver:
    """A waiver that is in force. The gate has no clock, so the caller leaves out ended ones."""

    key: str
    id: str
    reason: str
    ends_on: date


@dataclass(frozen=True)
class OptionInput:
    """All that an option tells the gate. Each field is also one of GateInput's, by name."""

    figures: Mapping[str, object]
    not_applicable: Collection[str] = ()
    schedule: Schedule = ()
    no_money: bool = False

    def with_figures(self, changed: Mapping[str, Decimal]) -> Self:
        """The same option with other figures. A schedule, of Lines, keeps its dates and shares."""
        summed = {name: changed[name] for name in SUMMED if name in changed}
        if not self.schedule:
            figures = {**self.figures, **changed}
            if self.no_money and any(summed.values()):
                return replace(self, figures=dict.fromkeys(SUMMED, ZERO) | figures, no_money=False)
            return replace(self, figures=figures)
        lines = [line for line in self.schedule if isinstance(line, Line)]
        for name, total in summed.items():
            lines = with_total(lines, name, total)
        rest = {name: value for name, value in changed.items() if name not in summed}
        return replace(self, figures={**self.figures, **rest}, schedule=tuple(lines))


@dataclass(frozen=True, slots=True)
class GateInput:
    figures: Mapping[str, object]
    limits: Mapping[str, Limit]
    position: Position = field(default_factory=Position)
    not_applicable: Collection[str] = ()
    waivers: Collection[Waiver] = ()
    notation: Notation = field(default_factory=Notation)
    schedule: Schedule = ()
    no_money: bool = False
    #: Stored inputs keep the format that they had. Format 2 believed a saving of any size.
    dated_format: int = FORMAT

    @property
    def format(self) -> int:
        """Inputs with nothing that format 1 lacked are format 1, and are judged by its rules."""
        return self.dated_format if self.position.outlook or self.schedule or self.no_money else 1

    @property
    def lines(self) -> tuple[Line, ...]:
        """The schedule in the gate's own types. Raises FigureError."""
        outlook = self.position.outlook
        return clean_schedule(self.schedule, outlook.today if outlook else None)

    @property
    def units(self) -> dict[str, Unit]:
        """Those that the rules give to the chairman's own figures."""
        rules = (limit.value for key, limit in self.limits.items() if key.startswith(RULE_PREFIX))
        return {rule["figure"]: Unit(rule["unit"]) for rule in rules if "unit" in rule}

    @property
    def option(self) -> OptionInput:
        return OptionInput(*(getattr(self, part.name) for part in fields(OptionInput)))

    def formula(self, name: str) -> str:
        """In words, how the gate derives this figure here. Empty for one that is given."""
        if name not in FIGURES:
            return ""
        outlook = self.position.outlook
        is_dated = self.schedule or (outlook and not outlook.steady)
        return (FIGURES[name].dated_formula if is_dated else "") or FIGURES[name].formula

    def with_option(self, option: OptionInput) -> Self:
        return replace(self, **vars(option))

    def snapshot(self) -> dict[str, Any]:
        return {key: limit.as_json() for key, limit in self.limits.items()}

    def stored(self) -> dict[str, Any]:
        """All but the snapshot, as JSON. Decimals are strings, which no database rewrites."""
        figures = clean_figures(self.figures)
        numbers = {name: value for name, value in figures.items() if isinstance(value, Decimal)}
        stored = {
            "format": self.format,
            "numbers": {name: plain(value) for name, value in numbers.items()},
            "other_figures": {
                name: json_ready(value) for name, value in figures.items() if name not in numbers
            },
            "position": {
                name: None if amount is None else plain(amount)
                for name, amount in self.position.amounts().items()
            },
            "not_applicable": sorted(set(self.not_applicable)),
            "waivers": [
                asdict(waiver) | {"ends_on": waiver.ends_on.isoformat()}
                for waiver in sorted(self.waivers, key=lambda waiver: (waiver.key, waiver.id))
            ],
            "currency": self.notation.currency,
            "number_format": self.notation.number_format,
        }
        if self.format == 1:
            return stored
        return stored | {
            "outlook": self.position.outlook and self.position.outlook.stored(),
            "schedule": [line.stored() for line in self.lines],
            "no_money": self.no_money,
        }

    @classmethod
    def restore(cls, stored: Mapping[str, Any], snapshot: Mapping[str, Any]) -> Self:
        if stored["format"] not in range(1, FORMAT + 1):
            raise ValueError(f"Gate inputs of format {stored['format']} need a newer Boardroom.")
        numbers = {name: Decimal(text) for name, text in stored["numbers"].items()}
        position = {name: Decimal(text) for name, text in stored["position"].items() if text}
        outlook = Outlook.restore(stored["outlook"]) if stored.get("outlook") else None
        return cls(
            figures=numbers | stored["other_figures"],
            limits={
                key: Limit(entry["value"], entry["scope"], entry.get("source") == "inferred")
                for key, entry in snapshot.items()
            },
            position=Position(**position, outlook=outlook),
            not_applicable=tuple(stored["not_applicable"]),
            waivers=tuple(
                Waiver(**waiver | {"ends_on": date.fromisoformat(waiver["ends_on"])})
                for waiver in stored["waivers"]
            ),
            notation=Notation(stored["currency"], stored["number_format"]),
            schedule=tuple(map(Line.restore, stored.get("schedule", ()))),
            no_money=stored.get("no_money", False),
            dated_format=max(stored["format"], 2),
        )

    def version(self) -> str:
        """A digest of every input. Decisions store it, so a format's fields never change."""
        text = json.dumps([self.stored(), self.snapshot()], sort_keys=True)
        return hashlib.sha256(text.encode()).hexdigest()
