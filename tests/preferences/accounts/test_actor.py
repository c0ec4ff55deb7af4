"""A write service refuses the wrong person or token itself, whoever calls it."""

from uuid import uuid4

import pytest

from preferences import decisions, store
from preferences.accounts import chairmen, links
from preferences.accounts import services as accounts
from preferences.editing import starting_limits, transfer
from preferences.errors import Forbidden, Missing
from preferences.models import Actor, Role, TokenScope
from preferences.outcomes import services as outcomes
from preferences.ventures import positions
from preferences.ventures import services as ventures
from preferences.waivers import services as waivers

BUDGET = "budget.max_monthly_usd"


@pytest.fixture
def writes_to_what_is_owned(chairman, venture):
    store.set_preference(chairman=chairman, key=BUDGET, value=5000).unwrap()
    change = chairman.changes.get()
    slot = {"chairman": chairman, "key": BUDGET}
    pause = {"venture": venture, "title": "Wait", "figures": {}, "decision": "pause"}
    decision = decisions.record_decision(**pause, by=chairman.user)
    waive = {"venture": venture, "key": BUDGET, "reason": "Launch", "ends_on": chairman.today()}
    waiver = waivers.grant_waiver(**waive, by=Actor(chairman.user))
    return [
        lambda by: store.set_preference(**slot, value=1, by=by).unwrap(),
        lambda by: store.delete_preference(**slot, by=by).unwrap(),
        lambda by: store.confirm_preference(**slot, by=by).unwrap(),
        lambda by: store.dismiss_preference(**slot, by=by).unwrap(),
        lambda by: store.revert_change(change=change, by=by).unwrap(),
        lambda by: ventures.update_venture(venture=venture, name="Mine", by=by),
        lambda by: ventures.set_archived(venture=venture, archived=True, by=by),
        lambda by: positions.set_baseline(venture=venture, cash=1, by=by),
        lambda by: positions.end_commitment(decision=decision, by=by),
        lambda by: decisions.record_decision(**pause, by=by),
        lambda by: waivers.grant_waiver(**waive, by=by),
        lambda by: waivers.end_waiver(waiver=waiver, by=by),
        lambda by: waivers.keep_decision(decision=decision, reason="Fine", by=by),
        lambda by: outcomes.plan_review(decision=decision, review_date=None, by=by),
        lambda by: outcomes.record_outcome(decision=decision, result="met", by=by),
        lambda by: outcomes.uphold(decision=decision, reason="Fine", by=by),
        lambda by: links.invite(role=Role.TEAMMATE, venture=venture, by=by),
        lambda by: accounts.set_active(user=chairman.user, active=False, by=by),
    ]


WRITES_OF_ANY_CHAIRMAN = [
    lambda by: ventures.create_venture(name="Mill", by=by),
    lambda by: chairmen.update_chairman(time_zone="Europe/Paris", by=by),
    lambda by: starting_limits.accept(values={BUDGET: 1}, by=by),
    lambda by: transfer.apply_import(writes=[], version=0, by=by),
]

WRITES_OF_ANYONE = [
    lambda by: accounts.issue_token(name="Wider", by=by),
    lambda by: accounts.revoke_token(token_id=uuid4(), by=by),
    lambda by: links.withdraw_invitation(invitation_id=uuid4(), by=by),
]


@pytest.mark.parametrize("scope", [TokenScope.READ, TokenScope.COORDINATOR])
def test_a_narrow_token_cannot_write(chairman, writes_to_what_is_owned, scope):
    secret = accounts.issue_token(name="Narrow", scope=scope, by=Actor(chairman.user))
    actor = Actor(chairman.user, accounts.find_token(secret))

    for write in (*writes_to_what_is_owned, *WRITES_OF_ANY_CHAIRMAN, *WRITES_OF_ANYONE):
        with pytest.raises(Forbidden, match="scope"):
            write(actor)


def test_only_the_owner_writes(writes_to_what_is_owned, stranger, teammate, auditor):
    for user in (stranger.user, teammate, auditor):
        for write in writes_to_what_is_owned:
            with pytest.raises((Forbidden, Missing)):
                write(Actor(user))


def test_a_teammate_cannot_do_what_any_chairman_can(teammate):
    for write in WRITES_OF_ANY_CHAIRMAN:
        with pytest.raises(Forbidden, match="Only a chairman"):
            write(Actor(teammate))
