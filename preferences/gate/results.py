"""What the gate answers."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import StrEnum
from typing import Any

from preferences.gate.figures import Value
from preferences.gate.inputs import GateInput
from preferences.gate.limits import limit_label
from preferences.gate.numbers import ZERO, json_ready


class Status(StrEnum):
    OK = "ok"
    BREACH = "breach"
    UNKNOWN = "unknown"
    NOT_APPLICABLE = "not_applicable"
    WAIVED = "waived"
    ADVISORY = "advisory"


class FindingCode(StrEnum):
    """What the gate saw. The status says how that counts, as a waiver can change it."""

    WITHIN = "within"
    OUTSIDE = "outside"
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

    @property
    def possible(self) -> bool:
        return not self.still_to_save

    def as_json(self) -> dict[str, Any]:
        return {"figure": self.figure, "change": json_ready(self.change)}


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
    problem: str = ""  # Why the figure is UNREADABLE.
    waived_until: date | None = None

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
        }


@dataclass(frozen=True, slots=True)
class GateResult:
    verdict: Verdict
    findings: tuple[Finding, ...]
    figures: Mapping[str, Value]  # With the derived ones.
    inputs: GateInput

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
        }
