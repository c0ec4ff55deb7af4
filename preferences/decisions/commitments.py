"""What a decision commits, and what it stops."""

from collections.abc import Mapping
from typing import Any

from preferences import gate
from preferences.forecast import AMOUNTS, net_of
from preferences.models import Closing, Commitment, Decision


def columns_for(result: gate.GateResult) -> dict[str, Any] | None:
    """The commitment of a decision to proceed, or None where it moves no money."""
    outlook = result.inputs.position.outlook
    assert outlook is not None
    schedule = result.inputs.lines
    lines = net_of(schedule or [gate.plain_line(result.figures)], outlook.paid, outlook.received)
    if not any(getattr(line, name) for line in lines for name in AMOUNTS):
        return None
    changes = (line.last_change_on(outlook.today) for line in lines)
    return {
        **gate.sums(lines),
        "lines": [line.stored() for line in lines] if schedule else [],
        "agreed_on": outlook.today,
        "last_change_on": max(filter(None, changes), default=None),
    }


def move_money(decision: Decision, committed: Mapping[str, Any] | None) -> None:
    if decision.supersedes:
        running = Commitment.objects.filter(closed_as__in=["", Closing.ABSORBED])
        running.filter(decision=decision.supersedes).update(
            closed_as=Closing.SUPERSEDED,
            closed_at=decision.entry.created_at,
            stopped_on=decision.gate_inputs["outlook"]["today"],
            stopped_in=decision.entry_number,
        )
    if committed:
        Commitment.objects.create(decision=decision, venture=decision.venture, **committed)
