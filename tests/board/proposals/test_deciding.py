from dataclasses import replace
from decimal import Decimal
from unittest import mock

import pytest

from board.models.traced import Label, Traced, values_of
from board.proposals import access, deciding, writing
from board.proposals.writing import OptionText, ProposalText
from preferences import gate
from preferences.decisions import ReasonNeeded, StaleVerdict
from preferences.errors import Conflict, Forbidden, Missing, Refused
from preferences.models import Actor, Decision
from preferences.ventures import positions
from tests.board.proposals.conftest import BUDGET, SHOP, STALL

GUESS = OptionText("A van", figures={"monthly_cost": Traced(Decimal(800), Label.ASSUMED)})


def test_a_guess_enters_no_decision_until_it_is_confirmed(propose, decide):
    proposal = propose(GUESS)

    with pytest.raises(deciding.Unconfirmed, match="monthly_cost"):
        decide(proposal, 0)
    assert not Decision.objects.exists()

    minutes = decide(proposal, 0, confirmed=["monthly_cost"]).entry.document["content"]
    cost = minutes["attachment"]["options"][0]["figures"][0]
    assert (cost["label"], cost["confirmed_by"], cost["text"]) == ("assumed", "ada", "$800")


def test_saving_a_guess_unchanged_confirms_nothing_but_changing_it_states_it(propose, chairman):
    proposal = propose(GUESS)

    def label_after(cost):
        option = replace(GUESS, id=proposal.options.get().pk, figures={"monthly_cost": cost})
        writing.edit_proposal(
            proposal_id=proposal.pk, text=ProposalText("Q", [option]), by=Actor(chairman.user)
        )
        return proposal.options.get().figures["monthly_cost"]

    assert label_after(800.0).unconfirmed
    assert label_after(900).provenance == "Entered by ada"


def test_the_same_choice_again_is_the_same_decision_and_another_is_refused(propose, decide):
    proposal = propose()

    assert decide(proposal, 1) == decide(proposal, 1) == Decision.objects.get()
    with pytest.raises(Conflict, match="already decided"):
        decide(proposal, 0, override_reason="Bigger.")


def test_a_limit_changed_after_the_verdict_was_shown_asks_again(propose, decide, limit):
    proposal = propose(STALL)
    shown = writing.standing_of(proposal).check(values_of(proposal.options.get().figures))
    limit(BUDGET, 1000)

    with pytest.raises(StaleVerdict, match="now fail"):
        decide(proposal, 0, gate_version=shown.inputs.version())
    assert not Decision.objects.exists()


def test_a_proposal_reworded_after_it_was_shown_asks_again(propose, decide, chairman):
    shown = propose(STALL)
    reworded = ProposalText("Something else?", [replace(STALL, id=shown.options.get().pk)])
    writing.edit_proposal(proposal_id=shown.pk, text=reworded, by=Actor(chairman.user))

    with pytest.raises(Conflict, match="changed after it was shown"):
        decide(shown, 0, revision=shown.revision)


def test_a_breach_needs_a_reason_and_choosing_none_commits_nothing(propose, decide):
    proposal = propose()

    with pytest.raises(ReasonNeeded):
        decide(proposal, 0)
    with pytest.raises(Refused, match="choose an option"):
        decide(proposal, None)
    assert not hasattr(decide(proposal, None, "pause"), "commitment")


def test_a_teammates_proposal_is_private_then_frozen_then_returned(
    propose, decide, teammate, chairman
):
    proposal, ada = propose(by=teammate), chairman.user
    change = {"option_id": proposal.options.first().pk, "figures": {"monthly_cost": 1}}
    with pytest.raises(Missing):
        access.proposal_for(ada, proposal.pk)

    deciding.submit_proposal(proposal_id=proposal.pk, by=Actor(teammate))
    assert list(access.inbox_of(ada)) == [proposal]
    with pytest.raises(Conflict, match="frozen"):
        writing.set_figures(proposal_id=proposal.pk, by=Actor(teammate), **change)
    with pytest.raises(Forbidden):
        decide(proposal, 1, by=teammate)

    deciding.return_proposal(proposal_id=proposal.pk, note="Cheaper, please.", by=Actor(ada))
    with pytest.raises(Conflict, match="returned"):
        decide(proposal, 1)
    with pytest.raises(Forbidden):
        writing.set_figures(proposal_id=proposal.pk, by=Actor(ada), **change)
    writing.set_figures(proposal_id=proposal.pk, by=Actor(teammate), **change)
    deciding.submit_proposal(proposal_id=proposal.pk, by=Actor(teammate))
    assert decide(proposal, 0).figures["monthly_cost"] == 1


def test_a_withdrawn_proposal_leaves_the_inbox(propose, teammate, chairman):
    proposal = deciding.submit_proposal(proposal_id=propose(by=teammate).pk, by=Actor(teammate))

    deciding.withdraw_proposal(proposal_id=proposal.pk, by=Actor(teammate))

    assert not access.proposals_of(chairman.user).exists()


def test_the_system_proceeds_with_one_passing_option_when_allowed(propose, teammate, limit):
    def submitted():
        return deciding.submit_proposal(
            proposal_id=propose(STALL, by=teammate).pk, by=Actor(teammate)
        )

    assert submitted().status == "submitted"
    limit("gate.auto_proceed", True)
    decision = submitted().decision
    assert (decision.decision, decision.decided_by) == ("proceed", None)


@pytest.mark.parametrize("options", [[SHOP], [GUESS], [STALL, STALL], [OptionText("No figures")]])
def test_the_system_leaves_all_else_to_the_chairman(propose, teammate, limit, options):
    limit("gate.auto_proceed", True)

    proposal = deciding.submit_proposal(
        proposal_id=propose(*options, by=teammate).pk, by=Actor(teammate)
    )

    assert proposal.status == "submitted"


def test_a_teammate_cannot_slip_past_the_system_by_marking_a_limit_as_not_applying(
    propose, teammate, limit
):
    limit("gate.auto_proceed", True)
    limit("risk.max_drawdown_pct", 10)
    proposal = propose(replace(STALL, not_applicable=["risk.max_drawdown_pct"]), by=teammate)

    assert (
        deciding.submit_proposal(proposal_id=proposal.pk, by=Actor(teammate)).status == "submitted"
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ([STALL] * 5, "1 to 4 options"),
        ([STALL, OptionText(" ")], "Option B: Its title"),
        ([OptionText("A", figures={"drawdown_pct": 140})], "drawdown_pct must be between"),
        ([OptionText("A", figures={"runway_months": 9})], "worked out"),
        ([OptionText("A", impact={"growth": 1.5})], "from 0 to 1"),
    ],
)
def test_bad_input_is_named_and_stores_nothing(propose, venture, options, cause):
    with pytest.raises(Refused, match=cause):
        propose(*options)
    assert not venture.proposals.exists()


def test_deciding_reads_the_position_once_and_checks_each_option_once(propose, decide):
    proposal = propose()

    with (
        mock.patch.object(positions, "portfolio_of", wraps=positions.portfolio_of) as read,
        mock.patch.object(gate, "evaluate", wraps=gate.evaluate) as checked,
    ):
        decide(proposal, 1)

    assert (read.call_count, checked.call_count) == (1, 2)
