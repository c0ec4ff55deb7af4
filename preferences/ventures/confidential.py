"""Keeps what a chairman's other ventures cost from those who may see only one venture."""

from copy import copy
from dataclasses import replace
from typing import Any

from preferences import gate
from preferences.models import Chairman, Decision, Outcome, User

_OVER = "All ventures together would be over the portfolio cap"
_SENTENCES = {
    gate.Status.OK: "All ventures together stay within the portfolio cap.",
    gate.Status.BREACH: f"{_OVER}. Only the chairman sees by how much.",
    gate.Status.WAIVED: f"{_OVER}, which is waived.",
    gate.Status.NO_WORSE: f"{_OVER}, but this option makes that no worse.",
    gate.Status.ADVISORY: "The portfolio cap is only a suggestion and does not count.",
}
#: With these there was nothing to add up, so the finding holds no total.
_NO_TOTAL = (gate.Status.UNKNOWN, gate.Status.NOT_APPLICABLE)


def sees_portfolio(user: User, chairman: Chairman) -> bool:
    return user.pk == chairman.user_id or user.is_auditor


def without_other_ventures(result: gate.GateResult) -> gate.GateResult:
    """The same verdict, with nothing from which their cost follows. To show, never to record."""
    # The inputs count too: `gate_version` is their digest, against which a guess can be tried.
    position = replace(result.inputs.position, other_ventures_monthly_cost=gate.ZERO)
    if position.outlook:
        position = replace(position, outlook=replace(position.outlook, other_ventures=()))
    return replace(
        result,
        findings=tuple(map(_without_total, result.findings)),
        inputs=replace(result.inputs, position=position),
    )


def as_seen_by(decision: Decision, reader: User | None) -> Decision:
    """The decision, or for a director or an unknown reader a copy without the other ventures."""
    if _reads_whole(reader, decision):
        return decision
    stored = decision.gate_inputs
    shown = copy(decision)
    shown.findings = [_stored_without_total(finding) for finding in decision.findings]
    shown.gate_inputs = stored | {
        "position": stored["position"] | {"other_ventures_monthly_cost": None}
    }
    if stored.get("outlook"):
        shown.gate_inputs["outlook"] = stored["outlook"] | {"other_ventures": []}
    shown.gate_version = shown.inputs.version()
    return shown


def crossed_as_seen_by(outcome: Outcome, reader: User | None) -> list[dict[str, Any]]:
    return [
        crossing | {"sentence": _SENTENCES[gate.Status.BREACH]}
        if crossing["key"] == gate.PORTFOLIO and not _reads_whole(reader, outcome.decision)
        else crossing
        for crossing in outcome.crossed
    ]


def _reads_whole(reader: User | None, decision: Decision) -> bool:
    """`sees_portfolio`, with no query for each row of a list."""
    if reader is None:
        return False
    return reader.is_auditor or (reader.is_chairman and reader.chairman.pk == decision.chairman_id)


def _stored_without_total(finding: dict[str, Any]) -> dict[str, Any]:
    if finding["key"] != gate.PORTFOLIO:
        return finding
    status = gate.Status(finding["status"])
    sentence = sentence_without_total(finding["key"], status, finding["sentence"])
    return (
        finding | dict.fromkeys(("actual", "needed", "fix", "later_start")) | {"sentence": sentence}
    )


def sentence_without_total(key: str, status: gate.Status, sentence: str) -> str:
    """For a finding that is stored only as words, as in minutes."""
    return _SENTENCES[status] if key == gate.PORTFOLIO and status not in _NO_TOTAL else sentence


def _without_total(finding: gate.Finding) -> gate.Finding:
    if finding.key != gate.PORTFOLIO:
        return finding
    sentence = sentence_without_total(finding.key, finding.status, finding.sentence)
    return replace(finding, actual=None, needed=None, fix=None, later_start=None, sentence=sentence)
