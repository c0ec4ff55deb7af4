"""From a draft to a decision: submitting, returning, withdrawing and deciding."""

import hashlib
from collections.abc import Collection, Sequence
from dataclasses import astuple, dataclass, replace
from datetime import date
from functools import partial
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from board.models.proposals import Option, Proposal, ProposalStatus
from board.proposals import access, fit, replacing
from board.proposals.minutes import record
from board.proposals.writing import RATINGS, mark_confirmed, standing_of
from coordinator.learning.schemas import EvidenceIn
from coordinator.profile import evidence
from preferences import gate, store
from preferences.base.text import bounded_text, clean_text
from preferences.checks import check_option
from preferences.decisions import record_decision
from preferences.errors import Conflict, Refused
from preferences.keys import AUTO_PROCEED
from preferences.ledger import canonical
from preferences.models import Actor, Decision, Ruling, TokenScope
from preferences.outcomes import services as outcomes
from preferences.state.ventures import killed_by


@dataclass(frozen=True)
class DecisionChoice:
    """What a chairman decides. `option_id` is None for none of the options."""

    option_id: UUID | None
    decision: str
    override_reason: str = ""
    #: The chosen option's assumed figures that are accepted, and `impact` for all the ratings.
    confirmed: Collection[str] = ()
    gate_version: str | None = None
    review_date: date | None = None
    tripwires: Sequence[outcomes.TripwireSpec] = ()
    #: Of the proposal as it was shown.
    revision: int | None = None

    @property
    def digest(self) -> str:
        """Stored with the decision, to tell a repeated request from a different one."""
        reason = clean_text(self.override_reason).strip()
        wires = [
            [clean_text(figure), clean_text(op), gate.to_decimal(value), day]
            for figure, op, value, day in map(astuple, self.tripwires)
        ]
        decided = [self.option_id, clean_text(self.decision), reason, self.review_date, wires]
        return hashlib.sha256(canonical(decided)).hexdigest()


class Unconfirmed(Refused):
    def __init__(self, names: Collection[str]) -> None:
        self.labels = ", ".join(map(gate.figure_label, names))
        super().__init__(
            "These figures are the model's guesses, and must be confirmed or changed before they "
            f"enter a decision (confirmed): {', '.join(names)}."
        )


@transaction.atomic
def submit_proposal(*, proposal_id: UUID, by: Actor) -> Proposal:
    """Freeze it and put it in the chairman's inbox, where `gate.auto_proceed` may decide it."""
    proposal = _locked(access.proposal_for(by.writer(TokenScope.AGENT), proposal_id, by.agent), by)
    access.require_author(by.user, proposal)
    replacing.require_not_replaced(proposal)
    if not proposal.editable:
        return proposal
    if proposal.venture.archived_at:
        raise Conflict(f"{proposal.venture} is archived, so nothing can be submitted on it.")
    _require_no_open_vote(proposal)
    proposal.status = ProposalStatus.SUBMITTED
    proposal.submitted_at = timezone.now()
    proposal.save()
    replacing.retire_earlier(proposal)
    if option := _auto_approved_option(proposal):
        ahead = proposal.success_by and proposal.success_by > proposal.venture.chairman.today()
        review_date = proposal.success_by if ahead else None
        _record(
            proposal,
            option,
            DecisionChoice(option.pk, Ruling.PROCEED, review_date=review_date),
            None,
        )
    return proposal


@transaction.atomic
def withdraw_proposal(*, proposal_id: UUID, by: Actor) -> Proposal:
    proposal = access.locked_proposal(by.writer(TokenScope.AGENT), proposal_id, by.agent)
    access.require_author(by.user, proposal)
    _require_undecided(proposal)
    proposal.status = ProposalStatus.WITHDRAWN
    proposal.submitted_at = None
    proposal.save()
    return proposal


@transaction.atomic
def return_proposal(*, proposal_id: UUID, note: str, by: Actor) -> Proposal:
    proposal = access.locked_proposal(by.writer(), proposal_id)
    access.require_chair(by.user, proposal)
    if proposal.status != ProposalStatus.SUBMITTED:
        raise Conflict("Only a submitted proposal can be returned.")
    proposal.note = bounded_text(note, what="The note", most=2000)
    if not proposal.note:
        raise Refused("Returning a proposal needs a note that says what to change.")
    proposal.status = ProposalStatus.RETURNED
    proposal.submitted_at = None
    proposal.save()
    return proposal


def decide_proposal(
    *, proposal_id: UUID, choice: DecisionChoice, by: Actor
) -> tuple[Decision, bool]:
    """The decision, and whether this call recorded it. The same choice again records nothing."""
    proposal = access.proposal_for(by.writer(), proposal_id, by.agent)
    access.require_chair(by.user, proposal)
    answer = None if proposal.decision else _evidence_in(proposal, choice)
    lesson = evidence.prepare_lesson(answer=answer, by=by) if answer else None
    with transaction.atomic():
        proposal = _locked(proposal, by)
        decision, is_new = _decide(proposal, choice, by)
        # The ratings may have been edited since, and then the lesson is of no use.
        if is_new and (answer := _evidence_in(proposal, choice)):
            if lesson is None or lesson.answer != answer:
                lesson = evidence.prepare_lesson(answer=answer, by=by)
            evidence.record_lesson(lesson=lesson, by=by)
    return decision, is_new


def _evidence_in(proposal: Proposal, choice: DecisionChoice) -> EvidenceIn | None:
    confirmed = RATINGS in choice.confirmed
    return fit.evidence_in(proposal, choice.option_id, choice.decision, ratings_confirmed=confirmed)


def _decide(proposal: Proposal, choice: DecisionChoice, by: Actor) -> tuple[Decision, bool]:
    if proposal.decision and proposal.decided_with == choice.digest:
        return proposal.decision, False
    _require_undecided(proposal)
    if proposal.status in (ProposalStatus.WITHDRAWN, ProposalStatus.RETURNED):
        raise Conflict(f"The proposal is {proposal.status}. Its author must submit it again first.")
    if choice.revision not in (None, proposal.revision):
        raise Conflict(
            "The proposal was changed after it was shown. Look at it, then decide again."
        )
    _require_no_open_vote(proposal)

    options = proposal.options.in_bulk()
    if choice.option_id and choice.option_id not in options:
        raise Refused("The proposal has no option with that id.")
    chosen = options[choice.option_id] if choice.option_id else None
    if chosen is None and choice.decision == Ruling.PROCEED:
        raise Refused("To proceed, choose an option. To turn them all down, decline.")
    for option in options.values():
        names = choice.confirmed if option is chosen else {RATINGS} & set(choice.confirmed)
        mark_confirmed(option, names, by.user)
    if chosen and (guesses := unconfirmed(chosen)):
        raise Unconfirmed(guesses)
    return _record(proposal, chosen, choice, by), True


def unconfirmed(option: Option) -> list[str]:
    return [name for name, figure in option.figures.items() if figure.unconfirmed]


def _locked(proposal: Proposal, by: Actor) -> Proposal:
    # The chairman's lock comes first, so that the minutes and the verdict read the same limits.
    proposal.venture.chairman.lock()
    return access.locked_proposal(by.user, proposal.pk, by.agent)


def _require_undecided(proposal: Proposal) -> None:
    if proposal.status == ProposalStatus.DECIDED:
        raise Conflict("The proposal is already decided. To change that, supersede its decision.")
    replacing.require_not_replaced(proposal)


def _require_no_open_vote(proposal: Proposal) -> None:
    if any(vote.running for vote in proposal.votes.all()):
        raise Conflict("The board is still voting. Wait for the result.")


def _auto_approved_option(proposal: Proposal) -> Option | None:
    """Only a lone option that passes, with no guess in it: code never chooses or confirms."""
    if proposal.agent_id:  # It supplied the figures that pass, so it would be the one deciding.
        return None
    venture = proposal.venture
    option, *others = proposal.options.all()
    allowed = store.get_preference(chairman=venture.chairman, venture=venture, key=AUTO_PROCEED)
    if not allowed or allowed.inferred or not allowed.value or others or unconfirmed(option):
        return None
    if access.chairs(proposal.author, proposal) and venture.directors.exists():
        return None  # A chairman submits their own in order to hear the directors first.
    if killed_by(venture):  # To proceed would revive it, which is for a person to do.
        return None
    if replacing.approved_meanwhile(proposal) or not venture.chairman.user.is_chairman:
        return None
    try:
        # Whether a limit applies is the chairman's to judge, so the author's marks do not count.
        unmarked = replace(option.gate_input, not_applicable=(), no_money=False)
        verdict = check_option(unmarked, standing_of(proposal).inputs).verdict
    except Refused:
        return None
    return option if verdict is gate.Verdict.PASS else None


def _record(
    proposal: Proposal, option: Option | None, choice: DecisionChoice, by: Actor | None
) -> Decision:
    proposal.chosen_id = choice.option_id
    title = f"{proposal.question} — {option.title if option else 'None of the options'}"
    if len(title) > 200:
        title = option.title if option else proposal.question
    decision = record_decision(
        venture=proposal.venture,
        title=title,
        **vars(option.gate_input if option else gate.OptionInput({})),
        decision=choice.decision,
        override_reason=choice.override_reason,
        gate_version=choice.gate_version if option else None,
        attachment=partial(record.freeze, proposal, choice.review_date, choice.tripwires),
        by=by.user if by else None,
        token=by.token if by else None,
    )
    if choice.review_date or choice.tripwires or proposal.success_test:
        outcomes.plan_review(
            decision=decision,
            review_date=choice.review_date,
            tripwires=choice.tripwires,
            success_test=proposal.success_test,
            by=by,
        )
    proposal.status = ProposalStatus.DECIDED
    proposal.decision = decision
    proposal.decided_with = choice.digest
    proposal.replaced_by = None
    proposal.save()
    replacing.retire_earlier(proposal)
    return decision
