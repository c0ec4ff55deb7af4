"""What the gate answers."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal, localcontext
from enum import StrEnum
from functools import cached_property
from typing import Any

from preferences.base.amounts import Unit
from preferences.base.numbers import EXACT, ZERO, json_ready
from preferences.forecast import Forecast, forecast_of
from preferences.gate.figures import Value, clean_figures, number
from preferences.gate.inputs import GateInput, OptionInput
from preferences.gate.limits import limit_label
from preferences.gate.money import Money
from preferences.gate.schedule import SUMMED, plain_line

LATER_START = "starts_on"  # As a fix's figure, whose change is then in days.


class Status(StrEnum):
    OK = "ok"
    BREACH = "breach"
    UNKNOWN = "unknown"
    NOT_APPLICABLE = "not_applicable"
    WAIVED = "waived"
    ADVISORY = "advisory"
    NO_WORSE = "no_worse"


class FindingCode(StrEnum):
    """What the gate saw. The status says how that counts, as a waiver can change it."""

    WITHIN = "within"
    OUTSIDE = "outside"
    OUTSIDE_ANYWAY = "outside_anyway"
    STALE = "stale"  # Within, but by a baseline too old to trust.
    EXCESS_SAVING = "excess_saving"  # The option saves more than the venture spends.
    NO_MONEY = "no_money"
    MISSING = "missing"
    MARKED = "marked"  # As not applicable.
    CANNOT_BE_MARKED = "cannot_be_marked"
    UNREADABLE = "unreadable"
    VENDORS_APPROVED = "vendors_approved"
    NO_VENDORS = "no_vendors"
    VENDORS_UNLISTED = "vendors_unlisted"
    STACK_FOLLOWED = "stack_followed"
    STACK_RULED_OUT = "stack_ruled_out"
    STACK_UNSETTLED = "stack_unsettled"


class Verdict(StrEnum):
    """Worst first."""

    KILL = "kill"
    FAIL = "fail"
    INCOMPLETE = "incomplete"
    PASS = "pass"

    @property
    def label(self) -> str:
        return "Kill review" if self is Verdict.KILL else self.capitalize()

    @property
    def health_score(self) -> str:
        return {Verdict.INCOMPLETE: "yellow", Verdict.PASS: "green"}.get(self, "red")

    @property
    def recommendation(self) -> str:
        return {"kill": "kill", "fail": "fix", "incomplete": "pause", "pass": "proceed"}[self]


@dataclass(frozen=True, slots=True)
class Fix:
    """Adding `change` to the option's `figure` makes the finding pass.

    It is not `possible` where that would turn the option's cost into a saving that nobody claimed.
    """

    figure: str
    change: Decimal
    still_to_save: Decimal = ZERO  # A month, once the option itself costs nothing.
    line: int | None = None  # The place in the schedule, from 0, of the line to change.
    line_name: str = ""  # Empty where there is only one.
    starts_on: date | None = None  # For a LATER_START, the plan's new first day.

    @property
    def possible(self) -> bool:
        return not self.still_to_save

    def as_json(self) -> dict[str, Any]:
        dated = _given(line=self.line, starts_on=self.starts_on)
        return {"figure": self.figure, "change": json_ready(self.change), **dated}

    def applied_to(self, inputs: GateInput) -> OptionInput:
        """The option of those inputs, with this change made."""
        option = inputs.option
        figures = clean_figures(option.figures)
        lines = list(inputs.lines)
        if self.figure == LATER_START:
            assert inputs.position.outlook is not None
            today = inputs.position.outlook.today
            lines = lines or [plain_line(figures)]
            return replace(
                option,
                figures={name: value for name, value in figures.items() if name not in SUMMED},
                schedule=tuple(line.delayed(int(self.change), today) for line in lines),
            )
        if self.line is None:
            changed = number(figures, self.figure) + self.change
            return replace(option, figures=figures | {self.figure: changed})
        changed = getattr(lines[self.line], self.figure) + self.change
        lines[self.line] = replace(lines[self.line], **{self.figure: changed})
        return replace(option, schedule=tuple(lines))


def _given(**values: object) -> dict[str, Any]:
    """Fields that format 1 lacked are left out where empty, so that its findings stay the same."""
    return {name: json_ready(value) for name, value in values.items() if value is not None}


@dataclass(frozen=True, slots=True)
class Finding:
    key: str
    status: Status
    limit: Any
    actual: Value | None
    scope: str
    sentence: str
    figure: str
    on_breach: Verdict = Verdict.FAIL
    needed: Decimal | None = None
    fix: Fix | None = None
    # These are not in `as_json`, which decisions store and the ledger hashes.
    code: FindingCode = FindingCode.WITHIN
    op: str = ""
    names: tuple[str, ...] = ()  # The missing figures, or the vendors or technologies at fault.
    problem: str = ""  # Why the figure is UNREADABLE, or what is wrong with an EXCESS_SAVING.
    waived_until: date | None = None
    # These two are in `as_json` where they are set.
    later_start: Fix | None = None  # It passes too, and may be the `fix` itself.
    understated: Decimal | None = None  # The computed drawdown, where the typed one is far under.
    # Not in `as_json`: the sentence has it.
    unit: Unit | None = None  # Where a rule gives one to a figure of the chairman's own.

    @property
    def label(self) -> str:
        return limit_label(self.key)

    @property
    def verdict(self) -> Verdict:
        """The verdict that this finding alone would give."""
        if self.status is Status.BREACH:
            return self.on_breach
        return Verdict.INCOMPLETE if self.status is Status.UNKNOWN else Verdict.PASS

    def as_json(self) -> dict[str, Any]:
        return {
            "key": self.key,
            "label": self.label,
            "status": self.status.value,
            "limit": json_ready(self.limit),
            "actual": json_ready(self.actual),
            "scope": self.scope,
            "sentence": self.sentence,
            "figure": self.figure,
            "on_breach": self.on_breach.value,
            "needed": json_ready(self.needed),
            "fix": self.fix.as_json() if self.fix and self.fix.possible else None,
            **_given(
                later_start=self.later_start and self.later_start.as_json(),
                understated=self.understated,
            ),
        }


@dataclass(frozen=True)
class GateResult:
    verdict: Verdict
    findings: tuple[Finding, ...]
    figures: Mapping[str, Value]  # With the derived ones.
    inputs: GateInput

    @cached_property
    def forecast(self) -> Forecast | None:
        """None where cash is unknown or a saving is impossible. A missing cost counts as 0."""
        return forecast_for(self.inputs)

    @cached_property
    def forecast_without(self) -> Forecast | None:
        """The same for the venture with no option, to draw beside it."""
        return forecast_for(
            self.inputs.with_option(OptionInput({"cash": self.figures.get("cash")}))
        )

    @property
    def risks(self) -> list[str]:
        """The keys that a person must answer for in order to proceed."""
        return [finding.key for finding in self.findings if finding.verdict is not Verdict.PASS]

    @property
    def primary_key(self) -> str | None:
        """The key behind the worst finding, else the first that binds, else the first."""
        order = list(Verdict)
        worst = min(
            self.findings,
            key=lambda finding: (
                order.index(finding.verdict),
                finding.status is not Status.WAIVED,
                finding.status is Status.ADVISORY,
            ),
            default=None,
        )
        return worst.key if worst else None

    def as_json(self) -> dict[str, Any]:
        return {
            "verdict": self.verdict.value,
            "health_score": self.verdict.health_score,
            "recommendation": self.verdict.recommendation,
            "findings": [finding.as_json() for finding in self.findings],
            "figures": json_ready(self.figures),
            "preference_snapshot": self.inputs.snapshot(),
            "gate_version": self.inputs.version(),
            "forecast": self.forecast and self.forecast.as_json(),
        }


def forecast_for(inputs: GateInput) -> Forecast | None:
    with localcontext(EXACT):
        money = Money(inputs)
        return forecast_of(money.projection) if money.has_forecast else None
