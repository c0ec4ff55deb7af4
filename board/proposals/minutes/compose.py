"""Writes the minutes from the decision's ledger entry, so that they say what was hashed."""

from collections.abc import Iterator, Mapping
from datetime import date, datetime
from decimal import Decimal
from typing import Any
from zoneinfo import ZoneInfo

from django.utils import dateformat

from board.models.proposals import LETTERS
from board.models.traced import Label, Traced, with_computed
from board.printing.blocks import (
    Block,
    Heading,
    Paper,
    Row,
    StatementBlock,
    TableBlock,
    TableCell,
    TextBlock,
)
from board.proposals.minutes import record
from preferences import gate, keys
from preferences.base.amounts import Notation, format_amount
from preferences.base.days import long_day
from preferences.decisions.display import TONES_AND_LABELS, describe_line
from preferences.forecast import Line
from preferences.ledger import signing
from preferences.models import Decision, Ruling, User
from preferences.state.decisions import state_of
from preferences.ventures import confidential

# In the minutes an option "passes" or "fails", where a badge has the bare word.
_VERBS = {"pass": "Passes", "fail": "Fails"}
_STATUS_CELLS = {
    name: TableCell(_VERBS.get(name, label), tone=tone)
    for name, (tone, label) in TONES_AND_LABELS.items()
}
_TINY_VOTE = "It is a tiny model, whose votes and forecasts deserve little weight."
_CAVEATS = {"stale": "stale", "model_is_tiny": "tiny model"}


def minutes_of(decision: Decision, reader: User | None = None) -> Paper:
    entry = decision.entry
    content = entry.document["content"]
    decided = content["decision"]
    attached = content["attachment"] or {}
    inputs = gate.GateInput.restore(decided["gate_inputs"], decided["preference_snapshot"])
    if attached.get("kind") != record.KIND:
        attached = _without_a_proposal(decided, inputs, decision.chairman.time_zone)
    if reader and not confidential.sees_portfolio(reader, decision.chairman):
        attached = {**attached, "options": list(map(_without_total, attached["options"]))}
    zone = ZoneInfo(attached["time_zone"])
    receipt: list[Row] = [
        ["Ledger entry", str(entry.number)],
        ["Entry’s hash", TableCell(entry.hash, code=True)],
        ["Signing key", TableCell(signing.fingerprint(), code=True)],
    ]
    blocks = [
        *_superseded(decision, zone),
        *_decision(decided, attached, inputs.notation, zone),
        *_options(attached, inputs.notation),
        *_limits(inputs),
        *_votes(attached, zone),
        Heading("The record"),
        TableBlock.of((), receipt, (0.2, 0.8)),
        TextBlock(
            "These minutes are printed from that entry. Given the signed ledger, anyone can check "
            "them with “boardroom audit verify FILE --receipt HASH --key FINGERPRINT”.",
            quiet=True,
        ),
    ]
    dateline = f"{_moment(decided['created_at'], zone)}, at the {decided['lifecycle_stage']} stage"
    venture = content["venture_name"]
    return Paper(
        venture=venture,
        eyebrow=f"{venture} · Minutes of a decision",
        title=attached["question"],
        dateline=dateline,
        byline=f"Minutes of {venture}",
        entry_number=entry.number,
        blocks=blocks,
    )


def _without_total(option: Mapping[str, Any]) -> Mapping[str, Any]:
    findings = [
        finding
        | {
            "sentence": confidential.sentence_without_total(
                finding["key"], gate.Status(finding["status"]), finding["sentence"]
            )
        }
        for finding in option["findings"]
    ]
    return {**option, "findings": findings}


def _without_a_proposal(
    decided: Mapping[str, Any], inputs: gate.GateInput, time_zone: str
) -> Mapping[str, Any]:
    """A decision made straight from the gate reads as a proposal with one option."""
    result = gate.evaluate(inputs)
    name = decided["decided_by_name"]
    typed = {
        figure: Traced(result.figures[figure], Label.STATED, author=name)
        for figure in inputs.figures
    }
    option = {
        "id": decided["id"],
        "title": decided["title"],
        "summary": "",
        "risks": [],
        "verdict": decided["verdict"],
        "findings": decided["findings"],
        "figures": record.figure_rows(with_computed(typed, result), inputs),
        "schedule": [line.stored() for line in inputs.lines],
        "no_money": inputs.no_money,
    }
    return {
        "question": decided["title"],
        "time_zone": time_zone,
        "options": [option],
        "chosen_id": decided["id"],
    }


def _decision(
    decided: Mapping[str, Any], attached: Mapping[str, Any], notation: Notation, zone: ZoneInfo
) -> Iterator[Block]:
    chosen = next((o for o in attached["options"] if o["id"] == attached["chosen_id"]), None)
    lines = []
    if reason := decided["override_reason"]:
        lines.append(TextBlock(reason, lead="Reason"))
    if risks := decided["risks_acknowledged"]:
        limits = ", ".join(map(gate.limit_label, risks))
        lines.append(TextBlock(f"This overrides the gate on: {limits}.", lead="Risks acknowledged"))
    if fixes := decided["quick_fixes_applied"]:
        lines.append(TextBlock("; ".join(fixes), lead="Changes made"))
    ruling = Ruling(decided["decision"])
    title = f"{ruling.label}: {chosen['title'] if chosen else 'none of the options'}"
    tone = "green" if ruling == Ruling.PROCEED else "grey"
    yield StatementBlock(title, lines, "red" if risks else tone, tag="The decision", large=True)

    system = "The system, under the chairman’s standing approval of what passes every limit"
    facts = [("Decided by", decided["decided_by_name"] or system)]
    if when := attached.get("submitted_at"):
        facts.append(("Submitted by", f"{attached['author']}, on {_moment(when, zone)}"))
    elif (author := attached.get("author")) not in (None, decided["decided_by_name"]):
        facts.append(("Proposed by", author))
    if model := attached.get("drafted_by"):
        facts.append(("Drafted with", model))
    if test := attached.get("success_test"):
        by = attached["success_by"]
        facts.append(("Test of success", f"{test.rstrip('.')}, by {_day(by)}" if by else test))
    if day := attached.get("review_date"):
        facts.append(("Review on", _day(day)))
    for wire in attached.get("tripwires", ()):
        value = gate.show_actual(wire["figure"], Decimal(wire["value"]), notation)
        crossing = f"{gate.figure_label(wire['figure'])} is {gate.OPERATORS[wire['op']]} {value}"
        facts.append(("Reopen if", f"{crossing}, from {_day(wire['date'])}"))
    yield TableBlock.of((), facts, (0.2, 0.8))


def _superseded(decision: Decision, zone: ZoneInfo) -> Iterator[Block]:
    if later := state_of(decision).latest_correction:
        when = _moment(later.created_at.isoformat(), zone)
        lines = [TextBlock(f"That is ledger entry {later.entry_number}, of {when}.")]
        title = f"Superseded by a decision to {later.decision}"
        yield StatementBlock(title, lines, "yellow", tag="No longer stands")


def _options(attached: Mapping[str, Any], notation: Notation) -> Iterator[Block]:
    options = attached["options"]
    yield Heading("The options" if len(options) > 1 else "The option")
    if len(options) > 1:
        yield _at_a_glance(attached)
    for letter, option in zip(LETTERS, options, strict=False):
        title = f"{letter}. {option['title']}" if len(options) > 1 else option["title"]
        chosen = len(options) > 1 and option["id"] == attached["chosen_id"]
        yield Heading(title, minor=True, tag="Chosen" if chosen else "")
        if option["summary"]:
            yield TextBlock(option["summary"])
        if risks := option["risks"]:
            yield TextBlock(" ".join(r if r[-1] in ".!?" else f"{r}." for r in risks), lead="Risks")
        for line in option.get("schedule", ()):  # Format 1 had no schedules.
            yield TextBlock(f"{describe_line(Line.restore(line), notation)}.")
        if option.get("no_money"):
            yield TextBlock("No money is involved.")
        if rows := [_figure(figure) for figure in option["figures"]]:
            yield TableBlock.of(
                ("Figure", "Value", "Label", "Source"), rows, (0.24, 0.18, 0.15, 0.43)
            )
        findings = [
            [finding["label"], _STATUS_CELLS[finding["status"]], TableCell("", finding["sentence"])]
            for finding in option["findings"]
        ]
        verdict = _STATUS_CELLS[option["verdict"]]
        why = "" if findings else "No limit was set, so nothing was checked."
        findings.append(["The gate’s verdict", verdict, TableCell("", note=why)])
        yield TableBlock.of(("Limit", "Finding", "Detail"), findings, (0.24, 0.18, 0.58))
    yield TextBlock(
        "Stated: entered by a person, or found in their words or documents. Computed: worked out "
        "by code. Assumed: a model’s guess. It enters a decision only if a person confirms it.",
        quiet=True,
    )


def _at_a_glance(attached: Mapping[str, Any]) -> TableBlock:
    vote = next(iter(attached["votes"]), None)
    if vote and all(ballot["absent"] for ballot in vote["ballots"]):
        vote = None
    rows = []
    for letter, option in zip(LETTERS, attached["options"], strict=False):
        note = "Chosen" if option["id"] == attached["chosen_id"] else ""
        row = [TableCell(f"{letter}. {option['title']}", note), _STATUS_CELLS[option["verdict"]]]
        if vote:
            names = [
                ballot["name"] for ballot in vote["ballots"] if ballot["choice_id"] == option["id"]
            ]
            row.append(TableCell(f"{len(names)} of {len(vote['ballots'])}", ", ".join(names)))
        rows.append(row)
    if vote is None:
        return TableBlock.of(("Option", "The gate"), rows, (0.75, 0.25))
    caveats = [word for key, word in _CAVEATS.items() if vote[key]]
    votes = f"The vote ({', '.join(caveats)})" if caveats else "The vote"
    return TableBlock.of(("Option", "The gate", votes), rows, (0.53, 0.19, 0.28))


def _figure(figure: Mapping[str, Any]) -> Row:
    origin = {name: figure[name] for name in ("source", "excerpt", "author", "confirmed_by")}
    traced = Traced(figure["text"], Label(figure["label"]), **origin)
    tone = "yellow" if traced.label == Label.ASSUMED else ""
    label = TableCell(traced.label.capitalize(), tone=tone)
    return [figure["title"], figure["text"], label, TableCell("", note=traced.provenance)]


def _limits(inputs: gate.GateInput) -> Iterator[Block]:
    yield Heading("The limits as they stood")
    notation = inputs.notation
    position = inputs.position
    order = [*gate.LIMITS, *sorted(inputs.limits.keys() - gate.LIMITS.keys())]
    rows: list[Row] = []
    for key in order:
        if limit := inputs.limits.get(key):
            scope = "This venture" if limit.scope == "venture" else "Every venture"
            applies = TableCell(scope, "Only a suggestion" if limit.inferred else "")
            value = keys.show_value(key, limit.value, notation)
            rows.append([gate.limit_label(key), value, applies])
    if rows:
        yield TableBlock.of(("Limit", "Value", "Set for"), rows, (0.4, 0.4, 0.2))
    else:
        yield TextBlock("None was set.")
    cash = "unknown" if position.cash is None else format_amount(position.cash, notation)
    cost = format_amount(position.monthly_cost, notation)
    revenue = format_amount(position.monthly_revenue, notation)
    yield TextBlock(
        f"cash {cash}, monthly cost {cost}, monthly revenue {revenue}.",
        lead="The venture beforehand",
    )


def _votes(attached: Mapping[str, Any], zone: ZoneInfo) -> Iterator[Block]:
    if "votes" not in attached:
        return
    yield Heading("The board’s vote")
    if not attached["votes"]:
        yield TextBlock("No vote was held.")
        return
    yield TextBlock(
        "The members are AI advisers. Each voted alone, without seeing another ballot. The vote "
        "is advice, and binds nobody.",
        quiet=True,
    )
    votes = attached["votes"]
    standing = next(filter(_has_a_result, votes), votes[0])
    for vote in [standing, *(vote for vote in votes if vote is not standing)]:
        if vote is not standing:
            which = "A later" if vote["number"] > standing["number"] else "An earlier"
            yield Heading(f"{which} vote, on {_moment(vote['at'], zone)}", minor=True)
        yield TextBlock(vote["result"], lead="Result")
        if whose := vote.get("whose_board"):  # Format 1 did not keep it.
            yield TextBlock(whose, lead="Who voted")
        if vote["stale"]:
            yield TextBlock("The proposal was changed after this vote.", lead="Stale")
        if vote["model_is_tiny"]:
            yield TextBlock(f"{vote['model']} cast these ballots. {_TINY_VOTE}", lead="Warning")
        elif vote["model"]:
            yield TextBlock(vote["model"], lead="Model", quiet=True)
        yield from map(_ballot, vote["ballots"])
        if cast := [ballot for ballot in vote["ballots"] if not ballot["absent"]]:
            rows = [
                [option["title"], *(f"{ballot['forecasts'][option['id']]}%" for ballot in cast)]
                for option in vote["options"]
            ]
            head = ("Chance of meeting the test", *(ballot["name"] for ballot in cast))
            yield TableBlock.of(head, rows, (1 - 0.13 * len(cast), *[0.13] * len(cast)))


def _has_a_result(vote: Mapping[str, Any]) -> bool:
    return not all(ballot["absent"] for ballot in vote["ballots"])


def _ballot(ballot: Mapping[str, Any]) -> StatementBlock:
    who = f"{ballot['name']}, {ballot['role']}"
    if ballot["absent"]:
        return StatementBlock(who, [TextBlock("No ballot was cast.")], "grey", tag="Absent")
    lines = [
        TextBlock(ballot["choice"], lead="Chose"),
        TextBlock(ballot["reason"]),
        TextBlock(ballot["would_change"], lead="Would change their mind", quiet=True),
    ]
    said = [line for line in lines if line.text]
    return StatementBlock(who, said, ballot["colour"], tag="Dissent" if ballot["dissents"] else "")


def _day(text: str) -> str:
    return long_day(date.fromisoformat(text))


def _moment(text: str, zone: ZoneInfo) -> str:
    return dateformat.format(datetime.fromisoformat(text).astimezone(zone), "j F Y, H:i T")
