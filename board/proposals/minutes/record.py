"""What a proposal adds to its decision's ledger entry. `docs/proposals.md` describes the format.

The fit and the ratings are left out: they are the chairman's taste, and minutes are for others.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from datetime import date
from typing import Any
from uuid import UUID

from board.models.proposals import Option, Proposal
from board.models.traced import Traced, with_computed
from board.proposals.votes.tally import Tally, tallies_of
from preferences import gate
from preferences.base.text import clean_line
from preferences.checks import check_option
from preferences.errors import Refused
from preferences.outcomes.services import TripwireSpec

KIND = "minutes"
FORMAT = 2


def freeze(
    proposal: Proposal,
    review_date: date | None,
    tripwires: Sequence[TripwireSpec],
    decided: gate.GateResult,
) -> dict[str, Any]:
    """`decided` is the decision's own check, whose inputs the other options are held against."""
    options = list(proposal.options.all())
    return {
        "kind": KIND,
        "format": FORMAT,
        "proposal_id": proposal.pk,
        "question": proposal.question,
        "success_test": proposal.success_test,
        "success_by": proposal.success_by,
        "author": proposal.author_name,
        "submitted_at": proposal.submitted_at,
        "drafted_by": proposal.drafted_by,
        "time_zone": proposal.venture.chairman.time_zone,
        "options": [_option(option, decided, proposal.chosen_id) for option in options],
        "chosen_id": proposal.chosen_id,
        "votes": [_vote(tally) for tally in tallies_of(proposal, options)],
        "review_date": review_date,
        "tripwires": [
            {
                "figure": clean_line(wire.figure),
                "op": clean_line(wire.op),
                "value": gate.to_decimal(wire.value),
                "date": wire.date or review_date,
            }
            for wire in tripwires
        ],
    }


def _option(option: Option, decided: gate.GateResult, chosen_id: UUID | None) -> dict[str, Any]:
    figures = option.figures
    verdict = gate.Verdict.INCOMPLETE
    findings = []
    try:
        result = (
            decided if option.pk == chosen_id else check_option(option.gate_input, decided.inputs)
        )
    except Refused as error:  # A rule made since cannot read one of its figures.
        findings.append(
            {"key": "", "label": "Figures", "status": "unknown", "sentence": str(error)}
        )
    else:
        figures = with_computed(figures, result)
        verdict = result.verdict
        findings += [
            {"key": f.key, "label": f.label, "status": f.status.value, "sentence": f.sentence}
            for f in result.findings
        ]
    return {
        "id": option.pk,
        "title": option.title,
        "summary": option.summary,
        "risks": option.risks,
        "verdict": verdict.value,
        "findings": findings,
        "figures": figure_rows(figures, decided.inputs),
        "schedule": option.stored_schedule,
        "no_money": option.no_money,
    }


def figure_rows(figures: Mapping[str, Traced], inputs: gate.GateInput) -> list[dict[str, Any]]:
    return [
        asdict(traced)
        | {
            "name": name,
            "title": gate.figure_label(name),
            "text": gate.show_actual(name, traced.value, inputs.notation, inputs.units.get(name)),
            "label": traced.label.value,
        }
        for name, traced in figures.items()
    ]


def _vote(tally: Tally) -> dict[str, Any]:
    return {
        "number": tally.vote.number,
        "at": tally.vote.created_at,
        "stale": tally.stale,
        "model": tally.vote.model,
        "model_is_tiny": tally.vote.model_is_tiny,
        "result": tally.sentence,
        "whose_board": tally.whose_board,
        "options": tally.vote.options,
        "ballots": [
            {
                "member": counted.ballot.member,
                "name": counted.ballot.name,
                "role": counted.ballot.role,
                "colour": counted.ballot.colour,
                "absent": not counted.ballot.cast,
                "choice_id": counted.ballot.choice,
                "choice": counted.choice,
                "dissents": counted.dissents,
                "reason": counted.ballot.reason,
                "would_change": counted.ballot.would_change,
                "forecasts": counted.ballot.forecasts,
            }
            for counted in tally.ballots
        ],
    }
