"""Keeps what a chairman's other ventures cost from those who may see only one venture."""

from dataclasses import replace

from preferences import gate
from preferences.models import Chairman, User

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


def sentence_without_total(key: str, status: gate.Status, sentence: str) -> str:
    """For a finding that is stored only as words, as in minutes."""
    return _SENTENCES[status] if key == gate.PORTFOLIO and status not in _NO_TOTAL else sentence


def _without_total(finding: gate.Finding) -> gate.Finding:
    if finding.key != gate.PORTFOLIO:
        return finding
    sentence = sentence_without_total(finding.key, finding.status, finding.sentence)
    return replace(finding, actual=None, needed=None, fix=None, later_start=None, sentence=sentence)
