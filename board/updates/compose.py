"""Words an update for a reader who has never seen Boardroom. Every figure comes from `Update`."""

from collections.abc import Iterator
from datetime import date
from decimal import Decimal

from board.printing.blocks import (
    Block,
    ChartBlock,
    Heading,
    Paper,
    Row,
    StatementBlock,
    TableBlock,
    TableCell,
    TextBlock,
)
from board.updates import compose_figures, schemas
from board.updates.periods import UpdatePeriod
from board.updates.schemas import Update
from preferences import gate
from preferences.audit.exceptions import Ground
from preferences.base.amounts import Notation
from preferences.base.days import long_day
from preferences.charts.drawing import CashChart
from preferences.models import OutcomeResult, Ruling
from preferences.models.outcome import measured_as
from preferences.state.decisions import DecisionStatus
from preferences.state.ventures import VentureState

_STATES = {
    VentureState.KILLED: "The chairman has decided to end this venture.",
    VentureState.ARCHIVED: "This venture is archived.",
    VentureState.FLAGGED: "A decision passed a limit that calls for a review of the whole venture.",
}
_RULINGS = {
    Ruling.PROCEED: "Approved",
    Ruling.PIVOT: "Pivot",
    Ruling.FIX: "Sent back to fix",
    Ruling.KILL: "Venture ended",
    Ruling.PAUSE: "Paused",
    Ruling.DECLINE: "Declined",
}
_RESULT_TONES = {OutcomeResult.MET: "green", OutcomeResult.NOT_MET: "red"}
_EVENTS = {"starts": "Starts", "ends": "Ends", "review": "Review"}


def paper_of(update: Update, chart: CashChart | None, notation: Notation) -> Paper:
    period = UpdatePeriod(update.since, update.until)
    so_far = " so far" if update.until >= update.written_on else ""
    blocks = [
        *_state(update),
        *compose_figures.key_figures(update, notation),
        *_note(update),
        Heading("Cash and runway"),
        *([ChartBlock(chart)] if chart else []),
        *compose_figures.runway(update, notation),
        *compose_figures.against_the_forecast(update, notation),
        *_decisions(update),
        *_outcomes(update, notation),
        *_exceptions(update),
        *_next(update, notation),
        *_record(update),
    ]
    return Paper(
        venture=update.venture,
        eyebrow="Update for investors",
        title=f"{update.venture}: {period.label}{so_far}",
        dateline=f"Written on {long_day(update.written_on)}, with amounts in {update.currency}",
        byline="Update for investors",
        entry_number=update.receipt.entry_number if update.receipt else 0,
        blocks=blocks,
    )


def _short_day(day: date) -> str:
    return f"{day.day} {day:%b %Y}"


def _state(update: Update) -> Iterator[Block]:
    if sentence := _STATES.get(update.state):
        yield StatementBlock(sentence, [], "red")


def _note(update: Update) -> Iterator[Block]:
    if update.note:
        yield Heading("From the chairman")
        yield from (TextBlock(part) for part in update.note.split("\n\n") if part.strip())


def _decisions(update: Update) -> Iterator[Block]:
    yield Heading("Decisions")
    yield from map(_decision, update.decisions)
    if not update.decisions:
        yield TextBlock("None was recorded in this period.")
    if update.decided_since:
        yield Heading("The latest since then", minor=True)
        yield from map(_decision, update.decided_since)


def _decision(decision: schemas.UpdateDecision) -> StatementBlock:
    facts = [long_day(decision.decided_on), f"Ledger entry {decision.entry_number}"]
    if decision.supersedes_entry:
        facts.append(f"Replaces entry {decision.supersedes_entry}")
    if decision.superseded_by_entry:
        facts.append(f"Replaced by entry {decision.superseded_by_entry}")
    lines = [TextBlock(" · ".join(filter(None, [decision.question, *facts])), quiet=True)]
    if decision.reason:
        lines.append(TextBlock(decision.reason, lead="Why"))
    goes_ahead = decision.decision is Ruling.PROCEED
    stands = decision.status is DecisionStatus.STANDS
    if decision.money:
        counts = goes_ahead and decision.status in (DecisionStatus.STANDS, DecisionStatus.REOPENED)
        lines += (
            TextBlock(f"{line}.", lead="" if counts else "Not in force") for line in decision.money
        )
    tag = _RULINGS[decision.decision] + ("" if stands else f", then {decision.status.value}")
    return StatementBlock(decision.title, lines, "green" if goes_ahead and stands else "grey", tag)


def _outcomes(update: Update, notation: Notation) -> Iterator[Block]:
    if update.outcomes:
        yield Heading("How decisions turned out")
    for outcome in update.outcomes:
        recorded = f"{long_day(outcome.recorded_on)} · Ledger entry {outcome.entry_number}"
        lines = [
            TextBlock(recorded, quiet=True),
            TextBlock(outcome.success_test, lead="The test"),
            TextBlock(outcome.note, lead="What happened"),
            *(_actual(figure, notation) for figure in outcome.figures),
            *(TextBlock(sentence, lead="Crossed") for sentence in outcome.crossed),
        ]
        said = [line for line in lines if line.text]
        tone = _RESULT_TONES.get(outcome.result, "grey")
        yield StatementBlock(outcome.title, said, tone, str(outcome.result.label))


def _actual(figure: schemas.UpdateActual, notation: Notation) -> TextBlock:
    def shown(value: Decimal) -> str:
        return gate.show_actual(measured_as(figure.figure), value, notation)

    against = "" if figure.planned is None else f", against {shown(figure.planned)} planned"
    return TextBlock(f"{shown(figure.actual)}{against}.", lead=gate.figure_label(figure.figure))


def _exceptions(update: Update) -> Iterator[Block]:
    if not update.decisions:
        return
    yield Heading("Exceptions")
    if not update.exceptions:
        yield TextBlock("None of this period’s decisions went ahead outside the chairman’s limits.")
        return
    yield TextBlock(
        "Each decision is checked against limits that the chairman set beforehand. These went "
        "ahead without a clean pass.",
        quiet=True,
    )
    for exception in update.exceptions:
        lines = [
            TextBlock(ground.sentence, lead=str(Ground(ground.ground).label))
            for ground in exception.grounds
        ]
        if exception.accepted_by:
            lines.append(TextBlock(f"Accepted by {exception.accepted_by}.", quiet=True))
        tag = f"{exception.status.label}{', superseded' if exception.superseded else ''}"
        tone = "grey" if exception.accepted_by else "yellow"
        yield StatementBlock(exception.title, lines, tone, tag)


def _next(update: Update, notation: Notation) -> Iterator[Block]:
    if not (update.outlook or update.coming):
        return
    yield Heading("What comes next")
    yield from compose_figures.months_ahead(update, notation)
    rows: list[Row] = [
        [
            _short_day(event.day),
            "Review overdue" if event.day < update.written_on else _EVENTS[event.kind],
            TableCell(event.title, event.detail),
        ]
        for event in update.coming
    ]
    if rows:
        yield TableBlock.of(("When", "What", "Decision"), rows, (0.17, 0.17, 0.66))


def _record(update: Update) -> Iterator[Block]:
    yield Heading("The record")
    if update.receipt is None:
        yield TextBlock("The ledger has no entry for this venture yet.")
        return
    for signed in update.sign_offs:
        lines = [TextBlock(signed.note)] if signed.note else []
        lines.append(TextBlock(f"Ledger entry {signed.entry_number}", quiet=True))
        yield StatementBlock(signed.sentence, lines, "green" if signed.stands else "yellow")
    receipt: list[Row] = [
        ["Chairman", update.chairman],
        ["Ledger entry", str(update.receipt.entry_number)],
        ["Entry’s hash", TableCell(update.receipt.hash, code=True)],
        ["Signing key", TableCell(update.receipt.key, code=True)],
    ]
    yield TableBlock.of((), receipt, (0.2, 0.8))
    yield TextBlock(
        "Code wrote this update from the ledger. The figures are as the chairman entered them, and "
        "are not audited accounts. Given the signed ledger, “boardroom audit verify FILE --receipt "
        "HASH --key FINGERPRINT” shows that nothing up to this entry was altered.",
        quiet=True,
    )
